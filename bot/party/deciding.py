"""From a shortlist to a winner and a date."""

from collections.abc import Collection, Sequence
from datetime import datetime
from statistics import fmean

from bot.app import App
from bot.party.editing import MovedOnError, Role, editing, found_club
from bot.party.ranking import picks_of
from data.parties import Ballot, Candidate, Outcome, Ranked, Stage
from data.results import Result
from data.store.parties import Evening


def shortlist(result: Result | None, anime_ids: Collection[int]) -> tuple[Candidate, ...]:
    """Those of the titles that are still among the picks, in the ranking's order."""
    seats = result.seats if result else ()
    with_lists = [place for place, seat in enumerate(seats) if seat.has_list] or range(len(seats))
    candidates = tuple(
        Candidate(pick.anime_id, fmean(pick.predicted[place] for place in with_lists))
        for pick in picks_of(result)
        if pick.anime_id in anime_ids
    )
    if len(candidates) < 2:
        raise MovedOnError("The picks have changed, so look at them again and then press Vote.")
    return candidates


def tally(candidates: Sequence[Candidate], votes: Sequence[int]) -> Outcome:
    """A tie goes to the better predicted pick, and failing that to the one ranked first."""
    most = max(votes)
    leaders = [candidate for candidate, count in zip(candidates, votes, strict=True) if count == most]
    winner = max(leaders, key=lambda candidate: round(candidate.predicted, 6))
    return Outcome(winner.anime_id, most, tied=len(leaders) > 1)


async def open_ballot(app: App, party_id: str, ballot: Ballot, ranked: Ranked | None) -> None:
    """The poll is up already, so this holds whatever was clicked while it was being posted."""
    async with editing(app, party_id) as evening:
        party = evening.party
        if party.members:
            party.stage, party.ballot, party.ranked = Stage.VOTING, ballot, ranked


async def close_ballot(app: App, party_id: str, host: int) -> None:
    async with editing(app, party_id, host, Role.HOST, Stage.VOTING) as evening:
        ballot = evening.party.ballot
        assert ballot
        ballot.ends_at = min(ballot.ends_at, app.clock())


async def give_up_counting(app: App, party_id: str) -> None:
    async with editing(app, party_id) as evening:
        if evening.party.ballot:
            evening.party.ballot.countable = False
            evening.party.redraws_owed += 1


async def drop_ballot(app: App, party_id: str) -> None:
    """Its poll was deleted."""
    async with editing(app, party_id) as evening:
        if evening.party.ballot:
            evening.party.stage, evening.party.ballot = Stage.PICKS, None
            evening.party.redraws_owed += 1


async def declare(app: App, party_id: str, votes: Sequence[int]) -> None:
    async with editing(app, party_id) as evening:
        if ballot := evening.party.ballot:
            _decide(evening, tally(ballot.shortlist, votes))
            evening.party.redraws_owed += 1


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
    party, club = evening.party, evening.club
    if len(party.members) == 1 < len(club.members) and not party.keeps_club:
        return  # someone trying the bot out alone must not cost the channel its club
    found_club(evening)
    present = club.watched.get(outcome.anime_id, []) + party.members
    club.watched[outcome.anime_id] = list(dict.fromkeys(present))


async def note_announced(app: App, party_id: str) -> None:
    async with editing(app, party_id) as evening:
        if evening.party.outcome:
            evening.party.outcome.announced = True


def has_begun(app: App, outcome: Outcome) -> bool:
    return outcome.starts_at is not None and outcome.starts_at <= app.clock()


async def reopen(app: App, party_id: str, host: int, stage: Stage) -> None:
    """Back to the picks. A winner whose time has come was watched, and stays so."""
    async with editing(app, party_id, host, Role.HOST, stage) as evening:
        party = evening.party
        if party.outcome and not has_begun(app, party.outcome):
            _unwatch(evening, party.outcome.anime_id)
        party.stage, party.ballot, party.outcome = Stage.PICKS, None, None


def _unwatch(evening: Evening, anime_id: int) -> None:
    """Another party in the channel may have had the same winner."""
    watched = evening.club.watched
    if others := [each for each in watched.pop(anime_id, ()) if each not in evening.party.members]:
        watched[anime_id] = others


async def set_time(app: App, party_id: str, starts_at: datetime, zone: str, event_id: int | None) -> None:
    async with editing(app, party_id, None, Role.ANYONE, Stage.DECIDED) as evening:
        outcome = evening.party.outcome
        assert outcome
        if outcome.votes == 0 and outcome.starts_at is None:
            _remember(evening, outcome)
        outcome.starts_at, outcome.event_id, evening.party.zone = starts_at, event_id, zone
