import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.batch import MAX_LINE_BYTES
from bot.cli.batch_request import read_request, request_id
from data.errors import InputError
from data.limits import MAX_LIST_ENTRIES, MAX_MEMBERS, MAX_PICKS
from data.lists import Status
from tests.support.outcomes import refusal

ENTRY = {"anime_id": 1, "score": 9, "status": "completed"}


def line(**changes):
    return json.dumps({"id": 7, "members": [[ENTRY]]} | changes)


def test_answers_each_line_in_order_with_no_network(aniparty, data_dir, mal):
    lines = [
        line(id="a", count=3),
        "",
        line(id="b", count=0),
        "{",
        line(members=[[ENTRY], []], filters={"format": "ova"}),
    ]
    process = aniparty("batch", stdin="\ufeff" + "\r\n".join(lines))
    first, bad_count, not_json, last = map(json.loads, process.stdout.splitlines())
    assert (first["id"], len(first["picks"])) == ("a", 3)
    assert (bad_count["id"], not_json["id"]) == ("b", None)
    assert not_json["error"].startswith("Line 4:")
    assert {pick["anime_id"] for pick in last["picks"]} == {227, 820}
    assert len(last["picks"][0]["predicted"]) == 2
    assert refusal(process).startswith(bad_count["error"])
    assert not mal.requests


def test_an_empty_catalogue_is_not_filled(aniparty, mal):
    assert "catalogue is empty" in refusal(aniparty("batch", stdin=line()))
    assert not mal.requests


def test_a_file_that_is_no_model(aniparty, data_dir, tmp_path):
    (tmp_path / "model.npz").write_text("no model")
    assert "model.npz" in refusal(aniparty("batch", "--model", "model.npz", stdin=line()))


def test_reads_values_as_scripts_write_them():
    entries = [
        {"anime_id": "5", "score": None, "status": "Plan to Watch"},
        {"anime_id": 1.0, "score": "7.5", "status": 2},
    ]
    request = read_request(line(members=[entries], filters=None).encode())
    assert request.lists[0].entries() == [(1, 7.5, Status.COMPLETED), (5, 0, Status.PLAN_TO_WATCH)]


def test_the_limits_themselves_are_allowed():
    longest = [ENTRY | {"anime_id": n + 1} for n in range(MAX_LIST_ENTRIES)]
    request = read_request(line(members=[longest] + [[]] * (MAX_MEMBERS - 1), count=MAX_PICKS).encode())
    assert (len(request.lists), len(request.lists[0]), request.count) == (
        MAX_MEMBERS,
        MAX_LIST_ENTRIES,
        MAX_PICKS,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "Expected `object`"),
        ("{", "not one whole JSON object"),
        ('{"id": 1}', "`members`"),
        (line(filter={}), "unknown field `filter`"),
        (line(members=[]), "members is empty"),
        (line(members=[[]] * (MAX_MEMBERS + 1)), "25 members"),
        (line(members=[[ENTRY] * (MAX_LIST_ENTRIES + 1)]), "may hold 30,000"),
        (line(members=[[ENTRY | {"anime_id": 2**31}]]), "anime_id"),
        (line(members=[[ENTRY | {"score": 85}]]), "score 85"),
        (line(members=[[ENTRY | {"status": "loved"}]]), "status 'loved' is not one of"),
        (line(count=MAX_PICKS + 1), "count"),
        (line(filters={"genres": "comdy"}), "Comedy"),
        ('{"id": ' + "[" * 100_000, "not one whole JSON object"),
    ],
    ids=lambda value: value[:30],
)
def test_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_request(text.encode())


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*ENTRY, "genres", "seen_by"]), inner)
    ),
    max_leaves=4,
)


@given(
    st.binary()
    | st.builds(
        lambda key, value: line(**{key: value}).encode(),
        st.sampled_from(["id", "members", "filters", "count"]),
        values,
    )
    | st.builds(
        lambda key, value: line(members=[[ENTRY | {key: value}]]).encode(),
        st.sampled_from(list(ENTRY)),
        values,
    )
)
def test_any_line_is_read_or_refused(content):
    json.dumps(request_id(content), allow_nan=False)
    try:
        request = read_request(content)
    except InputError:
        return
    assert 1 <= request.count <= MAX_PICKS
    assert all(each.ids.min(initial=1) >= 1 and each.scores.max(initial=0) <= 10 for each in request.lists)


@pytest.mark.parametrize(("extra", "code"), [(0, 0), (1, 2)])
def test_the_longest_line(aniparty, data_dir, extra, code):
    process = aniparty("batch", stdin=line().ljust(MAX_LINE_BYTES + extra))
    assert (process.returncode, "is longer than" in process.stderr) == (code, bool(extra))
