"""Each slash command and control, from Discord's sending it to the answer's arrival."""

import random
import time
from collections import defaultdict

from benchmarks.figures import at_most, medians, megabytes, ms, tail_at_most
from benchmarks.rig import API, MEMORY_LIMIT, expect, waited, watching_memory
from benchmarks.tables import GROUP_SIZES, LIST_SIZES, export_of
from tests.bot.discord_ui.party import steps
from tests.standins.discord_world import Upload

REPEATS = 3
TURNS = 200
NICKNAMES = ("aot", "fma brotherhood", "freiren")
TITLE = "Cowboy Bebop"


async def clicks(rig):
    async with rig.host() as host, host.bot(**API):
        names = host.serve(rig.tables.lists[: max(GROUP_SIZES)])
        await host.recommend(names)
        typist, times = host.newcomer(), []
        for typed in _keystrokes(rig.tables.titles):
            exchange = await typist.autocomplete("anime", title=typed)
            expect(exchange.choices, typed)
            times.append(waited(exchange))
        tail_at_most("Title autocomplete", times, 0.02)
        for members in GROUP_SIZES[1:]:
            asked = await host.recommend(names[:members])
            tail_at_most(f"Page turn, {members} members", await _turns(asked.person, asked.message), 0.02)
            people = await _linked(host, names[:members])
            board = await steps.picks_for(*people)
            tail_at_most(f"Party page turn, {members} members", await _turns(people[0], board), 0.02)


def _keystrokes(titles):
    """Nicknames, a typo and real titles, as they stand after each letter."""
    known = [title.title for title in titles if (title.members or 0) > 50_000 and not title.is_adult]
    words = [*NICKNAMES, *random.Random(0).sample(known, 20)]
    return [word[:end] for word in words for end in range(1, min(len(word), 30) + 1)]


async def _turns(person, message):
    times = []
    for _ in range(TURNS):
        before = message.anime_ids
        button = "First" if message.control("Next").get("disabled") else "Next"
        times.append(waited(await person.click(message, button)))
        expect(message.anime_ids not in ([], before), message)
    return times


async def _linked(host, names):
    channel = host.discord.add_channel("club")
    return await steps.linked(host.discord, *names, channel=channel)


async def every_command(rig):
    group_rows, own_rows = (defaultdict(lambda: defaultdict(list)) for _ in range(2))
    async with rig.host() as host, host.bot(**API) as bot, watching_memory(bot) as sizes:
        await host.recommend(host.serve(rig.tables.lists[:5]))
        for size in LIST_SIZES:
            lists = rig.tables.lists_of(size, max(GROUP_SIZES))
            (partner,) = host.serve(lists[-1:])
            for members in GROUP_SIZES:
                names = host.serve(lists[:members])
                column = f"{members} × {size:,}"
                group_rows["/recommend, fetching"][column].append(waited(await host.recommend(names)))
                for _ in range(REPEATS):
                    for timings in (_group_commands(host, names, partner), _party(host, names)):
                        async for what, seconds in timings:
                            group_rows[what][column].append(seconds)
            for anime_list in lists[:REPEATS]:
                async for what, seconds in _own_commands(host, anime_list):
                    own_rows[what][f"{size:,}"].append(seconds)
    medians("Members × entries", group_rows, ms)
    medians("Entries", own_rows, ms)
    at_most("Peak resident memory", max(sizes), MEMORY_LIMIT, megabytes)


async def _group_commands(host, names, partner):
    users = " ".join(names)
    asked = await host.recommend(names)
    yield "/recommend", waited(asked)
    chosen = await asked.person.select(asked.message, "Choose a genre", "Comedy")
    expect("genres: Comedy" in chosen.text, chosen)
    yield "Genre menu", waited(chosen)
    for name, options in [("similar", {"title": TITLE}), ("season", {"season": "spring 2024"})]:
        exchange = await host.newcomer().command(name, users=users, **options)
        expect("Choose a genre" in exchange.message.labels, exchange)
        yield f"/{name}", waited(exchange)
    (caller,) = await _linked(host, [partner])  # one name is compared with the caller
    compared = await caller.command("compare", users=users)
    expect("**Tastes**" in compared.text, compared)
    yield "/compare", waited(compared)


async def _party(host, names):
    leader, *guests = await _linked(host, names)
    board = await steps.gather(leader, *guests)
    yield "Party: Show picks", await _timed(steps.show_picks(leader, board))
    vetoed = board.anime_ids[0]
    yield "Party: Veto", waited(await leader.select(board, "Veto", vetoed))
    expect(board.anime_ids and vetoed not in board.anime_ids, board)
    own = await leader.click(board, "For me")
    expect(own.ephemeral and own.message.anime_ids, own)
    yield "Party: For me", waited(own)
    yield "Party: Vote", await _timed(steps.open_poll(leader, board))
    leader.vote(host.discord.messages(leader.channel)[-1], 1)
    yield "Party: End vote", await _timed(steps.end_vote(leader, board))
    yield "Party: Schedule", await _timed(steps.schedule(leader, board))
    host.discord.events.popitem()


async def _own_commands(host, anime_list):
    person, (name,) = host.newcomer(), host.serve([anime_list])
    for command, options, wanted in [
        ("link", {"name": name}, f"{len(anime_list):,} titles"),
        ("import", {"file": Upload("list.xml.gz", export_of(anime_list))}, f"{len(anime_list):,} titles"),
        ("favorites", {"title": TITLE}, TITLE),
        ("anime", {"title": TITLE}, "Predicted score"),
        ("party", {}, "1 of 25"),
        ("help", {}, "/recommend"),
        ("status", {}, "titles"),
        ("forget", {}, "Deleted"),
    ]:
        exchange = await person.command(command, **options)
        expect(wanted in exchange.text, exchange)
        yield f"/{command}", waited(exchange)


async def _timed(step):
    began = time.perf_counter()
    await step
    return time.perf_counter() - began
