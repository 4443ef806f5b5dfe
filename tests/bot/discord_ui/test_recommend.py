import asyncio
import gc
from collections import Counter

import discord as discord_py
import pytest

from data.filters import HELP
from data.genres import THEMES
from data.limits import MAX_MEMBERS
from data.lists import Status
from data.sample.load import sample_lists, sample_titles
from data.store.people import ImportedList, PeopleStore
from data.store.results import ResultStore
from scraper import limiter
from tests.standins.mal import CLIENT_ID, Fault
from tests.support.database import full_disk
from tests.support.waiting import eventually

TITLES = {title.anime_id: title for title in sample_titles()}
LISTS = sample_lists()


def seen_by(*names):
    return {int(anime_id) for name in names for anime_id in LISTS[name].ids[LISTS[name].seen]}


def is_one_sentence(text):
    return text.endswith((".", "?")) and ". " not in text and "\n" not in text


async def test_a_group_gets_public_cards_with_scores_and_reasons(bot, discord):
    reply = await discord.person("Ann").command("recommend", users="Aki Bea", genres="COMEDY")
    assert reply.deferred
    assert not reply.ephemeral
    assert len(reply.message.anime_ids) == 5
    assert not seen_by("Aki", "Bea") & set(reply.message.anime_ids)
    assert all("Comedy" in TITLES[anime_id].labels for anime_id in reply.message.anime_ids)
    assert reply.text.count("Predicted score") == 5
    assert "Because you liked" in reply.text
    assert "for Aki and Bea" in reply.message.content
    assert "genres: Comedy" in reply.message.content


async def test_every_filter_is_an_option_and_reaches_the_ranking(bot, discord):
    assert [option["name"] for option in discord.commands["recommend"]["options"]] == ["users", *HELP]
    reply = await discord.person("Ann").command("recommend", users="Aki", format="movie", max_hours=2.0)
    assert {TITLES[anime_id].type for anime_id in reply.message.anime_ids} == {"Movie"}
    assert max(TITLES[anime_id].hours for anime_id in reply.message.anime_ids) <= 2


async def test_commands_work_outside_servers(bot, discord):
    for channel in (discord.dm(), discord.group_dm(), discord.foreign_channel()):
        ann = discord.person("Ann", channel)
        reply = await ann.command("recommend", users="Aki")
        assert "Page 2" in (await ann.click(reply.message, "Next")).text


async def test_anyone_can_turn_the_pages_and_no_pick_comes_twice(bot, discord):
    message = (await discord.person("Ann").command("recommend", users="Aki")).message
    bob, pages = discord.person("Bob"), [message.anime_ids]
    assert message.control("Previous")["disabled"]
    while not message.control("Next")["disabled"]:
        assert not (await bob.click(message, "Next")).deferred
        pages.append(message.anime_ids)
    picks = [anime_id for page in pages for anime_id in page]
    assert len(picks) == len(set(picks)) > 15
    for button, page in (("Previous", -2), ("First", 0), ("Last", -1)):
        await bob.click(message, button)
        assert message.anime_ids == pages[page]


async def test_controls_outlive_a_restart_and_the_menu_fetches_again(start_bot, discord, mal):
    ann = discord.person("Ann")
    async with start_bot():
        message = (await ann.command("recommend", users="Aki Bea", max_episodes=30)).message
    fetches = len(mal.requests)
    async with start_bot():
        assert "Page 2" in (await ann.click(message, "Next")).text
        assert len(mal.requests) == fetches
        await ann.select(message, "Choose a genre", "Drama")
        assert len(mal.requests) == 2 * fetches
        assert message.anime_ids
        assert all("Drama" in TITLES[anime_id].labels for anime_id in message.anime_ids)
        assert "genres: Drama · max\\_episodes: 30" in message.content
        await ann.select(message, "Choose a genre", "Any genre")
        assert "genres" not in message.content
    assert discord.messages() == [message]
    assert discord.syncs == 1


async def test_a_button_on_pruned_picks_says_so_and_leaves_the_message(bot, discord, clock):
    ann = discord.person("Ann")
    message = (await ann.command("recommend", users="Aki")).message
    clock.advance(days=31)
    await ResultStore(bot.app.db).prune(clock())
    reply = await ann.click(message, "Next")
    assert reply.ephemeral
    assert "no longer kept" in reply.text
    assert len(message.history) == 1


async def test_six_members_can_allow_rewatchers_who_are_then_named(bot, discord):
    ann = discord.person("Ann")
    five = await ann.command("recommend", users="Aki Bea Cy Dee Eli")
    assert "Allow a rewatcher or two" not in five.message.labels
    message = (await ann.command("recommend", users=" ".join(LISTS))).message
    assert "Average" in message.text
    assert not seen_by(*LISTS) & set(message.anime_ids)
    await ann.click(message, "Allow a rewatcher or two")
    assert seen_by(*LISTS) & set(message.anime_ids)
    for anime_id, card in zip(message.anime_ids, message.embeds, strict=True):
        named = {field["name"]: field["value"] for field in card["fields"]}.get("Already seen by", "")
        rewatchers = [name for name in LISTS if anime_id in seen_by(name)]
        assert len(rewatchers) <= 2
        assert named == " and ".join(rewatchers)
    await ann.click(message, "Only what nobody has seen")
    assert not seen_by(*LISTS) & set(message.anime_ids)


async def test_with_nothing_left_the_reply_names_the_filter_to_loosen(bot, discord):
    reply = await discord.person("Ann").command("recommend", users="Aki", genres="comedy", max_members=1)
    assert not reply.message.embeds
    assert "loosen `max_members`" in reply.text


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "You have no list yet; use `/link`"),
        ({"users": "Aki <@42>"}, "<@42> has no list yet; ask them to use `/link`"),
        ({"users": "Aki", "genres": "comdy"}, "did you mean Comedy?"),
        ({"users": "Aki @Bea"}, "pick the person from Discord's pop-up"),
        ({"users": "Aki @everyone"}, "mention each person"),
        ({"users": "<@&7>"}, "mention each person"),
        ({"users": ", ,"}, "Name at least one member"),
        ({"users": "x" * 6000}, "cannot be a name"),
        ({"users": " ".join(f"name{n}" for n in range(MAX_MEMBERS + 1))}, "25 members, not 26"),
    ],
)
async def test_bad_input_gets_one_private_sentence_and_nothing_is_fetched(bot, discord, mal, options, advice):
    reply = await discord.person("Ann").command("recommend", **options)
    assert reply.ephemeral
    assert advice in reply.text
    assert is_one_sentence(reply.text)
    assert not mal.requests
    assert not discord.pings


@pytest.mark.parametrize("client_id", [None, CLIENT_ID])
async def test_failed_lists_are_named_and_can_be_tried_again_or_left_out(start_bot, discord, mal, client_id):
    ann = discord.person("Ann")
    mal.set_private("Bea")
    async with start_bot(mal_client_id=client_id):
        message = (await ann.command("recommend", users="Aki Bea Nobody Cy", genres="drama")).message
    private, unknown = message.content.splitlines()
    assert ("Bea" in private, "private" in private, is_one_sentence(private)) == (True, True, True)
    assert ("Nobody" in unknown, "check the spelling" in unknown, is_one_sentence(unknown)) == (
        True,
        True,
        True,
    )
    assert not message.embeds
    mal.set_private("Bea", False)
    async with start_bot(mal_client_id=client_id):
        await ann.click(message, "Try again")
        assert f"- {message.content}" == unknown
        await ann.click(message, "Go on without them")
    assert "for Aki, Bea and Cy" in message.content
    assert message.anime_ids
    assert all("Drama" in TITLES[anime_id].labels for anime_id in message.anime_ids)


async def test_when_every_list_fails_there_is_nobody_to_go_on_with(bot, discord):
    names = " ".join(f"_{n:02}".ljust(16, "_") for n in range(MAX_MEMBERS))
    reply = await discord.person("Ann").command("recommend", users=names)
    assert reply.message.labels == ["Try again"]
    assert "more could not be had" in reply.text


async def test_the_longest_names_and_notes_fit_on_every_page(bot, discord, mal, clock, quick_retries):
    names = [f"{n:02}".rjust(20, "_") for n in range(MAX_MEMBERS)]
    for name in names:
        mal.add_list(
            name, [(1, 9, Status.COMPLETED), *((n, 0, Status.PLAN_TO_WATCH) for n in TITLES if n > 1)]
        )
    users = " ".join(f"anilist:{name}" for name in names)
    ann = discord.person("Ann")
    await ann.command("recommend", users=users)
    clock.advance(hours=1)
    mal.fail(Fault.DOWN)
    await bot.app.db.execute("UPDATE catalog_state SET loading = 1")
    exclude = "Organized Crime, Performing Arts, Magical Sex Shift, High Stakes Game, Love Status Quo, " * 2
    reply = await ann.command("recommend", users=users, exclude=exclude, seen_by=25, max_members=10**9)
    assert len(reply.message.anime_ids) == 5
    assert all(name.replace("_", "\\_") in reply.message.content for name in names)
    assert "still loading" in reply.text
    assert "a copy from" in reply.text
    assert len((await ann.click(reply.message, "Last")).message.anime_ids) > 0


async def test_the_ages_of_many_imports_fit_beside_the_notes(bot, discord, clock):
    for user_id in range(2**62, 2**62 + MAX_MEMBERS):
        await PeopleStore(bot.app.db).save_import(user_id, ImportedList(LISTS["Aki"], clock(), shared=False))
    await bot.app.db.execute("UPDATE catalog_state SET loading = 1")
    users = " ".join(f"<@{2**62 + n}>" for n in range(MAX_MEMBERS))
    async with full_disk(bot.app.db):
        reply = await discord.person("Ann").command(
            "recommend", users=users, exclude=", ".join(THEMES), seen_by=25
        )
    assert all(note in reply.text for note in ("imported", "private list", "still loading", "disk is full"))


async def test_names_show_as_typed_and_nobody_is_pinged(bot, discord, mal):
    mal.add_list("_a_b_", LISTS["Aki"])
    bob = discord.person("Bob")
    await bob.command("link", name="Bea")
    ann = discord.person("Ann")
    reply = await ann.command("recommend", users=f"_a_b_ {bob.mention}")
    assert f"for \\_a\\_b\\_ and {bob.mention}" in reply.text
    await ann.click(reply.message, "Next")
    assert '"@everyone"' in (await ann.command("recommend", users="Aki", genres="@everyone")).text
    assert not discord.pings


async def test_lists_are_fetched_together_and_without_waiting_for_the_deferral(bot, discord, mal):
    with mal.holding(), discord.holding("callback"):
        reply = await discord.person("Ann").command("recommend", users="Aki Bea Cy Dee Eli", wait=False)
        await eventually(lambda: len({request.path for request in mal.requests}) == 5)
        assert not reply.acknowledged_at
    await discord.until(lambda: reply.answered_at)
    assert reply.message.anime_ids
    assert len(mal.requests) == 5


async def test_the_seventh_fetching_command_in_a_minute_waits(bot, discord, clock):
    ann = discord.person("Ann")
    replies = [await ann.command("recommend", users="Aki") for _ in range(7)]
    assert [bool(reply.message.embeds) for reply in replies] == [True] * 6 + [False]
    assert replies[-1].ephemeral
    assert "try again in 60 s" in replies[-1].text
    assert (await ann.select(replies[0].message, "Choose a genre", "Drama")).message.embeds
    assert (await discord.person("Bob").command("recommend", users="Aki")).message.embeds
    clock.advance(seconds=60)
    assert (await ann.command("recommend", users="Aki")).message.embeds


async def test_one_persons_flood_does_not_hold_up_another(start_bot, discord, mal, monkeypatch):
    now, asked, acquire = 0.0, Counter(), limiter.Limiter.acquire

    async def counting(self, errand):
        asked.update(errand.askers)
        await acquire(self, errand)

    monkeypatch.setattr(limiter, "_now", lambda: now)
    monkeypatch.setattr(limiter.Limiter, "acquire", counting)
    flooder, ann = discord.person("Flo"), discord.person("Ann")
    async with start_bot(mal_rate=10):
        for command in range(20):
            names = " ".join(f"name{command}x{n}" for n in range(MAX_MEMBERS))
            await flooder.command("recommend", users=names, wait=False)
        await discord.until(lambda: all(each.acknowledged_at for each in discord.exchanges.values()))
        await eventually(lambda: asked[flooder.id] > 100 and len(mal.requests) == limiter.BURST)
        reply = await ann.command("recommend", users="Aki Bea", wait=False)
        await eventually(lambda: asked[ann.id] == 2)
        now += 0.25  # time for two more requests
        await discord.until(lambda: reply.answered_at)
    assert reply.message.embeds
    assert sorted(request.path.split("/")[2] for request in mal.requests[limiter.BURST :]) == ["Aki", "Bea"]


async def test_many_people_at_once_are_all_answered_and_nothing_of_theirs_is_kept(bot, discord):
    def nothing_is_kept():
        gc.collect()
        kept = (discord_py.ui.View, discord_py.Interaction, discord_py.Message, discord_py.Embed)
        return not any(
            type(each) in kept and getattr(each, "client", bot) is bot for each in gc.get_objects()
        )

    discord.check_schema = False
    people = [discord.person(f"Person {n}") for n in range(40)]
    replies = await asyncio.gather(*(person.command("recommend", users="Aki Bea") for person in people))
    await asyncio.gather(*(each.person.click(each.message, "Next") for each in replies))
    assert all("Page 2" in each.text for each in replies)
    await bot.finish_answers(5)
    await eventually(nothing_is_kept, seconds=10)
    assert len(bot.users) <= 2


@pytest.mark.parametrize(
    ("typed", "first"),
    [("", "Action"), ("rom", "Romance"), ("comedy,  LIFE", "Comedy, Slice of Life"), ("mistery", "Mystery")],
)
async def test_genres_autocomplete(bot, discord, typed, first):
    choices = (await discord.person("Ann").autocomplete("recommend", exclude=typed)).choices
    assert choices[0]["value"] == first


@pytest.mark.parametrize("typed", ["hent", "Erotica", "x" * 500, "comedy, " * 12])
async def test_genre_suggestions_are_never_adult_or_too_long(bot, discord, typed):
    choices = (await discord.person("Ann").autocomplete("recommend", genres=typed)).choices
    assert not {"Hentai", "Erotica"} & {choice["value"] for choice in choices}
