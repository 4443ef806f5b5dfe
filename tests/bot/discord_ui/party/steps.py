"""What people do at a party, in a line each."""

from data.sample.load import sample_lists, sample_titles
from tests.standins.discord_world import Upload
from tests.standins.mal_pages import export_xml

TITLES = {title.anime_id: title for title in sample_titles()}


async def linked(discord, *names, channel=None):
    people = [discord.person(name, channel) for name in names]
    for person in people:
        await person.command("link", name=person.name)
    return people


async def importing(discord, name, **options):
    person = discord.person(name)
    await person.command("import", file=Upload("list.xml", export_xml(sample_lists()[name])), **options)
    return person


async def gather(host, *guests, **options):
    board = (await host.command("party", **options)).message
    for guest in guests:
        await guest.click(board, "Join")
    return board


async def show_picks(person, board, button="Show picks"):
    await person.click(board, button)
    await person.discord.until(lambda: "Fetching" not in board.content)
    return board


async def picks_for(host, *guests, **options):
    return await show_picks(host, await gather(host, *guests, **options))


async def every_pick(person, board):
    """Leaves the party on its first page."""
    ids = board.anime_ids
    while "Next" in board.labels and not board.control("Next").get("disabled"):
        await person.click(board, "Next")
        ids += board.anime_ids
    if len(ids) > 5:
        await person.click(board, "First")
    return ids


async def open_poll(person, board):
    vote = await person.click(board, "Vote")
    await person.discord.until(lambda: "The vote is on" in board.content)
    return vote.followups[0]


async def end_vote(host, board):
    """Returns the announcement."""
    ended = await host.click(board, "End vote")
    await host.discord.until(lambda: "🏆" in board.content)
    return ended.followups[0]


async def choose(host, board, anime_id):
    await host.submit(await host.click(board, "Choose"), {"We will watch": anime_id})


async def schedule(person, message, when="fri 8pm", zone="Berlin", button="Schedule"):
    """Returns the private answer."""
    sent = await person.submit(await person.click(message, button), {"When": when, "Time zone": zone})
    await person.discord.until(lambda: sent.message.ephemeral)
    return sent.text


async def refusal(sending):
    sent = await sending
    await sent.person.discord.until(lambda: sent.message and sent.message.ephemeral)
    return sent.text


async def stored(app):
    """Every row about parties and people."""
    tables = ("parties", "clubs", "marks", "people", "results")
    return [tuple(row) for table in tables for row in await app.db.fetch_all(f"SELECT * FROM {table}")]
