"""The controls that lead to a winner, and the screen while the vote is on."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import discord

from bot.app import App
from bot.discord_ui.actions import action
from bot.discord_ui.cards import title_card
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.errors import DISCORD_FAILURES, MarkdownError
from bot.discord_ui.pages import draw_cards
from bot.discord_ui.party import polls
from bot.discord_ui.party.access import bot_lacks, is_visitor, member_lacks, missing
from bot.discord_ui.party.board import changing, draws, turn
from bot.discord_ui.party.for_me import for_me_button
from bot.discord_ui.party.forms import ask_titles, titles_answered
from bot.discord_ui.party.roster import join_and_leave
from bot.discord_ui.screens import Row, Screen, tell
from bot.discord_ui.text import ago
from bot.party import deciding
from bot.party.editing import MovedOnError, Role, check, look
from bot.party.ranking import Scene, current, picks_of
from bot.party.titles import showable
from data.parties import Ballot, Party, Stage
from data.results import mention
from data.titles import Title

_MISSING_PERMISSIONS = 50013


def decision_buttons(party: Party, titles: Sequence[Title]) -> Row:
    """They hold the titles on show, so that a click means those even if the page has turned meanwhile."""
    ids = [title.anime_id for title in titles]
    return [
        start_vote.button("Vote", party.id, *ids, style=discord.ButtonStyle.success, disabled=len(ids) < 2),
        ask_winner.button("Choose", party.id, *ids),
    ]


@draws(Stage.VOTING)
async def draw_voting(app: App, scene: Scene) -> Screen:
    party, result = scene.evening.party, scene.result
    ballot = party.ballot
    assert ballot
    assert party.host
    ids = [candidate.anime_id for candidate in ballot.shortlist]
    if result:
        cards = await draw_cards(
            app, [pick for pick in picks_of(result) if pick.anime_id in ids], result.seats
        )
    else:
        cards = [title_card(title) for title in await showable(app, ids)]
    lines = [f"**The vote is on**, in the poll below. It closes {ago(ballot.ends_at)}."]
    if ballot.countable:
        if ballot.ends_at <= app.clock():
            lines = ["**The vote is over**, and Discord is counting it. The winner follows in a moment."]
        lines.append(
            "-# Only members' votes count, and a tie goes to the better predicted pick. "
            f"{mention(party.host)} can press End vote once everyone has voted."
        )
        finish = end_vote.button("End vote", party.id, style=discord.ButtonStyle.primary)
    else:
        lines.append(
            f"{mention(party.host)} names the winner with Choose: to count a poll, the bot has to be "
            "a member of the server, with **View Channel** and **Read Message History**."
        )
        finish = ask_winner.button("Choose", party.id, *ids, style=discord.ButtonStyle.primary)
    rows = [
        [finish, cancel_vote.button("Cancel vote", party.id), for_me_button(party)],
        join_and_leave(party),
    ]
    return Screen("\n".join(lines), cards, rows)


@action("party-vote")
async def start_vote(interaction: Interaction, party_id: str, *anime_ids: str) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    await look(app, party_id, user_id, Role.MEMBER)
    if bot_lacks(interaction, "send_polls"):
        raise _no_polls_error()
    if lacking := member_lacks(interaction, "send_polls"):
        raise MarkdownError(f"You need {lacking} here, so ask another member, or have the host press Choose.")
    countable = not (
        is_visitor(interaction) or bot_lacks(interaction, "view_channel", "read_message_history")
    )
    async with changing(interaction, party_id, follows_up=True), turn(party_id):
        await _post_poll(interaction, party_id, [int(each) for each in anime_ids], countable=countable)
    to_post = (
        "send_messages_in_threads" if isinstance(interaction.channel, discord.Thread) else "send_messages"
    )
    if countable and (lacking := bot_lacks(interaction, to_post)):
        await tell(
            interaction, f"The bot needs {lacking} to announce the winner, so watch the party's message."
        )


def _no_polls_error() -> MarkdownError:
    needed = missing(discord.Permissions.none(), "send_polls")
    return MarkdownError(f"The bot needs {needed} here for a vote; until then, the host can press Choose.")


async def _post_poll(
    interaction: Interaction, party_id: str, anime_ids: Sequence[int], *, countable: bool
) -> None:
    app = interaction.client.app
    scene = await current(app, party_id)
    party = scene.evening.party
    check(party, interaction.user.id, Role.MEMBER, Stage.PICKS)
    if scene.failure:
        raise MovedOnError("A member's list cannot be had, so settle that on the party's message first.")
    titles = {title.anime_id: title for title in await showable(app, anime_ids)}
    shortlist = deciding.shortlist(scene.result, titles)
    poll = polls.build_poll([titles[candidate.anime_id] for candidate in shortlist], party.vote_hours)
    try:
        message = await interaction.followup.send(poll=poll, wait=True)
    except discord.Forbidden as error:
        raise _no_polls_error() if error.code == _MISSING_PERMISSIONS else error from None
    ballot = Ballot(message.id, shortlist, app.clock() + timedelta(hours=party.vote_hours), countable)
    try:
        await deciding.open_ballot(app, party_id, ballot, party.ranked)
    except BaseException:
        with suppress(*DISCORD_FAILURES):
            await message.delete()  # or people would vote in a poll that is never counted
        raise


@action("party-end")
async def end_vote(interaction: Interaction, party_id: str) -> None:
    bot = interaction.client
    async with changing(interaction, party_id, follows_up=True):
        await deciding.close_ballot(bot.app, party_id, interaction.user.id)
        await polls.settle(bot, party_id, interaction)


@action("party-cancel")
async def cancel_vote(interaction: Interaction, party_id: str) -> None:
    bot = interaction.client
    async with changing(interaction, party_id), turn(party_id):
        party = (await look(bot.app, party_id)).party
        await deciding.reopen(bot.app, party_id, interaction.user.id, Stage.VOTING)
        await _call_off(bot, party)


async def _call_off(bot: Bot, party: Party) -> None:
    """Only once the party has moved on, or a stop in between would have the ended poll counted."""
    with suppress(*DISCORD_FAILURES):
        await polls.end_poll(bot, party)


@action("party-choose")
async def ask_winner(interaction: Interaction, party_id: str, *anime_ids: str) -> None:
    app = interaction.client.app
    await look(app, party_id, interaction.user.id, Role.HOST)
    titles = await showable(app, [int(each) for each in anime_ids])
    await ask_titles(
        interaction,
        "Choose the winner",
        name_winner.custom_id(party_id),
        "We will watch",
        titles,
        several=False,
    )


@action("party-chosen")
async def name_winner(interaction: Interaction, party_id: str) -> None:
    bot, anime_id = interaction.client, titles_answered(interaction)[0]
    async with changing(interaction, party_id), turn(party_id):
        party = (await look(bot.app, party_id)).party
        await deciding.choose(bot.app, party_id, interaction.user.id, anime_id)
        await _call_off(bot, party)


ACTIONS = (start_vote, end_vote, cancel_vote, ask_winner, name_winner)
