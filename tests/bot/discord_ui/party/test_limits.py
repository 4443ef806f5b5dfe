"""The stand-in fails a test for any payload that Discord would refuse, so these walk the worst cases."""

from dataclasses import replace

import pytest

from bot.discord_ui.party.forms import title_menu
from bot.discord_ui.party.polls import build_poll
from data.genres import LABELS
from data.lists import AnimeList, Status
from data.merging import Source
from data.store.people import ImportedList, PeopleStore
from data.tables.catalog import read_catalog
from tests.bot.discord_ui.party.steps import TITLES, end_vote, gather, open_poll, schedule, show_picks
from tests.real_data import SHARED, needs_real_data
from tests.standins.discord_limits import message_problems
from tests.standins.mal import Fault


@pytest.mark.parametrize("source", ["import", "link"])
async def test_twenty_five_members_and_the_longest_names(bot, discord, mal, clock, quick_retries, source):
    name = "@everyone _a_b_ [🎉](x) " + "*_" * 200
    titles = [replace(title, title=f"{name}{n}", title_english=name) for n, title in TITLES.items()]
    await bot.app.catalog.merge(titles, Source.TABLE)
    assert (await bot.app.catalog.titles([1]))[1].title.startswith("@everyone")
    people = [discord.person("_" * 32, id=2**63 - 1 - n) for n in range(25)]
    store = PeopleStore(bot.app.db)
    for n, person in enumerate(people):
        entries = [
            (5114, 10, Status.COMPLETED),
            *((each, 0, Status.PLAN_TO_WATCH) for each in TITLES if each != 5114),
        ]
        if source == "import":
            await store.save_import(person.id, ImportedList(AnimeList.of(entries), clock(), shared=n > 0))
        else:
            mal.add_list(f"{n:_>20}", entries)
            await store.link(person.id, f"anilist:{n:_>20}")
    host = people[0]
    rare = sorted(LABELS, key=len)[-20:]
    board = await gather(*people, exclude=",".join(rare), sequels="ready", seen_by=25, max_members=10**9)
    await host.click(board, "Filters")
    if source == "link":
        mal.fail(Fault.DOWN)
        await show_picks(host, board)
        assert "Go on without them" in board.labels
        mal.recover()
        clock.advance(minutes=5)
    await show_picks(host, board, "Try again" if source == "link" else "Show picks")
    for _ in range(6):
        await host.select(board, "Veto", *board.anime_ids)
    assert len((await host.click(board, "Undo")).modal["components"][0]["component"]["options"]) == 25
    assert len((await host.click(board, "For me")).message.embeds) == len(board.embeds) == 5
    poll = await open_poll(host, board)
    assert len(set(poll.answers)) == 5
    host.vote(poll, 1)
    await end_vote(host, board)
    await schedule(host, board)
    assert len(discord.events) == 1
    next_week = await gather(host)
    await host.click(next_week, "Bring back the club")
    assert "(25 of 25)" in next_week.text
    assert not discord.pings


@needs_real_data
def test_every_real_title_fits_a_poll_and_a_menu():
    titles = sorted(read_catalog(SHARED / "data" / "catalog.parquet"), key=lambda title: title.title)
    for start in range(0, len(titles), 5):
        five = titles[start : start + 5]
        poll = build_poll(five, 24)
        assert len({answer.text for answer in poll.answers}) == len(five)
        menu = title_menu("menu", five, "Veto", several=True).to_component_dict()
        assert not list(message_problems({"poll": poll._to_dict(), "components": [{"components": [menu]}]}))
