"""Redraws the README's pictures: python -m docs.screens.draw [FOLDER].

It runs the bot on the bundled sample, against the loopback Discord and MAL. With a folder, it goes on through
a whole party and draws each of its screens there.
"""

import asyncio
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from bot.app import open_app
from data.merging import Source
from data.sample.load import sample_lists, sample_relations, sample_titles
from data.store.people import PeopleStore
from docs.screens.render import render
from tests.bot.discord_ui.party import steps
from tests.standins.discord import FakeDiscord
from tests.standins.mal import MalStandin
from tests.support.app import make_settings
from tests.support.bot import bot_process

HERE = Path(__file__).parent
CARDS_IN_README = 2
LAPSED_ID = 10**18  # someone whose linked account is no longer there


async def main(folder):
    titles = [
        replace(title, image_url=f"https://covers.invalid/{title.anime_id}.jpg") for title in sample_titles()
    ]
    with (
        tempfile.TemporaryDirectory() as scratch,
        MalStandin(titles, sample_relations(), sample_lists()) as mal,
    ):
        data_dir = Path(scratch, "data")
        async with open_app(make_settings(data_dir, mal)) as app:
            await app.catalog.merge_import(titles, sample_relations(), Source.TABLE, app.clock())
            await app.library.update()
            await PeopleStore(app.db).link(LAPSED_ID, "Renamed")
        async with FakeDiscord(patience=60) as discord, bot_process(data_dir, mal, discord):

            async def draw(path, *screens):
                await asyncio.to_thread(render, screens, path, [*discord.people, *discord.channels.values()])

            aki, bea, cy = await steps.linked(discord, "Aki", "Bea", "Cy")
            users = " ".join(person.mention for person in (aki, bea, cy))
            picks = (await aki.command("recommend", users=users)).message
            await draw(
                HERE / "picks.png",
                replace(picks, body=picks.body | {"embeds": picks.embeds[:CARDS_IN_README]}),
            )

            dee, fen = discord.person("Dee"), discord.person("Fen")
            await dee.command("link", name="anilist:Dee")
            await fen.command("favorites", title="Sousou no Frieren")
            board = await steps.gather(aki, bea, cy, dee, fen, max_hours=12)
            await draw(HERE / "lobby.png", board)
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
                async for name, *screens in the_rest(discord, board):
                    await draw(folder / f"{name}.png", *screens)


async def the_rest(discord, board):
    aki, bea, *_ = discord.people
    guest = discord.person("Guest")
    yield "join", (await guest.click(board, "Join")).modal
    forms = [await aki.click(board, name) for name in ("Filters", "Years and gems", "Sequels and more")]
    yield "filters", *(form.modal for form in forms)
    await (await steps.importing(discord, "Eli")).click(board, "Join")
    await steps.show_picks(aki, board)
    await bea.select(board, "Veto", *board.anime_ids[:2])
    yield "party-picks", board
    yield "for-me", (await bea.click(board, "For me")).message
    yield "undo-choose", (await bea.click(board, "Undo")).modal, (await aki.click(board, "Choose")).modal
    poll = await steps.open_poll(aki, board)
    yield "voting", board, poll
    bea.vote(poll, 2)
    announcement = await steps.end_vote(aki, board)
    form = await aki.click(board, "Schedule")
    await steps.schedule(aki, board)
    yield "winner", board, announcement, form.modal, list(discord.by_id.values())[-1]
    next_week = await steps.gather(aki)
    yield "next-week", next_week, (await aki.click(next_week, "Clear the club")).message
    await aki.click(next_week, "Bring back the club")
    yield "club", next_week
    await discord.person("Fen", id=LAPSED_ID).click(next_week, "Join")
    yield "unavailable", await steps.show_picks(aki, next_week)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]) if sys.argv[1:] else None))
