"""What the catalogue alone shows."""

import numpy as np
from matplotlib.ticker import EngFormatter

from bot.report.frames import Frames
from bot.report.section import BLUE, ORANGE, Section, new_figure, scatter
from recommender.prior import TooFewScoresError, fit_line


def title_scores(frames: Frames) -> Section:
    scores = frames.titles.score.dropna()
    if scores.empty:
        return Section("No stored title has a score.")
    low, median, high = scores.quantile([0.25, 0.5, 0.75])
    figure, [axes] = new_figure(("Score on MyAnimeList", "Titles"))
    axes.hist(scores, bins=(np.arange(1, 10.3, 0.2) - 0.005).tolist(), color=BLUE, edgecolor="white")
    axes.axvline(median, color=ORANGE, label=f"Median {median:.2f}")
    axes.legend(frameon=False)
    return Section(
        f"Half of the {len(scores):,} scored titles lie between {low:.2f} and {high:.2f}, "
        f"and {(scores >= 8).mean():.1%} reach 8.",
        figure,
    )


def score_against_audience(frames: Frames) -> Section:
    titles = frames.titles[(frames.titles.members > 0) & (frames.titles.score > 0)]
    try:
        line = fit_line(titles.members, titles.score)
        unlogged = fit_line(titles.members, titles.score, logarithmic=False)
    except TooFewScoresError:
        return Section("Fewer than two stored titles have a score and differ in audience.")
    figure, [points, cost] = new_figure(
        ("Members", "Score on MyAnimeList"), ("Step of gradient descent", "Half the mean squared error")
    )
    scatter(points, titles.members, titles.score)
    audiences = np.geomspace(titles.members.min(), titles.members.max())
    points.plot(audiences, line.predict(audiences), color=ORANGE, label="Fitted line")
    points.set_xscale("log")
    points.xaxis.set_major_formatter(EngFormatter(sep=""))
    points.legend(frameon=False)
    cost.plot(line.costs, color=ORANGE)
    return Section(
        f"Across {line.count:,} titles, ten times the audience goes with a score {abs(line.slope):.2f} "
        f"{'higher' if line.slope >= 0 else 'lower'} (correlation {line.correlation:.3f} with its logarithm, "
        f"{unlogged.correlation:.3f} with the plain count), "
        f"and the fit settled in {len(line.costs) - 1} steps.",
        figure,
    )
