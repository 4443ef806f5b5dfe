import pytest

from bot.discord_ui.party.tending import tend
from bot.jobs.prune import prune
from data.lists import Status
from tests.bot.discord_ui.party.steps import (
    choose,
    every_pick,
    gather,
    linked,
    open_poll,
    picks_for,
    refusal,
    schedule,
    show_picks,
    stored,
)

HAIKYUU, ITS_SEQUEL = 20583, 28891


@pytest.fixture
async def club(bot, discord, clock):
    """Last week, Aki and Bea vetoed one sports show and watched another."""
    aki, bea = await linked(discord, "Aki", "Bea")
    board = await picks_for(aki, bea, genres="sports")
    vetoed = next(each for each in board.anime_ids if each != HAIKYUU)
    await bea.select(board, "Veto", vetoed)
    await choose(aki, board, HAIKYUU)
    await schedule(aki, board)
    clock.advance(days=7)
    return aki, bea, vetoed, board


async def resumed(host, **options):
    board = await gather(host, **options)
    await host.click(board, "Bring back the club")
    return board


async def test_one_click_brings_it_all_back(club):
    aki, bea, vetoed, _ = club
    board = await resumed(bea, sequels="ready")
    assert all(
        part in board.text for part in (aki.mention, "genres: Sports · sequels: ready", "Europe/Berlin")
    )
    picks = await every_pick(bea, await show_picks(bea, board))
    assert set(picks) & {HAIKYUU, ITS_SEQUEL, vetoed} == {ITS_SEQUEL}


async def test_a_newcomer_is_not_offered_the_sequel_of_what_they_missed(club, discord):
    board = await resumed(club[0], sequels="ready")
    (cy,) = await linked(discord, "Cy")
    await cy.click(board, "Join")
    assert not {HAIKYUU, ITS_SEQUEL} & set(await every_pick(cy, await show_picks(cy, board)))


async def test_another_channel_knows_nothing_of_it(club, discord):
    aki = club[0]
    aki.channel = discord.add_channel("other")
    board = await gather(aki, genres="sports")
    assert "Bring back the club" not in board.labels
    assert HAIKYUU in await every_pick(aki, await show_picks(aki, board))


async def test_a_lifted_veto_stays_lifted_whatever_is_clicked_on_an_old_party(club):
    aki, _, vetoed, last_week = club
    board = await show_picks(aki, await resumed(aki))
    await aki.click(board, "Undo")
    await schedule(aki, last_week, button="Reschedule")
    await aki.click(last_week, "Pick again")
    await choose(aki, last_week, HAIKYUU)
    assert vetoed in await every_pick(aki, await show_picks(aki, await resumed(aki)))


async def test_a_strangers_own_party_neither_changes_nor_clears_it(club, bot, discord):
    (cy,) = await linked(discord, "Cy")
    before = await bot.app.db.fetch_value("SELECT body FROM clubs")
    board = await resumed(cy)
    await cy.select(board, "take off", club[0])
    assert "Manage Messages" in await refusal(cy.click(board, "Clear the club"))
    await show_picks(cy, board)
    await cy.select(board, "Veto", board.anime_ids[0])
    assert await bot.app.db.fetch_value("SELECT body FROM clubs") == before


async def test_the_host_clears_it_all(club, bot):
    aki, _, vetoed, last_week = club
    board = await resumed(aki)
    question = (await aki.click(board, "Clear the club")).message
    assert "Watched" in board.text
    await aki.click(question, "Yes, clear it all")
    await schedule(aki, last_week, button="Reschedule")
    assert "is cleared" in question.content
    assert "club" not in board.text
    assert await bot.app.db.fetch_value("SELECT count(*) FROM clubs") == 0
    assert {HAIKYUU, vetoed} <= set(await every_pick(aki, await show_picks(aki, board)))


async def test_clearing_leaves_another_groups_vetoes_alone(club, discord):
    (cy,) = await linked(discord, "Cy")
    other = await picks_for(cy)
    await cy.select(other, "Veto", vetoed := other.anime_ids[0])
    aki = club[0]
    await aki.click((await aki.click(await gather(aki), "Clear the club")).message, "Yes, clear it all")
    assert vetoed not in await every_pick(cy, other)


async def test_forget_leaves_no_trace_and_the_party_goes_on(club, bot):
    aki, bea, _, _ = club
    board = await show_picks(bea, await resumed(bea))
    await bea.select(board, "I have seen", board.anime_ids[0])
    await open_poll(bea, board)
    await bea.command("forget")
    assert str(bea.id) not in repr(await stored(bot.app))
    await aki.click(board, "Join")
    assert bea.mention not in board.text
    await aki.click(board, "Cancel vote")
    assert board.anime_ids
    await aki.command("forget")
    await tend(bot)
    assert aki.mention not in board.text
    assert await stored(bot.app) == []
    assert "This party is over" in await refusal(aki.click(board, "Show picks"))


async def test_a_forgotten_person_comes_off_every_message_with_no_click(club, bot, discord):
    aki, bea, _, last_week = club
    boards = [last_week, await gather(aki), await gather(bea)]
    assert all(bea.mention in board.text for board in boards)
    await bea.command("forget")
    await tend(bot)
    assert not any(bea.mention in board.text for board in boards)
    assert aki.mention in last_week.text


@pytest.mark.parametrize(("status", "is_ready"), [(Status.WATCHING, True), (Status.DROPPED, False)])
async def test_a_list_that_lags_behind_the_club_holds_no_sequel_back(club, mal, status, is_ready):
    mal.add_list("Bea", [(HAIKYUU, 0, status)])
    board = await show_picks(club[0], await resumed(club[0], sequels="ready"))
    assert (ITS_SEQUEL in await every_pick(club[0], board)) is is_ready


async def test_picking_again_after_the_evening_leaves_it_watched(club, discord):
    aki, _, _, last_week = club
    await aki.click(last_week, "Pick again")
    assert HAIKYUU not in await every_pick(aki, last_week)
    assert len(discord.events) == 1


async def test_someone_alone_does_not_replace_the_club(club, bot, discord):
    before = await bot.app.db.fetch_value("SELECT body FROM clubs")
    cy = discord.person("Cy")
    board = await picks_for(cy)
    await choose(cy, board, board.anime_ids[0])
    await schedule(cy, board, zone="Tokyo")
    assert await bot.app.db.fetch_value("SELECT body FROM clubs") == before


async def test_a_club_of_one_gives_way_to_a_group(bot, discord):
    aki, bea, cy = await linked(discord, "Aki", "Bea", "Cy")
    await picks_for(cy)
    await picks_for(aki, bea)
    assert bea.mention in (await resumed(aki)).embeds[0]["description"]


async def test_two_parties_in_a_channel_do_not_offer_each_others_winner(bot, discord):
    aki, bea = await linked(discord, "Aki", "Bea")
    one, other = await picks_for(aki, bea), await picks_for(aki, bea)
    await choose(aki, one, winner := other.anime_ids[0])
    await every_pick(aki, other)
    assert winner not in other.anime_ids


async def test_old_parties_are_pruned_and_the_club_stays(club, bot, clock):
    aki, bea, _, last_week = club
    clock.advance(days=24)
    await prune(bot.app)
    assert "This party is over" in await refusal(aki.click(last_week, "Reschedule"))
    assert bea.mention in (await resumed(aki)).embeds[0]["description"]
