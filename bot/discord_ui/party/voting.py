"""The controls that lead to a winner, and the screen while the vote is on."""

from collections.abc import Sequence
from datetime import timedelta

import discord

from bot.app import App
from bot.discord_ui.actions import action
from bot.discord_ui.cards import title_card
from bot.discord_ui.client import Interaction
from bot.discord_ui.errors import MarkdownError
from bot.discord_ui.pages import draw_cards
from bot.discord_ui.party import polls
from bot.discord_ui.party.access import bot_lacks, is_visitor
from bot.discord_ui.party.board import Scene, changing, draws, turn
from bot.discord_ui.party.for_me import for_me_button
from bot.discord_ui.party.forms import answers, ask, title_menu
from bot.discord_ui.party.roster import join_and_leave
from bot.discord_ui.screens import Row, Screen, tell
from bot.discord_ui.text import ago
from bot.party import deciding
from bot.party.editing import Role, check, look
from bot.party.picks import current, picks_of
from data.parties import Ballot, Party, Stage
from data.results import mention
from data.titles import Title


async def showable(app: App, anime_ids: Sequence[int]) -> list[Title]:
    """In that order, without any that has turned out to be adult."""
    titles = await app.catalog.titles(anime_ids)
    return [titles[each] for each in anime_ids if each in titles and not titles[each].is_adult]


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
        lines.append("-# Only members' votes count. A tie goes to the better predicted pick.")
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
    if lacking := bot_lacks(interaction, "send_polls"):
        raise MarkdownError(
            f"The bot needs {lacking} here for a vote; until it has that, the host can press Choose."
        )
    async with changing(interaction, party_id, follows_up=True), turn(party_id):
        evening, result = await current(app, party_id)
        party = evening.party
        check(party, user_id, Role.MEMBER, Stage.PICKS)
        titles = await showable(app, [int(each) for each in anime_ids])
        shortlist = deciding.shortlist(result, [title.anime_id for title in titles])
        titles = await showable(app, [candidate.anime_id for candidate in shortlist])
        message = await interaction.followup.send(poll=polls.build_poll(titles, party.vote_hours), wait=True)
        ends_at = app.clock() + timedelta(hours=party.vote_hours)
        countable = not (
            is_visitor(interaction) or bot_lacks(interaction, "view_channel", "read_message_history")
        )
        assert result
        await deciding.open_ballot(
            app, party_id, Ballot(message.id, shortlist, ends_at, countable), result.id
        )
    to_post = (
        "send_messages_in_threads" if isinstance(interaction.channel, discord.Thread) else "send_messages"
    )
    if countable and (lacking := bot_lacks(interaction, to_post)):
        await tell(
            interaction, f"The bot needs {lacking} to announce the winner, so watch the party's message."
        )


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
        party = (await look(bot.app, party_id, interaction.user.id, Role.HOST, Stage.VOTING)).party
        await polls.end_poll(bot, party)
        await deciding.reopen(bot.app, party_id)


@action("party-choose")
async def ask_winner(interaction: Interaction, party_id: str, *anime_ids: str) -> None:
    app = interaction.client.app
    await look(app, party_id, interaction.user.id, Role.HOST)
    menu = title_menu(
        "id", await showable(app, [int(each) for each in anime_ids]), "Choose a title", several=False
    )
    field = discord.ui.Label[discord.ui.Modal](text="We will watch", component=menu)
    await ask(interaction, "Choose the winner", name_winner.custom_id(party_id), [field])


@action("party-chosen")
async def name_winner(interaction: Interaction, party_id: str) -> None:
    bot, anime_id = interaction.client, int(answers(interaction)["id"])
    async with changing(interaction, party_id), turn(party_id):
        party = (await look(bot.app, party_id, interaction.user.id, Role.HOST)).party
        await polls.end_poll(bot, party)
        await deciding.choose(bot.app, party_id, interaction.user.id, anime_id)


ACTIONS = (start_vote, end_vote, cancel_vote, ask_winner, name_winner)
