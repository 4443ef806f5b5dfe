import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.usecases.members import (
    ListsUnavailableError,
    Person,
    fetch_members,
    find_sources,
    parse_member,
    parse_members,
)
from data.errors import InputError
from data.limits import MAX_MEMBERS
from data.lists import Status
from data.store.people import PeopleStore


@pytest.mark.parametrize(
    ("typed", "members"),
    [
        ("Ann,  BOB https://myanimelist.net/profile/cy ann", ["Ann", "BOB", "cy"]),
        ("<@1><@!1><@2>ann", ["<@1>", "<@2>", "ann"]),
        ("ann;bob\ncy\N{NO-BREAK SPACE}dee，eli", ["ann", "bob", "cy", "dee", "eli"]),
        ("AniList: ann <https://anilist.co/user/Ann/> ann", ["anilist:ann", "ann"]),
        ("ann, bob AND cy & mal:and", ["ann", "bob", "cy", "and"]),
        ("12345 -dash-", ["12345", "-dash-"]),
    ],
)
def test_members_as_people_type_them(typed, members):
    assert [str(member) for member in parse_members(typed)] == members


def test_repeats_do_not_count_towards_the_limit():
    names = " ".join(f"name{n}" for n in range(MAX_MEMBERS))
    assert len(parse_members(f"{names} {names.upper()}")) == MAX_MEMBERS
    with pytest.raises(InputError, match="not 26"):
        parse_members(f"{names} <@1>")


pieces = st.sampled_from(["<@", "<@!", "<#", ">", "9" * 19, "12", "ann", "anilist:", ",", " ", "@", "/", "٣"])


@given(st.lists(pieces | st.text(max_size=3), max_size=8).map("".join))
def test_any_text_gives_members_that_read_back_or_a_named_error(typed):
    try:
        members = parse_members(typed)
    except InputError:
        return
    assert [parse_member(str(member)) for member in members] == members


async def test_marks_add_to_a_list_without_overruling_how_it_was_watched(empty_app, mal):
    dropped, planned, watching, loved, new = 1, 2, 3, 4, 5
    mal.add_list(
        "Ann",
        [
            (dropped, 3, Status.DROPPED),
            (planned, 0, Status.PLAN_TO_WATCH),
            (watching, 0, Status.WATCHING),
            (loved, 8, Status.COMPLETED),
        ],
    )
    people = PeopleStore(empty_app.db)
    await people.link(7, "Ann")
    await people.change_seen(7, [dropped, planned])
    await people.change_favorites(7, [watching, loved, new])
    [member] = await fetch_members(empty_app, await find_sources(empty_app, [Person(7)]))
    assert member.anime_list.entries() == [
        (dropped, 3, Status.DROPPED),
        (planned, 0, Status.COMPLETED),
        (watching, 9, Status.WATCHING),
        (loved, 9, Status.COMPLETED),
        (new, 9, Status.COMPLETED),
    ]


async def test_someone_without_a_list_can_take_part_when_that_is_allowed(empty_app):
    [member] = await fetch_members(empty_app, await find_sources(empty_app, [Person(7)], allow_listless=True))
    assert (member.seat.user_id, member.seat.has_list, len(member.anime_list)) == (7, False, 0)


async def test_every_failure_is_reported_with_its_place(empty_app):
    with pytest.raises(ListsUnavailableError) as raised:
        await fetch_members(empty_app, parse_members("Nobody Aki Nemo"))
    error = pickle.loads(pickle.dumps(raised.value))
    assert [failure.position for failure in error.failures] == [0, 2]
    assert "Nobody" in str(error)
    assert "Nemo" in str(error)
