"""From a shortlist to a winner and a date."""

from collections.abc import Sequence
from datetime import datetime
from statistics import fmean

from bot.app import App
from bot.party.editing import Role, editing, found_club
from bot.party.picks import picks_of
from data.errors import InputError
from data.parties import Ballot, Candidate, Outcome, Stage
from data.results import Result
from data.store.parties import Evening


def shortlist(result: Result | None, anime_ids: Sequence[int]) -> tuple[Candidate, ...]:
    """Those of the titles that are still among the picks, in the ranking's order."""
    seats = result.seats if result else ()
    with_lists = [place for place, seat in enumerate(seats) if seat.has_list] or range(len(seats))
    candidates = tuple(
        Candidate(pick.anime_id, fmean(pick.predicted[place] for place in with_lists))
        for pick in picks_of(result)
        if pick.anime_id in anime_ids
    )
    if len(candidates) < 2:
        raise InputError("A vote needs two picks; turn to a fuller page, or have the host press Choose.")
    return candidates


def tally(candidates: Sequence[Candidate], votes: Sequence[int]) -> Outcome:
    """A tie goes to the better predicted pick, and failing that to the one ranked first."""
    most = max(votes)
    leaders = [candidate for candidate, count in zip(candidates, votes, strict=True) if count == most]
    winner = max(leaders, key=lambda candidate: round(candidate.predicted, 6))
    return Outcome(winner.anime_id, most, tied=len(leaders) > 1)


async def open_ballot(app: App, party_id: str, ballot: Ballot, result_id: str) -> None:
    """The poll is up already, so this holds whatever was clicked while it was being posted."""
    async with editing(app, party_id) as evening:
        party = evening.party
        party.stage, party.ballot, party.result_id = Stage.VOTING, ballot, result_id


async def close_ballot(app: App, party_id: str, host: int) -> None:
    async with editing(app, party_id, host, Role.HOST, Stage.VOTING) as evening:
        ballot = evening.party.ballot
        assert ballot
        ballot.ends_at = min(ballot.ends_at, app.clock())


async def give_up_counting(app: App, party_id: str) -> None:
    async with editing(app, party_id) as evening:
        if evening.party.ballot:
            evening.party.ballot.countable = False


async def declare(app: App, party_id: str, votes: Sequence[int]) -> None:
    async with editing(app, party_id) as evening:
        if ballot := evening.party.ballot:
            _decide(evening, tally(ballot.shortlist, votes))


async def choose(app: App, party_id: str, host: int, anime_id: int) -> None:
    """The host names the winner."""
    async with editing(app, party_id, host, Role.HOST, Stage.PICKS, Stage.VOTING) as evening:
        _decide(evening, Outcome(anime_id, announced=True))


def _decide(evening: Evening, outcome: Outcome) -> None:
    party = evening.party
    party.stage, party.ballot, party.outcome = Stage.DECIDED, None, outcome
    # A poll that nobody voted in is a party that fizzled out, unless someone still schedules it.
    if outcome.votes != 0:
        _remember(evening, outcome)


def _remember(evening: Evening, outcome: Outcome) -> None:
    found_club(evening)
    evening.club.watched[outcome.anime_id] = list(evening.party.members)


async def note_announced(app: App, party_id: str) -> None:
    async with editing(app, party_id) as evening:
        if evening.party.outcome:
            evening.party.outcome.announced = True


async def reopen(app: App, party_id: str) -> None:
    """Back to the picks, from a vote or a winner."""
    async with editing(app, party_id, None, Role.ANYONE, Stage.VOTING, Stage.DECIDED) as evening:
        party = evening.party
        if party.outcome:
            evening.club.watched.pop(party.outcome.anime_id, None)
        party.stage, party.ballot, party.outcome = Stage.PICKS, None, None


async def set_time(app: App, party_id: str, starts_at: datetime, zone: str, event_id: int | None) -> None:
    async with editing(app, party_id, None, Role.ANYONE, Stage.DECIDED) as evening:
        outcome = evening.party.outcome
        assert outcome
        if outcome.votes == 0 and outcome.starts_at is None:
            _remember(evening, outcome)
        outcome.starts_at, outcome.event_id, evening.party.zone = starts_at, event_id, zone
