import asyncio
import re

import pytest

from bot.discord_ui.party import board as party_board
from data.lists import Status
from data.sample.load import sample_lists
from tests.bot.discord_ui.party.steps import (
    TITLES,
    choose,
    every_pick,
    gather,
    importing,
    linked,
    open_poll,
    picks_for,
    refusal,
    show_picks,
    stored,
)
from tests.support.database import locked
from tests.support.waiting import eventually


def seen_by(*names):
    lists = [sample_lists()[name] for name in names]
    return {anime_id for each in lists for anime_id in each.ids[each.seen].tolist()}


def reasons(message):
    cards = [card for body in message.history for card in body["embeds"]]
    fields = [field for card in cards for field in card.get("fields", ())]
    return "\n".join(field["value"] for field in fields if field["name"] == "Because you liked")


async def test_a_veto_refills_the_page_and_can_be_undone(bot, discord):
    aki, bea, cy = await linked(discord, "Aki", "Bea", "Cy")
    board = await picks_for(aki, bea, cy)
    before = board.anime_ids
    assert not seen_by("Aki", "Bea", "Cy") & set(await every_pick(bea, board))
    await bea.select(board, "Veto", before[0])
    assert len(board.anime_ids) == 5
    assert before[0] not in await every_pick(bea, board)
    assert f"{bea.mention} vetoed" in board.content
    assert "only the host" in await refusal(cy.click(board, "Undo"))
    await bea.click(board, "Undo")
    assert board.anime_ids == before

    await bea.select(board, "Veto", *before[:2])
    await aki.submit(await aki.click(board, "Undo"), {"Bring back": [before[0]]})
    assert set(before[:2]) & set(await every_pick(bea, board)) == {before[0]}


async def test_a_tick_is_remembered_for_that_person_until_undone(bot, discord):
    aki, bea = await linked(discord, "Aki", "Bea")
    board = await picks_for(aki, bea)
    ticked = board.anime_ids[0]
    await bea.select(board, "I have seen", ticked)
    assert ticked not in await every_pick(bea, board)

    async def offered_elsewhere(person):
        person.channel = discord.add_channel("other")
        return ticked in await every_pick(person, await picks_for(person))

    assert (await offered_elsewhere(aki), await offered_elsewhere(bea)) == (True, False)
    await bea.click(board, "Undo")
    assert await offered_elsewhere(bea)


async def test_a_tick_from_an_earlier_party_can_be_taken_back(bot, discord):
    (aki,) = await linked(discord, "Aki")
    board = await picks_for(aki)
    await aki.select(board, "I have seen", ticked := board.anime_ids[0])
    await choose(aki, board, board.anime_ids[-1])
    later = await picks_for(aki)
    await aki.submit(await aki.click(later, "Undo"), {"Bring back": [ticked]})
    assert ticked in await every_pick(aki, later)


async def test_picks_left_for_a_week_follow_the_lists_again(bot, discord, mal, clock):
    aki, bea = await linked(discord, "Aki", "Bea")
    board = await picks_for(aki, bea)
    mal.add_list("Bea", [(watched := board.anime_ids[0], 9, Status.COMPLETED)])
    clock.advance(days=7)
    await every_pick(aki, board)
    assert watched not in board.anime_ids
    mal.set_private("Bea")
    clock.advance(days=7)
    assert "cannot be had" in await refusal(aki.click(board, "Vote"))
    assert "Go on without them" in board.labels


async def test_a_list_linked_after_joining_counts_at_the_next_click(bot, discord):
    aki = discord.person("Aki")
    board = await picks_for(aki)
    assert "Nobody here has a list" in board.content
    await aki.command("link", name="Aki")
    await every_pick(aki, board)
    assert not seen_by("Aki") & set(await every_pick(aki, board))


async def test_going_private_during_a_fetch_gives_nothing_away(bot, discord, mal, clock):
    (aki,) = await linked(discord, "Aki")
    cy = await importing(discord, "Cy", share=True)
    board = await gather(aki, cy)
    clock.advance(minutes=11)
    mal.requests.clear()
    with mal.holding():
        click = await aki.click(board, "Show picks", wait=False)
        await eventually(lambda: mal.requests)
        await cy.command("import", share=False)
    await discord.until(lambda: click.answered_at and board.anime_ids)
    assert cy.mention not in reasons(board)


async def test_with_every_pick_vetoed_undo_is_pointed_to(bot, discord):
    (aki,) = await linked(discord, "Aki")
    board = await picks_for(aki, genres="sports")
    while board.anime_ids:
        await aki.select(board, "Veto", *board.anime_ids)
    assert "No title is left" in board.content
    assert "**Undo**" in board.content
    assert "Vote" not in board.labels


async def test_a_private_list_shows_only_in_its_owners_view(bot, discord):
    (aki,) = await linked(discord, "Aki")
    cy = await importing(discord, "Cy")
    board = await picks_for(aki, cy)
    await every_pick(aki, board)
    hers, his = (await aki.click(board, "For me")).message, (await cy.click(board, "For me")).message
    assert (hers.only_for, his.only_for) == (aki, cy)
    assert hers.anime_ids == his.anime_ids == board.anime_ids
    assert aki.mention not in his.text
    await cy.click(his, "Next")
    assert "Page 2" in his.content
    assert "Page 1" in board.content
    secret = [TITLES[each].title for each in seen_by("Cy") - seen_by("Aki")]
    assert any(title in reasons(his) for title in secret)
    assert not any(title in reasons(board) + reasons(hers) for title in secret)
    assert cy.mention not in reasons(board)


async def test_sequels_do_not_give_away_what_a_private_list_completed(bot, discord):
    cy = await importing(discord, "Cy")
    assert "No title is left" in (await picks_for(cy, sequels="only")).content
    await cy.command("import", share=True)
    assert 25777 in await every_pick(cy, await picks_for(cy, sequels="only"))


async def test_a_member_without_a_list_holds_back_no_sequel(bot, discord):
    (cy,) = await linked(discord, "Cy")
    guest = discord.person("Guest")
    board = await gather(cy, sequels="only")
    await guest.click(board, "Join without a list")
    ready = await every_pick(cy, await show_picks(cy, board))
    await guest.select(board, "I have seen", ready[0])
    assert set(await every_pick(cy, board)) == set(ready[1:]) != set()
    assert "without a list of yours" in await refusal(guest.click(board, "For me"))


async def test_no_picks_until_every_list_is_had_or_left_out(bot, discord, mal, clock):
    aki, bea = await linked(discord, "Aki", "Bea")
    mal.set_private("Bea")
    clock.advance(minutes=11)
    board = await picks_for(aki, bea)
    assert not board.embeds
    assert re.search(f"{bea.mention}: .*private", board.content)
    await show_picks(aki, board, "Go on without them")
    assert seen_by("Bea") & set(await every_pick(aki, board))
    mal.add_list("Bea", sample_lists()["Bea"])
    clock.advance(minutes=11)
    await bea.click(board, "Join")
    assert not seen_by("Bea") & set(await every_pick(aki, board))


async def test_a_slow_fetch_says_so_and_a_click_meanwhile_counts(bot, discord, mal, clock, monkeypatch):
    async def bea_has_joined():
        parties = await bot.app.db.fetch_all("SELECT * FROM parties")
        return any(str(bea.id) in repr(tuple(row)) for row in parties)

    aki, bea = await linked(discord, "Aki", "Bea")
    board = await gather(aki)
    join = board.control("Join")
    monkeypatch.setattr(party_board, "SLOW_SECONDS", 0.1)
    clock.advance(minutes=11)
    with mal.holding():
        await aki.click(board, "Show picks")
        assert "Fetching" in board.content
        await bea.click(board, join, wait=False)
        await eventually(bea_has_joined)
    await discord.until(lambda: board.anime_ids)
    assert bea.mention in board.content
    assert not seen_by("Bea") & set(board.anime_ids)


async def test_twenty_at_once_lose_no_click(bot, discord, mal):
    for n in range(20):
        mal.add_list(f"guest{n}", [(5114, 9, Status.COMPLETED)])
    crowd = await linked(discord, *(f"guest{n}" for n in range(20)))
    host = discord.person("Host")
    board = await gather(host)

    async def all_at_once(clicks):
        discord.delay("PATCH", 0.2)  # an early edit that is slow must not land on top of later ones
        sent = await asyncio.gather(*clicks)
        await discord.until(lambda: all(each.acknowledged_at for each in sent))
        await bot.finish_answers(30)
        assert not any(each.followups for each in sent)

    await all_at_once(person.click(board, "Join", wait=False) for person in crowd)
    assert all(person.mention in board.text for person in crowd)
    await show_picks(host, board)
    shown = board.anime_ids
    await all_at_once(
        person.select(board, "Veto" if n % 2 else "I have seen", shown[n % 5], wait=False)
        for n, person in enumerate(crowd)
    )
    assert "19 more struck off" in board.content
    assert len(board.anime_ids) == 5
    assert not set(shown) & set(await every_pick(host, board))
    assert await bot.app.db.fetch_value("SELECT count(*) FROM marks") == 10

    vote = board.control("Vote")
    sent = await asyncio.gather(*(person.click(board, vote, wait=False) for person in crowd))
    await discord.until(lambda: all(each.followups for each in sent))
    assert sum("poll" in message.body for message in discord.messages()) == 1


@pytest.mark.parametrize("stage", ["lobby", "picks", "failure", "voting", "decided"])
async def test_an_outsider_changes_nothing(bot, discord, mal, clock, stage):
    aki, bea, outsider = await linked(discord, "Aki", "Bea", "Cy")
    await outsider.join_voice(discord.voice)
    await picks_for(aki, bea)
    if stage == "failure":
        mal.set_private("Bea")
        clock.advance(minutes=11)
    board = await (gather if stage == "lobby" else picks_for)(aki, bea)
    if stage in ("picks", "voting", "decided"):
        await bea.select(board, "Veto", board.anime_ids[0])
    if stage == "voting":
        await open_poll(aki, board)
    if stage == "decided":
        await choose(aki, board, board.anime_ids[0])
    await bot.finish_answers(30)
    before = await stored(bot.app), board.body, len(discord.messages())
    for control in board.controls:
        if control.get("disabled") or control.get("label") in ("Join", "Join without a list"):
            continue
        if control["type"] == 2:
            sending = outsider.click(board, control, wait=False)
        else:
            value = control["options"][0]["value"] if "options" in control else bea
            sending = outsider.select(board, control, value, wait=False)
        assert "not in this party" in await refusal(sending), control
    await bot.finish_answers(30)
    assert (await stored(bot.app), board.body, len(discord.messages())) == before


async def test_only_the_host_sets_filters_even_with_a_form_opened_earlier(bot, discord):
    aki, bea = await linked(discord, "Aki", "Bea")
    board = await gather(aki, bea)
    assert "host" in await refusal(bea.click(board, "Filters"))
    form = await aki.click(board, "Filters")
    await aki.click(board, "Leave")
    await aki.click(board, "Join")
    assert "host" in await refusal(aki.submit(form, {"genres": "drama"}))
    assert "Drama" not in board.text


async def test_a_locked_database_or_a_failed_edit_loses_nothing(bot, discord, short_lock_wait):
    aki, bea, cy = await linked(discord, "Aki", "Bea", "Cy")
    board = await gather(aki)
    with locked(bot.app.db.path):
        assert "locked" in await refusal(bea.click(board, "Join"))
    discord.fail("PATCH", 400)
    assert "Discord did not take" in await refusal(bea.click(board, "Join"))
    await cy.click(board, "Join")
    assert "(3 of 25)" in board.text


async def test_from_six_members_up_the_host_can_allow_rewatchers(bot, discord):
    host, *guests = await linked(discord, *sample_lists())
    board = await picks_for(host, *guests)
    seen = seen_by(*sample_lists())
    assert not seen & set(await every_pick(host, board))
    await host.click(board, "Allow a rewatcher or two")
    assert seen & set(await every_pick(host, board))


async def test_going_on_without_someone_never_hits_whoever_took_their_place(bot, discord, mal, clock):
    aki, bea, cy = await linked(discord, "Aki", "Bea", "Cy")
    mal.set_private("Bea")
    clock.advance(minutes=11)
    board = await picks_for(aki, bea, cy)
    go_on = board.control("Go on without them")
    await bea.click(board, "Leave")
    assert "just joined or left" in await refusal(aki.click(board, go_on))
    assert not seen_by("Cy") & set(await every_pick(aki, board))
