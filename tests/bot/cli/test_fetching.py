from data.sample.load import sample_titles
from tests.standins.mal import Fault
from tests.support.outcomes import json_output, output, refusal


def test_one_season_is_one_request(aniparty, mal):
    assert output(aniparty("refresh", "--season", "Spring 2018")).startswith("Fetched Spring 2018")
    assert len(mal.requests) == 1
    assert json_output(aniparty("status", "--json"))["titles"] > 0


def test_a_failed_refresh_is_no_bad_input(aniparty, mal):
    mal.fail(Fault.DOWN)
    assert "MyAnimeList" in refusal(aniparty("refresh", "--season", "2018-spring"), code=1)


def test_recommend_fills_an_empty_folder_and_shows_progress(aniparty):
    process = aniparty("recommend", "Aki", "--json")
    assert len(json_output(process)["picks"]) == 10
    assert " of " in process.stderr


def test_crawl_states_the_terms_and_keeps_to_its_budget(aniparty, data_dir, mal):
    process = aniparty("crawl", "--budget", 3)
    assert "in 3 requests" in output(process)
    assert "terms" in process.stderr.splitlines()[0]
    assert len(mal.requests) == 3


def test_a_whole_refresh(aniparty):
    assert output(aniparty("refresh")).endswith(f"{len(sample_titles())} in all.\n")
