import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from unittest.mock import AsyncMock

import pytest

from bot.discord_ui.party import polls
from bot.discord_ui.party.tending import tend
from bot.discord_ui.text import escape
from bot.party import deciding
from data.store.errors import StorageError
from data.store.parties import PartyStore
from data.store.results import ResultStore
from tests.bot.discord_ui.party.steps import (
    TITLES,
    choose,
    end_vote,
    every_pick,
    linked,
    open_poll,
    picks_for,
    refusal,
    schedule,
)
from tests.support.waiting import eventually

FRIDAY = datetime(2027, 1, 15, 19, tzinfo=UTC)


def named(anime_id):
    return f"**{escape(TITLES[anime_id].title)}**"


def announcements(discord):
    return [message for message in discord.messages() if "The winner is" in message.content]


@pytest.fixture
async def night(bot, discord):
    aki, bea = await linked(discord, "Aki", "Bea")
    return aki, bea, await picks_for(aki, bea)


async def test_the_members_favourite_wins_whatever_outsiders_vote(night, discord):
    aki, bea, board = night
    await aki.click(board, "Next")
    shortlist = board.anime_ids
    poll = await open_poll(bea, board)
    assert board.anime_ids == shortlist
    assert [answer[:20] for answer in poll.answers] == [TITLES[each].title[:20] for each in shortlist]
    aki.vote(poll, 1, 4)
    bea.vote(poll, 4)
    for n in range(3):
        discord.person(f"Passer-by {n}").vote(poll, 2)
    assert "host" in await refusal(bea.click(board, "End vote"))
    assert f"{named(shortlist[3])}, with 2 votes" in (await end_vote(aki, board)).content
    assert board.anime_ids == [shortlist[3]]
    assert not discord.pings


async def test_a_tie_goes_to_the_better_predicted_pick(night, bot):
    aki, bea, board = night
    result = await ResultStore(bot.app.db).load(await bot.app.db.fetch_value("SELECT id FROM results"))
    by_score = sorted(range(5), key=lambda n: (round(sum(result.ranking.picks[n].predicted), 3), -n))
    shortlist = board.anime_ids
    poll = await open_poll(aki, board)
    aki.vote(poll, by_score[0] + 1)
    bea.vote(poll, by_score[-1] + 1)
    assert f"{named(shortlist[by_score[-1]])}, the better predicted" in (await end_vote(aki, board)).content


async def test_a_poll_that_ends_while_the_bot_is_down_is_announced_once(start_bot, discord, clock):
    async with start_bot():
        (aki,) = await linked(discord, "Aki")
        board = await picks_for(aki, vote_hours=2)
        winner = board.anime_ids[2]
        aki.vote(await open_poll(aki, board), 3)
    clock.advance(hours=2)
    async with start_bot() as bot:
        await discord.until(lambda: "🏆" in board.content)
        await tend(bot)
        (announcement,) = announcements(discord)
        assert named(winner) in announcement.content
        await schedule(aki, announcement)
        assert f"<t:{FRIDAY.timestamp():.0f}:F>" in board.content
        assert "The winner is" in announcement.content


async def test_a_failed_count_or_announcement_is_tried_again(night, bot, discord, clock):
    aki, _, board = night
    aki.vote(await open_poll(aki, board), 1)
    await tend(bot)
    assert "The vote is on" in board.content
    clock.advance(hours=24)
    for request in ("GET .*/answers/", "POST /channels/.*/messages"):
        discord.fail(request, 503)
        await tend(bot)
        assert not announcements(discord)
    await tend(bot)
    assert len(announcements(discord)) == 1
    assert "🏆" in board.content


async def test_a_cancelled_or_deleted_poll_leads_back_to_the_picks(night, bot, clock):
    aki, bea, board = night
    veto, first = board.control("Veto"), board.anime_ids[0]
    poll = await open_poll(aki, board)
    assert "The vote is on" in await refusal(bea.select(board, veto, first))
    await aki.click(board, "Cancel vote")
    assert poll.poll_expiry <= clock()
    (await open_poll(aki, board)).deleted = True
    await tend(bot)
    assert "Vote" in board.labels
    assert board.anime_ids[0] == first


async def test_a_winner_with_no_votes_counts_as_watched_only_once_scheduled(night):
    aki, _, board = night
    await open_poll(aki, board)
    assert "no member voted" in (await end_vote(aki, board)).content
    (winner,) = board.anime_ids
    assert winner in await every_pick(aki, await picks_for(aki))
    await schedule(aki, board)
    assert winner not in await every_pick(aki, await picks_for(aki))


async def test_without_send_polls_the_host_chooses(night, discord):
    aki, _, board = night
    await discord.set_bot_permissions(send_polls=False)
    assert "Send Polls" in await refusal(aki.click(board, "Vote"))
    await choose(aki, board, winner := board.anime_ids[1])
    assert f"{named(winner)}, chosen by the host" in board.content


@pytest.mark.parametrize("revoked", ["before", "after"])
async def test_a_poll_that_cannot_be_read_is_settled_by_the_host(night, bot, discord, revoked):
    aki, _, board = night
    if revoked == "after":
        await open_poll(aki, board)
    await discord.set_bot_permissions(read_message_history=False)
    if revoked == "before":
        await open_poll(aki, board)
    await tend(bot)
    assert "Read Message History" in board.content
    await choose(aki, board, board.anime_ids[0])
    assert "🏆" in board.content


async def test_without_send_messages_the_board_shows_the_winner(night, bot, discord, clock):
    aki, _, board = night
    await discord.set_bot_permissions(send_messages=False)
    assert "Send Messages" in await refusal(aki.click(board, "Vote"))
    clock.advance(hours=24)
    await tend(bot)
    assert "🏆" in board.content


async def test_an_event_is_made_moved_and_called_off(night, discord):
    aki, bea, board = night
    await choose(aki, board, winner := board.anime_ids[0])
    assert "8am or 8pm" in await schedule(bea, board, "fri 8")
    assert not discord.events
    assert "Friday 15 January, 20:00 in Europe/Berlin" in await schedule(bea, board)
    (event,) = discord.events.values()
    assert datetime.fromisoformat(event["scheduled_start_time"]) == FRIDAY
    assert (event["name"], event["entity_metadata"]) == (
        f"Watch party: {TITLES[winner].title}",
        {"location": "#anime-night"},
    )
    await schedule(aki, board, "sat 7pm", zone=None, button="Reschedule")
    assert list(discord.events) == [event["id"]]
    assert discord.events[event["id"]]["scheduled_start_time"].startswith("2027-01-16T")
    discord.events.clear()
    await schedule(aki, board, button="Reschedule")
    assert len(discord.events) == 1
    await aki.click(board, "Pick again")
    assert not discord.events
    assert board.anime_ids[0] == winner


@pytest.mark.parametrize("may_connect", [True, False])
async def test_the_event_is_in_the_voice_channel_if_the_bot_may_connect(night, discord, may_connect):
    aki, _, board = night
    await aki.join_voice(discord.voice)
    await discord.set_bot_permissions(discord.voice, connect=may_connect)
    await choose(aki, board, board.anime_ids[0])
    answer = await schedule(aki, board)
    await schedule(aki, board, "sat 7pm", button="Reschedule")
    (event,) = discord.events.values()
    assert (str(event.get("channel_id")) == str(discord.voice.id)) is may_connect
    assert ("**Connect**" in answer) is not may_connect


@pytest.mark.parametrize("who", ["the bot needs", "you need"])
async def test_without_create_events_the_time_is_still_set(night, discord, who):
    aki, _, board = night
    (aki.permissions if who == "you need" else discord.channel.bot_permissions).update(create_events=False)
    await choose(aki, board, board.anime_ids[0])
    assert f"{who} **Create Events**" in await schedule(aki, board)
    assert f"<t:{FRIDAY.timestamp():.0f}:F>" in board.content
    assert not discord.events


@pytest.mark.parametrize("place", ["dm", "group_dm", "foreign_channel"])
async def test_a_party_outside_the_bots_servers(bot, discord, place):
    (aki,) = await linked(discord, "Aki", channel=getattr(discord, place)())
    board = await picks_for(aki)
    await aki.select(board, "Veto", board.anime_ids[0])
    aki.vote(await open_poll(aki, board), 1)
    await (end_vote(aki, board) if place == "dm" else choose(aki, board, board.anime_ids[0]))
    assert "no server event" in await schedule(aki, board)
    assert "📅" in board.content


async def test_a_discord_that_tells_only_what_it_must(start_bot, discord):
    discord.minimal = True
    async with start_bot():
        aki, bea = await linked(discord, "Aki", "Bea")
        board = await picks_for(aki, bea)
        winner = board.anime_ids[1]
        bea.vote(await open_poll(aki, board), 2)
        discord.fail("GET .*/answers/", 404)
        await end_vote(aki, board)
        await schedule(bea, board)
        assert [event["name"] for event in discord.events.values()] == [
            f"Watch party: {TITLES[winner].title}"
        ]


async def test_only_a_deleted_poll_calls_the_vote_off(night, bot, discord):
    aki, _, board = night
    await open_poll(aki, board)
    discord.fail("GET /channels/.*/messages/", 404)
    await tend(bot)
    assert "names the winner with Choose" in board.content


async def test_a_permission_that_only_trying_reveals_is_named(night, discord):
    aki, _, board = night
    discord.minimal = True
    await discord.set_bot_permissions(send_polls=False)
    assert "The bot needs **Send Polls" in await refusal(aki.click(board, "Vote"))


async def test_the_bot_posts_no_poll_for_someone_who_may_not(night):
    aki, _, board = night
    aki.permissions.update(send_polls=False)
    assert "You need **Send Polls" in await refusal(aki.click(board, "Vote"))


async def test_a_winner_reaches_the_message_though_its_first_edit_failed(night, bot, discord, clock):
    aki, _, board = night
    await open_poll(aki, board)
    clock.advance(hours=24)
    discord.fail("PATCH /channels", 503)
    await tend(bot)
    assert "The vote is on" in board.content
    await tend(bot)
    assert "🏆" in board.content
    assert len(announcements(discord)) == 1
    assert await PartyStore(bot.app.db).to_tend() == []


async def test_a_poll_that_could_not_be_noted_is_taken_down(night, discord, monkeypatch):
    aki, _, board = night
    monkeypatch.setattr(deciding, "open_ballot", AsyncMock(side_effect=StorageError("The disk is full.")))
    assert "disk is full" in await refusal(aki.click(board, "Vote"))
    assert not any("poll" in message.body for message in discord.messages())


async def test_a_cancelled_poll_is_never_counted(start_bot, discord):
    async with start_bot():
        (aki,) = await linked(discord, "Aki")
        board = await picks_for(aki)
        poll = await open_poll(aki, board)
        discord.delay("POST .*/expire", 5)
        await aki.click(board, "Cancel vote", wait=False)
        await eventually(lambda: any(request.path.endswith("/expire") for request in discord.requests))
    discord.close_poll(poll)
    async with start_bot() as bot:
        await tend(bot)
    assert not announcements(discord)


async def test_scheduling_twice_at_once_makes_one_event(night, discord):
    aki, bea, board = night
    await choose(aki, board, board.anime_ids[0])
    await asyncio.gather(schedule(aki, board), schedule(bea, board))
    assert len(discord.events) == 1


async def test_an_event_whose_id_was_never_noted_is_found_again(night, bot, discord):
    aki, _, board = night
    await choose(aki, board, board.anime_ids[0])
    await schedule(aki, board)
    await bot.app.db.execute("UPDATE parties SET body = json_set(body, '$.outcome.event_id', NULL)")
    await schedule(aki, board, "sat 7pm", button="Reschedule")
    (event,) = discord.events.values()
    assert event["scheduled_start_time"].startswith("2027-01-16T")


async def test_an_event_that_cannot_be_called_off_is_mentioned(night, discord):
    aki, _, board = night
    await choose(aki, board, board.anime_ids[0])
    await schedule(aki, board)
    discord.fail("DELETE", 403, code=50013)
    assert "Create Events" in await refusal(aki.click(board, "Pick again"))
    assert "Vote" in board.labels


def test_poll_answers_that_begin_alike_stay_distinct():
    twins = [replace(TITLES[1], title=f"{'Long name ' * 9}{end}") for end in ("One", "Two")]
    answers = [answer.text for answer in polls.build_poll(twins, 1).answers]
    assert len(set(answers)) == 2
    assert max(map(len, answers)) <= 55
