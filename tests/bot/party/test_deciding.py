import pytest

from bot.party.deciding import tally
from data.parties import Candidate

SHORTLIST = [Candidate(1, 7.5), Candidate(2, 0.3 + 7.9), Candidate(3, 8.2 + 1e-12), Candidate(4, 9.0)]


@pytest.mark.parametrize(
    ("votes", "winner", "tied"),
    [([2, 1, 1, 1], 1, False), ([2, 2, 0, 1], 2, True), ([0, 1, 1, 0], 2, True), ([0, 0, 0, 0], 4, True)],
)
def test_votes_then_the_prediction_then_the_rank(votes, winner, tied):
    outcome = tally(SHORTLIST, votes)
    assert (outcome.anime_id, outcome.votes, outcome.tied) == (winner, max(votes), tied)
