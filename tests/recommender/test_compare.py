import pytest

from recommender.catalog import build_catalog
from recommender.compare import Opinions, compare_lists
from tests.recommender.made_up import chain, listing, scoring, title

CATALOG = build_catalog(
    [*(title(number, year=2000 + number) for number in range(1, 31)), title(31, nsfw=True)],
    chain(*range(20, 31)),
)
TASTE = {number: 4 + number % 5 for number in range(1, 13)}


def affinity(first, second):
    return compare_lists(CATALOG, [scoring(first), scoring(second)]).pairs[0].affinity


def test_affinity_ignores_how_generous_someone_is():
    assert affinity(TASTE, {number: score + 2 for number, score in TASTE.items()}) == pytest.approx(1)
    assert affinity(TASTE, {number: 11 - score for number, score in TASTE.items()}) == pytest.approx(-1)


def test_little_overlap_one_long_franchise_or_one_score_for_everything_tells_nothing():
    seasons = {number: 4 + number % 5 for number in range(20, 31)}
    assert affinity(TASTE, dict(list(TASTE.items())[:9])) is None
    assert affinity(TASTE, dict(list(TASTE.items())[:10])) is not None
    assert affinity(seasons, seasons) is None
    assert affinity(TASTE, dict.fromkeys(TASTE, 10)) is None


ANN = scoring(TASTE | {15: 10, 16: 10, 20: 10, 21: 10, 31: 10, 99: 10})
BOB = scoring(TASTE | {15: 10, 16: 2, 20: 9, 21: 9, 31: 10, 99: 10})


def test_favourites_and_disagreements_name_a_franchise_once_and_nothing_adult_or_unknown():
    comparison = compare_lists(CATALOG, [ANN, BOB])
    assert [each.anime_id for each in comparison.favourites] == [15, 20, 4, 9]
    assert comparison.disagreements == (Opinions(16, ((0, 10), (1, 2))),)
    assert len(comparison.shared_scores) == len(TASTE) + 4


def test_a_private_list_gives_an_affinity_and_nothing_else():
    two = compare_lists(CATALOG, [ANN, BOB], private=[1])
    assert two.pairs == compare_lists(CATALOG, [ANN, BOB]).pairs
    assert (two.favourites, two.disagreements, two.shared_scores) == ((), (), ())
    with_bob, with_nobody = (compare_lists(CATALOG, [ANN, each, ANN], [1]) for each in (BOB, listing()))
    assert with_bob.favourites == with_nobody.favourites != ()
    assert with_bob.disagreements == ()


def test_people_who_never_score_can_be_compared_without_a_fault():
    assert compare_lists(CATALOG, [listing(1, 2), listing()]).pairs[0].overlap == 0
