import pickle

import pytest

from bot.usecases.member_names import Person, parse_members
from bot.usecases.members import ListsUnavailableError, fetch_members, find_sources
from data.errors import InputError
from data.limits import MAX_MEMBERS
from data.lists import Status
from data.store.people import PeopleStore


async def test_repeats_do_not_count_towards_the_limit_even_through_a_link(empty_app):
    names = " ".join(f"name{n}" for n in range(MAX_MEMBERS))
    await PeopleStore(empty_app.db).link(1, "NAME3")
    assert len(await find_sources(empty_app, parse_members(f"{names} {names.upper()} <@1>"))) == MAX_MEMBERS
    with pytest.raises(InputError, match="not 26"):
        await find_sources(empty_app, parse_members(f"{names} <@2>"))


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


async def test_every_failure_is_reported_with_its_place(empty_app):
    with pytest.raises(ListsUnavailableError) as raised:
        await fetch_members(empty_app, parse_members("Nobody Aki Nemo"))
    error = pickle.loads(pickle.dumps(raised.value))
    assert [failure.position for failure in error.failures] == [0, 2]
    assert "Nobody" in str(error)
    assert "Nemo" in str(error)
