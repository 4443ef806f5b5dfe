"""The shipped starter on the bundled sample."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.filters import Filters
from data.lists import AnimeList, Status
from data.sample.load import sample_lists, sample_relations, sample_titles
from data.titles import Title
from recommender.groups import group_worth
from recommender.index import build_index, load_index, save_index
from recommender.likeness import likeness
from recommender.model.appraisal import appraise
from recommender.model.files import load_model
from recommender.model.viewer import viewers_of
from recommender.ranking import Ranker
from recommender.rules import eligible
from tests.recommender.made_up import TODAY, scoring, unscored

TITLES = {title.anime_id: title for title in sample_titles()}
LISTS = sample_lists()
MODEL = load_model()
TORADORA, CLANNAD, YOUR_LIE, BEBOP, CHAMPLOO = 4224, 2167, 23273, 1, 205


def ranker_with(*extra):
    return Ranker(MODEL, build_index([*TITLES.values(), *extra], sample_relations(), MODEL))


INDEX = build_index(list(TITLES.values()), sample_relations(), MODEL)
RANKER = Ranker(MODEL, INDEX)


def ranked(lists, ranker=RANKER, filters=None, **options):
    return [pick.anime_id for pick in ranker.rank(lists, filters or Filters(), today=TODAY, **options).picks]


def new_title(anime_id, kind, **facts):
    name, genres, themes, synopsis = {
        "romance": (
            "Koibumi",
            ("Romance", "Drama"),
            ("School",),
            "A shy girl falls in love with a classmate.",
        ),
        "battle": (
            "Tekken",
            ("Action", "Fantasy"),
            ("Martial Arts",),
            "A warrior fights demons for revenge.",
        ),
    }[kind]
    usual = {"start_date": "2026-04-04", "year": 2026, "season": "spring", "score": 8.0, "members": 150_000}
    return Title(
        anime_id,
        f"{name} {anime_id}",
        type="TV",
        episodes=12,
        genres=genres,
        themes=themes,
        synopsis=synopsis,
        relations_known=True,
        **usual | facts,
    )


entries = st.tuples(st.sampled_from([*TITLES, 999_999]), st.integers(0, 10), st.sampled_from(Status))
groups = st.lists(st.lists(entries, max_size=40).map(AnimeList.of), min_size=1, max_size=4)
filter_sets = st.builds(
    Filters,
    genres=st.sampled_from([(), ("Comedy",)]),
    sequels=st.sampled_from(["hide", "ready", "only"]),
    seen_by=st.integers(0, 1),
)


@given(groups, filter_sets)
def test_every_eligible_franchise_is_offered_once_with_true_labels(lists, filters):
    catalog, picks = RANKER.catalog, RANKER.rank(lists, filters, today=TODAY).picks
    rows, allowed = catalog.rows([pick.anime_id for pick in picks]), eligible(catalog, lists, filters, TODAY)
    assert allowed[rows].all()
    assert len(set(catalog.franchise[rows])) == len(picks) == min(len(set(catalog.franchise[allowed])), 100)
    for pick in picks:
        for member, anime_list in enumerate(lists):
            known = {anime_id: (score, status) for anime_id, score, status in anime_list.entries()}
            status = known.get(pick.anime_id, (0, None))[1]
            assert 1 <= pick.predicted[member] <= 10
            assert (member in pick.planned_by) == (status == Status.PLAN_TO_WATCH)
            assert (member in pick.seen_by) == (status not in (None, Status.PLAN_TO_WATCH))
            for score, status in map(known.get, pick.because[member]):
                assert status not in (Status.DROPPED, Status.PLAN_TO_WATCH)
                assert score == 0 or score >= 6


@given(groups)
def test_the_order_of_members_changes_only_the_order_of_their_scores(lists):
    forward, backward = (RANKER.rank(one, Filters(), today=TODAY, count=3) for one in (lists, lists[::-1]))
    assert [(pick.anime_id, pick.predicted) for pick in forward.picks] == [
        (pick.anime_id, pick.predicted[::-1]) for pick in backward.picks
    ]


def test_a_shorter_result_is_the_start_of_a_longer_one():
    assert ranked([LISTS["Aki"]], count=7) == ranked([LISTS["Aki"]])[:7]


@pytest.mark.parametrize("name", LISTS)
def test_picks_and_the_scores_that_are_evaluated_both_lead_with_the_most_promising(name):
    catalog, anime_list = INDEX.catalog, LISTS[name]
    viewers = viewers_of([anime_list], catalog, INDEX.shelf, MODEL.starter.crowd)

    def falls_in_promise(rows):
        promise = group_worth(appraise(MODEL, INDEX, viewers, rows), wary=False)
        return (np.diff(promise) < 0).all()

    # The fifth of a page may give way to one of another kind.
    assert falls_in_promise(catalog.rows(ranked([anime_list], count=4)))
    assert falls_in_promise(np.argsort(-RANKER.scores(anime_list))[:10])


def test_picks_follow_taste_even_without_scores():
    # Both pick from one pool, or one could be handed the very titles that the other is measured by.
    franchise = INDEX.catalog.franchise
    listed = franchise[INDEX.catalog.rows(np.append(LISTS["Bea"].ids, LISTS["Cy"].ids))]
    pool = INDEX.catalog.ids[~np.isin(franchise, listed)].tolist()

    def closeness(name, owner):
        picks = ranked([unscored(LISTS[name])], count=10, among=pool)
        return likeness(INDEX.catalog.rows(picks), INDEX.catalog.rows(LISTS[owner].ids), INDEX).mean()

    assert closeness("Bea", "Bea") > closeness("Cy", "Bea")
    assert closeness("Cy", "Cy") > closeness("Bea", "Cy")


def test_favourites_steer_harder_than_a_few_titles_watched():
    ids = (TORADORA, CLANNAD, YOUR_LIE)
    rows = INDEX.catalog.rows
    chosen, watched = (ranked([scoring(dict.fromkeys(ids, score))], count=10) for score in (9, 0))
    assert likeness(rows(chosen), rows(ids), INDEX).mean() > likeness(rows(watched), rows(ids), INDEX).mean()


def test_favourites_stay_favourites_when_titles_are_ticked_as_seen():
    def favourites(anime_list):
        rows = viewers_of([anime_list], INDEX.catalog, INDEX.shelf, MODEL.starter.crowd)[0].favourites
        return set(INDEX.catalog.ids[rows].tolist())

    chosen = dict.fromkeys((TORADORA, CLANNAD, YOUR_LIE), 9)
    assert favourites(scoring(chosen | {BEBOP: 0})) == set(chosen)
    assert not favourites(scoring(chosen | {BEBOP: 7}))
    assert not favourites(AnimeList.of([(BEBOP, 9, Status.DROPPED)]))


def test_taking_a_reason_off_the_list_makes_the_pick_less_likely():
    catalog, lowered = INDEX.catalog, []
    for anime_list in LISTS.values():
        franchises = catalog.franchise[catalog.rows(anime_list.ids)]
        for pick in RANKER.rank([anime_list], Filters(), today=TODAY, count=10).picks:
            for franchise in catalog.franchise[catalog.rows(pick.because[0][:1])]:
                both = (anime_list, anime_list.where(franchises != franchise))
                viewers = viewers_of(both, catalog, INDEX.shelf, MODEL.starter.crowd)
                before, after = appraise(MODEL, INDEX, viewers, catalog.rows([pick.anime_id])).chance[:, 0]
                lowered.append(after < before)
    assert np.mean(lowered) > 0.8


def reasons_by_pick(scores):
    picks = RANKER.rank([scoring(scores)], Filters(), today=TODAY).picks
    return {pick.anime_id: pick.because[0] for pick in picks if pick.because[0]}


def test_one_score_on_a_long_list_leads_the_reasons_without_taking_the_others_away():
    finished = dict.fromkeys([one for one in TITLES if one != CHAMPLOO][:55], 0)
    reasons = reasons_by_pick(finished | {BEBOP: 9})
    assert reasons[CHAMPLOO][0] == BEBOP
    assert len({because[0] for because in reasons.values()}) > 3


def test_titles_ticked_as_seen_beside_a_favourite_are_no_reasons():
    ticked = dict.fromkeys(list(TITLES)[:45], 0)
    assert set(reasons_by_pick(ticked | {TORADORA: 9}).values()) == {(TORADORA,)}


def test_a_catalogue_of_bare_names_still_gives_starts_alone():
    bare = [Title(title.anime_id, title.title) for title in TITLES.values()]
    picks = ranked(
        [LISTS["Bea"]], Ranker(MODEL, build_index([*bare, Title(999_999, "Unheard of")], [], MODEL))
    )
    assert len(picks) > 30
    assert RANKER.catalog.is_start[RANKER.catalog.rows(picks)].all()
    assert 999_999 not in picks


def test_hiding_plans_hides_the_start_of_a_planned_sequel():
    titan, second_season = 16498, 25777
    planner = AnimeList.of([(BEBOP, 8, Status.COMPLETED), (second_season, 0, Status.PLAN_TO_WATCH)])
    assert titan in ranked([planner])
    assert titan not in ranked([planner], filters=Filters(planned="hide"))


def test_scores_are_predicted_on_each_members_own_scale():
    generous = LISTS["Cy"]
    harsh = replace(generous, scores=np.where(generous.scores > 0, (generous.scores - 3).clip(1), 0))
    for pick in RANKER.rank([generous, harsh], Filters(), today=TODAY, count=10).picks:
        assert 1.2 < pick.predicted[0] - pick.predicted[1] < 4


def test_a_member_without_a_list_gets_a_score_but_no_say():
    assert ranked([AnimeList.of(), LISTS["Bea"]]) == ranked([LISTS["Bea"]])


def test_a_list_of_only_new_titles_gets_personal_picks_with_reasons():
    romances = [new_title(800_000 + number, "romance") for number in range(7)]
    battles = [new_title(800_100 + number, "battle") for number in range(7)]
    ranker, last = ranker_with(*romances, *battles), [romances[-1].anime_id, battles[-1].anime_id]
    for watched in (romances, battles):
        fan = scoring({title.anime_id: 9 for title in watched[:-1]})
        best = ranker.rank([fan], Filters(), today=TODAY, among=last).picks[0]
        assert best.anime_id == watched[-1].anime_id
        assert best.because[0]
        assert set(best.because[0]) <= set(fan.ids.tolist())


def test_a_show_three_weeks_old_is_judged_by_the_audience_it_will_have():
    recent = [
        new_title(800_000 + number, "romance", start_date="2026-10-05", season="fall") for number in range(6)
    ]
    young = new_title(800_010, "romance", start_date="2026-12-12", season="fall", members=40_000, score=8.4)
    fan = AnimeList.of(
        [*LISTS["Bea"].entries(), *((title.anime_id, 9, Status.COMPLETED) for title in recent)]
    )
    assert young.anime_id in ranked([fan], ranker_with(*recent, young), count=20)


def test_an_adult_title_is_never_a_reason():
    adult = replace(TITLES[TORADORA], nsfw=True)
    fan = scoring({TORADORA: 10, CLANNAD: 9, BEBOP: 6})

    def named(ranker):
        return {one for pick in ranker.rank([fan], Filters(), today=TODAY).picks for one in pick.because[0]}

    assert TORADORA in named(RANKER)
    assert TORADORA not in named(ranker_with(adult))


def test_few_picks_come_with_the_filter_to_loosen():
    assert RANKER.rank([LISTS["Aki"]], Filters(to_year=1985), today=TODAY).loosen == "to_year"
    assert RANKER.rank([LISTS["Aki"]], Filters(), today=TODAY, count=1).loosen is None


def test_similar_titles_share_fans_but_not_the_franchise():
    picks = [pick.anime_id for pick in RANKER.similar(BEBOP, [], Filters(), today=TODAY, count=5).picks]
    assert CHAMPLOO in picks
    assert BEBOP not in picks
    seen = RANKER.similar(BEBOP, [scoring({CHAMPLOO: 9})], Filters(), today=TODAY)
    vetoed = RANKER.similar(BEBOP, [], Filters(), today=TODAY, vetoed=[CHAMPLOO])
    assert CHAMPLOO not in [pick.anime_id for pick in seen.picks + vetoed.picks]


@pytest.mark.parametrize("lists", [[], [AnimeList.of()], [LISTS["Aki"]]])
def test_an_empty_catalogue_gives_no_picks(lists):
    assert ranked(lists, Ranker(MODEL, build_index([], [], MODEL))) == []


def test_a_saved_index_ranks_the_same(tmp_path):
    save_index(INDEX, tmp_path / "index.npz")
    assert ranked([LISTS["Dee"]], Ranker(MODEL, load_index(tmp_path / "index.npz"))) == ranked([LISTS["Dee"]])
