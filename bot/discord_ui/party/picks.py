"""The party's picks, with ticks, vetoes and their undoing."""

from collections.abc import Sequence

import discord

from bot.app import App
from bot.discord_ui import pages
from bot.discord_ui.actions import action, chosen
from bot.discord_ui.client import Interaction
from bot.discord_ui.filter_options import MOST_CHOICES
from bot.discord_ui.groups import describe_failures
from bot.discord_ui.party import filters, voting
from bot.discord_ui.party.board import changing, draws, reranking
from bot.discord_ui.party.for_me import for_me_button
from bot.discord_ui.party.forms import ask_titles, title_menu, titles_answered
from bot.discord_ui.party.lobby import back_to_lobby, show_picks
from bot.discord_ui.party.roster import join_and_leave
from bot.discord_ui.screens import Row, Screen
from bot.discord_ui.text import escape, length
from bot.party import picks
from bot.party.ranking import Scene, picks_of
from bot.party.titles import showable
from bot.usecases.members import ListsUnavailableError
from data.parties import Party, Stage
from data.results import Result, mention
from data.titles import Title

_HEADING_LENGTH = 1950


@draws(Stage.PICKS)
async def draw_picks(app: App, scene: Scene) -> Screen:
    party, result = scene.evening.party, scene.result
    if result is None:
        return _waiting(party, scene.failure)
    every = picks_of(result)
    on_page = pages.picks_on(every, party.page)
    titles = await showable(app, [pick.anime_id for pick in on_page])
    heading = await _heading(app, party, result)
    rows: list[Row] = [
        pages.page_buttons(turn_page, party.id, party.page, pages.page_count(every)),
        _decision_buttons(party, titles),
        [title_menu(tick.custom_id(party.id), titles, "I have seen…", several=True)] if titles else [],
        [title_menu(veto.custom_id(party.id), titles, "Veto…", several=True)] if titles else [],
        [
            *join_and_leave(party),
            filters.filter_buttons(party)[0],
            back_to_lobby.button("Lobby", party.id),
            *pages.rewatch_button(filters.allow_rewatchers, party.id, len(party.members), party.filters),
        ],
    ]
    return Screen(heading, await pages.draw_cards(app, on_page, result.seats), rows)


async def _heading(app: App, party: Party, result: Result) -> str:
    assert result.ranking
    notes = pages.notes(result.seats, result.ranking, party.filters, catalog_loading=result.catalog_loading)
    if party.filters.sequels != "hide" and any(seat.private for seat in result.seats):
        notes.append("Sequels of what the club watched are still offered.")
    if not any(seat.has_list for seat in result.seats):
        notes.append("Nobody here has a list, so these are general favorites. **Join** adds yours.")
    every = picks_of(result)
    if every:
        notes.append("Strike picks off with the menus below, then **Vote** for a poll on this page.")
    elif party.marks:
        notes.append("**Undo** brings back what was vetoed or ticked.")
    page = f"Page {party.page + 1} of {pages.page_count(every)}" if every else ""
    if small_print := " · ".join(filter(None, [page, pages.describe_filters(party.filters)])):
        notes.append(f"-# {small_print}")
    if party.marks and (latest := await showable(app, [party.marks[-1].anime_id])):
        mark = party.marks[-1]
        verb = "vetoed" if mark.is_veto else "has seen"
        did = f"{mention(mark.user_id)} {verb} {escape(latest[0].title, 60)}"
        notes.append(f"-# {did}" + (f" · {len(party.marks) - 1} more struck off" if party.marks[1:] else ""))
    rest = "".join(f"\n{note}" for note in notes)
    return f"**Watch party** for {pages.roster(result.seats, _HEADING_LENGTH - length(rest))}{rest}"


def _decision_buttons(party: Party, titles: Sequence[Title]) -> Row:
    buttons = [*voting.decision_buttons(party, titles), for_me_button(party)] if titles else []
    return [*buttons, undo.button("Undo", party.id)]


def _waiting(party: Party, failure: ListsUnavailableError | None) -> Screen:
    buttons = [show_picks.button("Try again", party.id, style=discord.ButtonStyle.primary)]
    if failure:
        failed = sum(1 << each.position for each in failure.failures)
        buttons.append(go_on.button("Go on without them", party.id, failed, picks.roster_key(party)))
    text = describe_failures(failure) if failure else "Fetching everyone's lists…"
    rows: list[Row] = [buttons, [*join_and_leave(party), back_to_lobby.button("Lobby", party.id)]]
    return Screen(f"**Watch party**\n{text}", rows=rows)


@action("party-without")
async def go_on(interaction: Interaction, party_id: str, failed: str, roster_key: str) -> None:
    """`failed` has a bit for each member to go on without."""
    async with reranking(interaction, party_id):
        await picks.go_on_without(
            interaction.client.app, party_id, interaction.user.id, int(failed), roster_key
        )


@action("party-page")
async def turn_page(interaction: Interaction, party_id: str, page: str, _role: str) -> None:
    async with changing(interaction, party_id):
        await picks.turn_to(interaction.client.app, party_id, interaction.user.id, int(page))


@action("party-seen")
async def tick(interaction: Interaction, party_id: str) -> None:
    await _mark(interaction, party_id, is_veto=False)


@action("party-veto")
async def veto(interaction: Interaction, party_id: str) -> None:
    await _mark(interaction, party_id, is_veto=True)


async def _mark(interaction: Interaction, party_id: str, *, is_veto: bool) -> None:
    anime_ids = [int(value) for value in chosen(interaction)]
    async with reranking(interaction, party_id):
        await picks.mark(interaction.client.app, party_id, interaction.user.id, anime_ids, is_veto=is_veto)


@action("party-undo")
async def undo(interaction: Interaction, party_id: str) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    here, earlier = await picks.undoable(app, party_id, user_id)
    if len(here) != 1 and (titles := await showable(app, [*here, *earlier][:MOST_CHOICES])):
        await ask_titles(
            interaction,
            "Undo vetoes and ticks",
            undo_chosen.custom_id(party_id),
            "Bring back",
            titles,
            several=True,
        )
        return
    async with reranking(interaction, party_id):
        await picks.undo(app, party_id, user_id, here)


@action("party-undone")
async def undo_chosen(interaction: Interaction, party_id: str) -> None:
    anime_ids = titles_answered(interaction)
    async with reranking(interaction, party_id):
        await picks.undo(interaction.client.app, party_id, interaction.user.id, anime_ids)


ACTIONS = (go_on, turn_page, tick, veto, undo, undo_chosen)
