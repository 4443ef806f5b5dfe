from datetime import UTC, datetime

import pytest

from data.errors import InputError
from data.lists import AnimeList, Status
from data.store.people import MAX_FAVORITES, ImportedList, PeopleStore, Profile

ANN, BOB = 2**62, 5
ENTRIES = [(1, 7.5, Status.COMPLETED), (30, 0, Status.PLAN_TO_WATCH)]
IMPORTED = ImportedList(AnimeList.of(ENTRIES), datetime(2027, 1, 1, tzinfo=UTC), shared=True)


async def test_the_later_of_an_import_and_a_link_is_used_and_the_other_is_kept(db):
    people = PeopleStore(db)
    await people.change_favorites(ANN, [3])
    await people.link(ANN, "ann")
    await people.choose(ANN, use_import=True)
    assert await people.profile(ANN) == Profile(ANN, "ann", None, (3,))
    await people.save_import(ANN, IMPORTED)
    profile = await people.profile(ANN)
    assert (profile.account, profile.set_aside, profile.imported.anime_list.entries()) == (
        None,
        "ann",
        ENTRIES,
    )
    await people.link(ANN, "anilist:ann")
    profile = await people.profile(ANN)
    assert (profile.account, profile.imported, profile.favorites) == ("anilist:ann", None, (3,))
    await people.choose(ANN, use_import=True)
    imported = (await people.profile(ANN)).imported
    assert imported.anime_list.entries() == ENTRIES
    assert (imported.imported_at, imported.shared) == (IMPORTED.imported_at, True)


async def test_one_favorite_too_many_changes_nothing(db):
    people = PeopleStore(db)
    await people.change_favorites(ANN, range(MAX_FAVORITES))
    with pytest.raises(InputError, match="remove one first"):
        await people.change_favorites(ANN, [100, 101], remove=[0])
    assert (await people.profile(ANN)).favorites == tuple(range(MAX_FAVORITES))


async def test_marks_and_forgetting_touch_one_person(db):
    people = PeopleStore(db)
    for person in (ANN, BOB):
        await people.change_seen(person, [1, 2])
        await people.change_favorites(person, [1])
    await people.change_seen(BOB, [], remove=[1])
    await people.forget(ANN)
    assert await people.profiles([ANN, BOB]) == {
        ANN: Profile(ANN),
        BOB: Profile(BOB, favorites=(1,), seen=(2,)),
    }
