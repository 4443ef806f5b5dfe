"""A score for titles that few or none have rated, from a line through score against audience."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from data.errors import AniPartyError, InputError

# A title's own score and the line count equally at this audience.
EVEN_WEIGHT_MEMBERS = 500
# For a catalogue with no scores at all: about the mean on MAL.
TYPICAL_SCORE = 6.5


class TooFewScoresError(InputError):
    """No line can be drawn."""


class DescentError(AniPartyError):
    """Gradient descent did not reach the minimum."""


@dataclass(frozen=True, slots=True)
class Line:
    """Score = intercept + slope × x, where x is the audience or, if `logarithmic`, its base-10 logarithm."""

    intercept: float
    slope: float
    logarithmic: bool
    correlation: float  # of x and score
    count: int
    costs: tuple[float, ...]  # half the mean squared error, before the first step and after each

    def predict(self, members: ArrayLike) -> NDArray[np.float64]:
        return np.clip(self.intercept + self.slope * _inputs(members, self.logarithmic), 1, 10)


def fit_line(
    members: ArrayLike,
    scores: ArrayLike,
    *,
    logarithmic: bool = True,
    learning_rate: float = 0.1,
    tolerance: float = 1e-9,
    max_steps: int = 10_000,
) -> Line:
    """Batch gradient descent over the titles that have both numbers (NaN or 0 is "none")."""
    audience, y = np.asarray(members, np.float64), np.asarray(scores, np.float64)
    rated = np.isfinite(audience) & np.isfinite(y) & (audience > 0) & (y > 0)
    x, y = _inputs(audience[rated], logarithmic), y[rated]
    if len(np.unique(x)) < 2:
        raise TooFewScoresError("A line needs two scored titles with different audiences; import more.")
    # Audiences run into millions. Scaled, both weights converge at one pace, for any catalogue.
    design = np.column_stack((np.ones(len(x)), (x - x.mean()) / x.std()))
    weights, costs = np.zeros(2), list[float]()
    for _ in range(max_steps + 1):
        errors = design @ weights - y
        costs.append(float(errors @ errors) / (2 * len(y)))
        if not costs[-1] <= costs[0]:
            raise DescentError(f"Gradient descent diverged; use a learning rate below {learning_rate}.")
        gradient = design.T @ errors / len(y)
        if np.abs(gradient).max() < tolerance:
            slope = float(weights[1] / x.std())
            correlation = float(weights[1] / y.std()) if np.ptp(y) else 0.0
            intercept = float(weights[0] - slope * x.mean())
            return Line(intercept, slope, logarithmic, correlation, len(y), tuple(costs))
        weights -= learning_rate * gradient
    raise DescentError(
        f"Gradient descent did not converge in {max_steps} steps; allow more, or a higher rate."
    )


def prior_scores(members: ArrayLike, scores: ArrayLike, line: Line | None = None) -> NDArray[np.float32]:
    """Every title's score: the line's if it has none, and drawn toward the line the smaller its audience.

    Without a `line`, one is fitted to these titles.
    """
    audience, own = np.asarray(members, np.float64), np.asarray(scores, np.float64)
    is_counted, is_rated = audience > 0, own > 0
    # Sources leave out the audiences of obscure titles, so an unknown one is taken to be small.
    audience = np.where(is_counted, audience, EVEN_WEIGHT_MEMBERS)
    try:
        expected = (line or fit_line(members, scores)).predict(audience)
    except TooFewScoresError:
        expected = np.full(len(own), own[is_rated].mean() if is_rated.any() else TYPICAL_SCORE)
    weight = audience / (audience + EVEN_WEIGHT_MEMBERS)
    return np.where(is_rated, weight * own + (1 - weight) * expected, expected).astype(np.float32)


def _inputs(members: ArrayLike, logarithmic: bool) -> NDArray[np.float64]:
    audience = np.asarray(members, np.float64)
    return np.log10(np.maximum(audience, 1)) if logarithmic else audience
