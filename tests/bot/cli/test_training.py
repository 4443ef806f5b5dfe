import json

import numpy as np
import pytest

from data.sample.load import sample_titles
from tests.support.outcomes import json_output, output, refusal

pytestmark = pytest.mark.usefixtures("data_dir")
TITLES = sample_titles()


def write_lists(path, people, seed):
    """Each person watches and likes mostly one genre."""
    random, rows = np.random.default_rng(seed), ["user,anime_id,score"]
    for person in range(people):
        genre = ("Action", "Comedy", "Romance", "Mystery")[person % 4]
        for title in TITLES:
            if random.random() < (0.7 if genre in title.genres else 0.1):
                rows.append(
                    f"{person},{title.anime_id},{random.integers(5, 9) + 2 * (genre in title.genres)}"
                )
    path.write_text("\n".join(rows))
    return path


def test_a_whole_model_is_saved_and_then_used_only_when_named(aniparty, tmp_path):
    output(aniparty("import", "lists", write_lists(tmp_path / "lists.csv", 200, seed=0)))
    assert "from 200 lists" in output(aniparty("train", "--output", "own.model"))
    request = json.dumps({"members": [[{"anime_id": 1, "score": 9, "status": "completed"}]]})
    own = json_output(aniparty("batch", "--model", "own.model", stdin=request))
    assert len(own["picks"]) == 10
    assert own != json_output(aniparty("batch", stdin=request))

    unseen = write_lists(tmp_path / "unseen.csv", 20, seed=1)
    found = json_output(aniparty("evaluate", "--lists", unseen, "--model", "own.model", "--json"))
    assert (found["people"], len(found["marks"])) == (20, 5)
    assert found["marks"]["AniParty"]["true_ndcg"] > next(iter(found["marks"].values()))["true_ndcg"]


def test_the_local_layer_the_evaluation_and_the_report(aniparty, tmp_path):
    output(aniparty("import", "lists", write_lists(tmp_path / "lists.csv", 200, seed=0)))
    adopted = "new local layer is in use" in output(aniparty("train"))
    assert json_output(aniparty("status", "--json"))["local_layer"] == adopted
    assert "True NDCG@10" in output(
        aniparty("evaluate", "--lists", write_lists(tmp_path / "unseen.csv", 9, seed=1))
    )
    output(aniparty("report", "report.html"))
    assert "200 training lists" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("words", ["train", "train --output own.npz", "evaluate"])
def test_without_lists(aniparty, words):
    process = aniparty(*words.split())
    assert process.returncode == 2
    assert "import" in process.stderr.splitlines()[-1]


def test_a_saved_model_is_not_scored_on_lists_it_may_have_seen(aniparty, tmp_path):
    (tmp_path / "own.npz").touch()
    assert "--lists" in refusal(aniparty("evaluate", "--model", "own.npz"))


def test_the_report_does_not_overwrite_a_table(aniparty, tmp_path):
    (tmp_path / "anime.csv").write_text("precious")
    assert "would be overwritten" in refusal(aniparty("report", "anime.csv"))
    assert (tmp_path / "anime.csv").read_text() == "precious"
