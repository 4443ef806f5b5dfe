"""What the stored training lists show."""

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bot.report.frames import Frames
from bot.report.section import BLUE, GREY, ORANGE, Section, new_figure, scatter
from data.lists import Status
from data.store.crawl import ENOUGH_LISTS

SCORES_TO_JUDGE_A_PERSON = 10
SCORES_TO_JUDGE_A_TITLE = 10
SCALES = {"1–10": 0, "4–10": 4, "7–10": 7}  # by the lowest score given
LENGTHS = {"1": 1, "2–9": 2, "10–13": 10, "14–26": 14, "27–52": 27, "53–100": 53, "over 100": 101}
THIN_TITLES_NAMED = 10


def use_of_the_scale(frames: Frames) -> Section:
    people = frames.entries.groupby("person").score.agg(["min", "count"])
    lowest = people["min"][people["count"] >= SCORES_TO_JUDGE_A_PERSON]
    if lowest.empty:
        return Section(f"No stored list has {SCORES_TO_JUDGE_A_PERSON} scores.")
    shares = _bands(lowest, SCALES).value_counts(normalize=True, sort=False)
    given = frames.entries.score.round().value_counts(normalize=True).reindex(range(1, 11), fill_value=0)
    figure, panels = new_figure(("Part of the scale used", "People"), ("Score given", "Scores"))
    for axes, heights in zip(panels, (shares, given), strict=True):
        bars = axes.bar(heights.index.astype(str), heights, color=BLUE)
        axes.bar_label(bars, fmt="{:.0%}", fontsize=8)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    whole, upper, top = shares
    return Section(
        f"Of {len(lowest):,} people with {SCORES_TO_JUDGE_A_PERSON} scores or more, {whole:.0%} use the "
        f"whole scale, {upper:.0%} use 4 to 10, and {top:.0%} use only 7 to 10.",
        figure,
    )


def drops_against_length(frames: Frames) -> Section:
    entries = frames.entries
    # Some sources give completed titles only, which would read as people who never drop anything.
    is_whole = entries.person.isin(entries.person[entries.status != Status.COMPLETED].unique())
    started = entries[is_whole & (entries.status != Status.PLAN_TO_WATCH)]
    lengths = _bands(started.anime_id.map(frames.titles.episodes), LENGTHS)
    rates = (started.status == Status.DROPPED).groupby(lengths, observed=True).mean()
    if not rates.any():
        return Section("No stored list records a dropped title of known length.")
    figure, [axes] = new_figure(("Episodes", "Dropped, of those started"))
    axes.bar_label(axes.bar(rates.index.astype(str), rates, color=BLUE), fmt="{:.1%}", fontsize=8)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return Section(
        f"By number of episodes, the drop rate is lowest for {rates.idxmin()} ({rates.min():.1%} of starts) "
        f"and highest for {rates.idxmax()} ({rates.max():.1%}).",
        figure,
    )


def lists_against_the_site(frames: Frames) -> Section:
    titles = frames.titles.join(frames.entries.groupby("anime_id").score.agg(["mean", "count"]))
    titles = titles[(titles["count"] >= SCORES_TO_JUDGE_A_TITLE) & titles.score.notna()]
    if min(titles.score.nunique(), titles["mean"].nunique()) < 2:
        return Section(f"Too few scored titles have {SCORES_TO_JUDGE_A_TITLE} scores in the stored lists.")
    figure, [axes] = new_figure(("Score on MyAnimeList", "Mean in the stored lists"))
    scatter(axes, titles.score, titles["mean"])
    ends = [titles.score.min(), titles.score.max()]
    axes.plot(ends, ends, color=ORANGE, label="Equal scores")
    axes.legend(frameon=False)
    gap = (titles["mean"] - titles.score).mean()
    return Section(
        f"On the {len(titles):,} titles that they score {SCORES_TO_JUDGE_A_TITLE} times or more, "
        f"the lists average {abs(gap):.2f} {'above' if gap >= 0 else 'below'} the site, "
        f"with a correlation of {titles.score.corr(titles['mean']):.2f}.",
        figure,
    )


def thin_titles(frames: Frames) -> Section:
    titles = frames.titles[~frames.titles.is_adult]
    good = titles[titles.score > titles.score.mean()]
    if good.empty or not frames.list_count:
        return Section("This needs scored titles and stored lists.")
    good = good.assign(lists=frames.entries.anime_id.value_counts().reindex(good.index, fill_value=0))
    is_thin = good.lists < ENOUGH_LISTS
    labels = [f"On fewer than {ENOUGH_LISTS} lists", "On enough"]
    if good.year.notna().any():
        figure, [axes] = new_figure(("First aired", "Titles scored above average"))
        years = [good.year[is_thin].dropna(), good.year[~is_thin].dropna()]
        bins = np.arange(good.year.min() - 0.5, good.year.max() + 1).tolist()
        axes.hist(years, bins, stacked=True, color=[ORANGE, GREY], label=labels)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(frameon=False)
    else:
        figure, [axes] = new_figure(("", "Titles scored above average"))
        axes.bar(labels, [is_thin.sum(), (~is_thin).sum()], color=[ORANGE, GREY])
    best_known = good[is_thin].sort_values(["members", "score"], ascending=False).head(THIN_TITLES_NAMED)
    rows = [(str(row.title), f"{row.score:.2f}", f"{row.lists}") for row in best_known.itertuples()]
    return Section(
        f"Of {len(good):,} titles scored above average, {is_thin.sum():,} ({is_thin.mean():.0%}) "
        f"are on fewer than {ENOUGH_LISTS} stored lists, too few to learn who likes them.",
        figure,
        (("The best known of them", "Score", "Lists"), *rows) if rows else (),
    )


def _bands(values: "pd.Series[float]", starts: dict[str, int]) -> "pd.Series[str]":
    return pd.cut(values, [*starts.values(), np.inf], right=False, labels=list(starts))
