import asyncio
from dataclasses import replace

import pytest

from bot.discord_ui import explore
from data.merging import Source
from data.sample.load import sample_lists, sample_titles
from data.store.people import ImportedList, PeopleStore
from tests.recommender.made_up import scoring, title

TITLES = {each.anime_id: each for each in sample_titles()}
LISTS = sample_lists()
TITAN, TITAN_3, STEINS_GATE, STEINS_GATE_0 = 16498, 35760, 9253, 30484


async def add_titles(app, *titles):
    await app.catalog.merge(titles, Source.TABLE)
    await app.library.update()


async def test_a_suggestion_leads_to_the_card_and_the_start_of_its_franchise(bot, discord):
    ann = discord.person("Ann")
    choices = (await ann.autocomplete("anime", title="atack on titan 3")).choices
    reply = await ann.command("anime", title=choices[0]["value"])
    assert reply.message.anime_ids == [TITAN_3]
    assert "**Shingeki no Kyojin** (2013)" in reply.text
    assert "/link" in reply.text
    assert "Right here" in (await ann.command("anime", title="aot")).text


async def test_the_card_has_the_callers_own_and_predicted_scores(bot, discord, mal):
    ann = discord.person("Ann")
    mal.add_list("ann", scoring({TITAN: 9, 1: 6}))
    await ann.command("link", name="ann")
    reply = await ann.command("anime", title="aot")
    (predicted,) = (await bot.app.library.ranker()).predict(scoring({TITAN: 9, 1: 6}), [TITAN])
    assert not reply.ephemeral
    assert "completed it and scored it **9**" in reply.text
    assert f"**{predicted:.1f}**" in reply.text


async def test_looking_up_many_titles_does_not_use_up_the_commands_that_fetch(bot, discord):
    ann = discord.person("Ann")
    await ann.command("link", name="Aki")
    for anime_id in list(TITLES)[:8]:
        assert "Predicted score" in (await ann.command("anime", title=TITLES[anime_id].url)).text
    assert (await ann.command("recommend")).message.embeds


async def test_only_its_owner_sees_what_a_private_list_says(bot, discord, clock):
    ann = discord.person("Ann")
    await PeopleStore(bot.app.db).save_import(
        ann.id, ImportedList(scoring({TITAN: 3}), clock(), shared=False)
    )
    reply = await ann.command("anime", title="aot")
    assert reply.ephemeral
    assert "scored it **3**" in reply.text


async def test_the_card_still_comes_when_the_list_does_not(bot, discord):
    ann = discord.person("Ann")
    await PeopleStore(bot.app.db).link(ann.id, "vanished")
    reply = await ann.command("anime", title="freiren")
    assert reply.message.anime_ids == [52991]
    assert "No predicted score" in reply.text
    assert "vanished" in reply.text


@pytest.mark.parametrize("command", ["anime", "similar"])
async def test_an_unknown_or_adult_title_is_refused_privately(bot, discord, command):
    await add_titles(bot.app, title(70_000, "Forbidden Garden", nsfw=True))
    for typed in ("zzzzqq", "Forbidden Garden", "https://myanimelist.net/anime/70000"):
        reply = await discord.person("Ann").command(command, title=typed)
        assert reply.ephemeral
        assert "No title matches" in reply.text


async def test_similar_titles_come_from_other_franchises_and_can_be_unseen(bot, discord):
    ann = discord.person("Ann")
    reply = await ann.command("similar", title="steins gate")
    first_page = reply.message.anime_ids
    assert "Like Steins;Gate" in reply.message.content
    assert len(first_page) == 5
    assert not {STEINS_GATE, STEINS_GATE_0} & set(first_page)
    await ann.click(reply.message, "Next")
    assert not set(first_page) & set(reply.message.anime_ids)

    seen = set(LISTS["Cy"].ids[LISTS["Cy"].seen].tolist())
    unseen = (await ann.command("similar", title="steins gate", users="Cy", format="tv")).message.anime_ids
    assert seen & set(first_page)
    assert not seen & set(unseen)
    assert {TITLES[each].type for each in unseen} == {"TV"}


async def test_a_season_is_ranked_for_a_group_or_for_anyone(bot, discord):
    ann = discord.person("Ann")
    (choice,) = (await ann.autocomplete("season", season="2022 autumn")).choices
    anyone = (await ann.command("season", season=choice["value"])).message.anime_ids
    assert set(anyone) == {each for each, it in TITLES.items() if (it.year, it.season) == (2022, "fall")}
    reply = await ann.command("season", season="Fall 2022", users="Aki")
    assert "**Fall 2022** for Aki" in reply.message.content
    assert set(reply.message.anime_ids) == set(anyone) - set(LISTS["Aki"].ids[LISTS["Aki"].seen].tolist())


async def test_this_season_and_the_next_include_shows_still_to_come(bot, discord):
    winter = title(70_001, "Snowfall", year=2027, season="winter", start_date="2027-02-20", members=9000)
    spring = replace(winter, anime_id=70_002, title="Thaw", season="spring", start_date="2027-04")
    await add_titles(bot.app, winter, spring)
    ann = discord.person("Ann")
    await ann.command("link", name="Aki")
    reply = await ann.command("season")
    assert reply.message.anime_ids == [70_001]
    assert "upcoming" in reply.message.content
    assert "Predicted score" in reply.text
    assert (await ann.command("season", season="Next season")).message.anime_ids == [70_002]


@pytest.mark.parametrize(
    ("typed", "said"), [("monsoon", "2018-spring"), ("1950 fall", "nothing from Fall 1950")]
)
async def test_a_bad_or_empty_season_is_refused_privately(bot, discord, typed, said):
    reply = await discord.person("Ann").command("season", season=typed)
    assert reply.ephemeral
    assert said in reply.text


async def test_a_catalogue_that_is_still_loading_does_not_miss_discords_deadline(bot, discord, monkeypatch):
    loaded = asyncio.Event()
    monkeypatch.setattr(bot.app.library, "ranker", loaded.wait)
    monkeypatch.setattr(explore, "_CATALOG_WAIT_SECONDS", 0.05)
    assert "still loading" in (await discord.person("Ann").command("anime", title="aot")).text
    loaded.set()
