"""A whole evening, and the next week's, on `aniparty run` as its own process."""

from datetime import datetime
from zoneinfo import ZoneInfo

from data.sample.load import sample_lists
from tests.bot.discord_ui.party.steps import (
    TITLES,
    every_pick,
    gather,
    importing,
    linked,
    open_poll,
    schedule,
    show_picks,
)
from tests.standins.discord import FakeDiscord
from tests.support.bot import bot_process

HAIKYUU, ITS_SEQUEL = 20583, 28891
FAVORITES = (52991, 54492)


async def test_five_friends_from_the_lobby_to_next_week(data_dir, mal):
    async with FakeDiscord(patience=60) as discord:
        async with bot_process(data_dir, mal, discord) as first:
            (aki,) = await linked(discord, "Aki")
            bea, cy, fen = (discord.person(name) for name in ("Bea", "Cy", "Fen"))
            await cy.command("link", name="anilist:Cy")
            dee = await importing(discord, "Dee")
            for anime_id in FAVORITES:
                await fen.command("favorites", title=TITLES[anime_id].title)

            board = await gather(aki, cy, dee, fen)
            await bea.submit(await bea.click(board, "Join"), {"name": "Bea"})
            assert "(5 of 25)" in board.text
            picks = await every_pick(aki, await show_picks(aki, board))
            lists = [sample_lists()[name] for name in ("Aki", "Bea", "Cy", "Dee")]
            seen = {anime_id for each in lists for anime_id in each.ids[each.seen].tolist()}
            assert len(picks) > 10
            assert not set(picks) & {*seen, *FAVORITES}

            await aki.submit(await aki.click(board, "Filters"), {"genres": "sports"})
            vetoed = next(each for each in board.anime_ids if each != HAIKYUU)
            await cy.select(board, "Veto", vetoed)
            form = await aki.click(board, "Filters")
            assert await first.stop() == 0

        async with bot_process(data_dir, mal, discord):
            await aki.submit(form, {"max_episodes": "100"})
            assert vetoed not in await every_pick(dee, board)
            place = board.anime_ids.index(HAIKYUU) + 1
            poll = await open_poll(aki, board)
        # That one was killed, and the poll ends with no bot running.
        for person in (aki, bea, dee):
            person.vote(poll, place)
        cy.vote(poll, 1 if place > 1 else 2)
        discord.close_poll(poll)

        async with bot_process(data_dir, mal, discord) as third:
            await discord.until(lambda: "🏆" in board.content)
            announcement = discord.messages()[-1]
            assert "The winner is **Haikyuu!!**, with 3 votes" in announcement.content
            await schedule(bea, announcement, "fri 8pm", "New York")
            (event,) = discord.events.values()
            start = datetime.fromisoformat(event["scheduled_start_time"]).astimezone(
                ZoneInfo("America/New_York")
            )
            assert (event["name"], f"{start:%a %H:%M}") == ("Watch party: Haikyuu!!", "Fri 20:00")

            next_week = await gather(bea, sequels="ready")
            await bea.click(next_week, "Bring back the club")
            assert all(part in next_week.text for part in ("(5 of 25)", "genres: Sports", "America/New"))
            picks = await every_pick(bea, await show_picks(bea, next_week))
            assert set(picks) & {HAIKYUU, ITS_SEQUEL, vetoed} == {ITS_SEQUEL}
            assert await third.stop() == 0
        assert not discord.pings
    assert not any("Traceback" in log.read_text() for log in data_dir.parent.glob("bot-*.log"))
