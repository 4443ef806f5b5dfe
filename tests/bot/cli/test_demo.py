from data.sample.load import sample_lists, sample_titles
from tests.support.outcomes import json_output, output


def test_needs_no_network_settings_or_data_folder(aniparty, mal, tmp_path):
    text = output(aniparty("demo", ANIPARTY_MAL_RATE="not even read"))
    assert text.startswith("Picks for Aki, Bea and Cy")
    assert text.count("https://myanimelist.net/anime/") == 5
    assert not mal.requests
    assert not list(tmp_path.iterdir())


def test_takes_other_people_and_filters(aniparty):
    answer = json_output(aniparty("demo", "cy,", "DEE", "--format", "movie", "--count", 3, "--json"))
    movies = {title.anime_id for title in sample_titles() if title.type == "Movie"}
    seen = {each for name in ("Cy", "Dee") for each in sample_lists()[name].ids.tolist()}
    assert answer["members"] == ["Cy", "Dee"]
    assert len({pick["anime_id"] for pick in answer["picks"]} & movies - seen) == 3
