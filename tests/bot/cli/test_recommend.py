import gzip

import pytest

from data.limits import MAX_EXPORT_BYTES, MAX_MEMBERS
from data.sample.load import sample_lists, sample_titles
from tests.standins.mal import Fault
from tests.standins.mal_pages import export_xml
from tests.support.outcomes import json_output, output, refusal

pytestmark = pytest.mark.usefixtures("data_dir")


def test_names_links_and_exports_mix(aniparty, tmp_path):
    (tmp_path / "my list.xml.gz").write_bytes(gzip.compress(export_xml(sample_lists()["Dee"])))
    (tmp_path / "aki").write_text("a file that shares a member's name")
    who = [
        "Aki,",
        "https://myanimelist.net/profile/Bea",
        "anilist:Cy",
        "my list.xml.gz",
        "./my list.xml.gz",
        "aki",
    ]
    answer = json_output(aniparty("recommend", *who, "--json", "--count", 4, "--genres", "drama"))
    assert answer["members"] == ["Aki", "Bea", "anilist:Cy", "my list"]
    lists = [sample_lists()[name] for name in ("Aki", "Bea", "Cy", "Dee")]
    titles = {title.anime_id: title for title in sample_titles()}
    assert len(answer["picks"]) == 4
    for pick in answer["picks"]:
        title = titles[pick["anime_id"]]
        assert (pick["title"], pick["url"]) == (title.title, title.url)
        assert "Drama" in title.genres
        assert not any(title.anime_id in each.ids[each.seen] for each in lists)
        assert [1 <= score <= 10 for score in pick["predicted"]] == [True] * 4


def test_exports_need_no_network_or_training_libraries(aniparty, mal, tmp_path):
    (tmp_path / "cy.xml").write_bytes(export_xml(sample_lists()["Cy"]))
    process = aniparty("recommend", "cy.xml", PYTHONPROFILEIMPORTTIME="1")
    assert output(process).count("https://myanimelist.net/anime/") == 10
    assert not mal.requests
    assert not {"pandas", "pyarrow", "sklearn", "matplotlib", "discord"} & set(process.stderr.split())


def test_a_private_list_means_no_picks(aniparty, mal):
    mal.set_private("Bea")
    process = aniparty("recommend", "Aki", "Bea")
    assert "Bea" in refusal(process)
    assert not process.stdout


def test_an_outage_is_not_bad_input(aniparty, mal):
    mal.fail(Fault.DOWN)
    assert "Aki" in refusal(aniparty("recommend", "Aki"), code=1)


def test_limits(aniparty, tmp_path):
    assert "25 members" in refusal(aniparty("recommend", *(f"name{n}" for n in range(MAX_MEMBERS + 1))))
    (tmp_path / "big.xml").write_bytes(b" " * (MAX_EXPORT_BYTES + 1))
    assert "big.xml" in (sentence := refusal(aniparty("recommend", "big.xml")))
    assert "10 MB" in sentence


def test_a_catalogue_with_nothing_to_pick_says_what_to_do(aniparty, tmp_path):
    (tmp_path / "titles.csv").write_text("anime_id,title\n999999,Nothing Else Known\n")
    folder = {"ANIPARTY_DATA_DIR": str(tmp_path / "other")}
    output(aniparty("import", "catalog", "titles.csv", **folder))
    process = aniparty("recommend", "Aki", "--json", **folder)
    assert json_output(process)["picks"] == []
    assert "aniparty refresh" in process.stderr
