"""Picks as a table or as JSON."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from bot.cli.terminal import Cell, Line, note, say, say_json, say_table
from bot.wording import MOST_NAMED, english_name, facts, few_left, listed, reasons
from data.picks import Pick, Ranking
from data.titles import Title

_MOST_REASONS = 3
_WIDTH_FOR_NAMES = 30


def picks_as_json(ranking: Ranking, titles: Mapping[int, Title]) -> dict[str, object]:
    picks = [
        {
            "anime_id": pick.anime_id,
            "title": titles[pick.anime_id].title,
            "url": titles[pick.anime_id].url,
            "predicted": pick.predicted,
            "because": pick.because,
            "planned_by": pick.planned_by,
            "seen_by": pick.seen_by,
        }
        for pick in ranking.picks
        if pick.anime_id in titles
    ]
    return {"picks": picks, "loosen": ranking.loosen}


def say_picks(ranking: Ranking, names: Sequence[str], titles: Mapping[int, Title], *, as_json: bool) -> None:
    picks = [pick for pick in ranking.picks if pick.anime_id in titles]
    if as_json:
        say_json({"members": names, **picks_as_json(ranking, titles)})
    elif picks:
        say(f"Picks for {listed(names)}, with the scores they are predicted to give")
        say()
        header = ["#", *_score_headings(names), "Title"]
        rows: list[list[Cell]] = [
            [str(place), *_scores(pick), _description(pick, names, titles)]
            for place, pick in enumerate(picks, 1)
        ]
        say_table(header, rows, align="<".rjust(len(header), ">"), spaced=True)
    else:
        say(f"Nothing fits {listed(names)}.")
    if advice := few_left(ranking, f"--{ranking.loosen}".replace("_", "-")):
        note(advice)


def _score_headings(names: Sequence[str]) -> list[Cell]:
    if len(names) > MOST_NAMED:
        return ["Average", "Lowest"]
    width = _WIDTH_FOR_NAMES // len(names)
    return [[name[start : start + width] for start in range(0, len(name), width)] for name in names]


def _scores(pick: Pick) -> list[str]:
    scores = pick.predicted
    return [
        f"{score:.1f}" for score in (scores if len(scores) <= MOST_NAMED else (fmean(scores), min(scores)))
    ]


def _description(pick: Pick, names: Sequence[str], titles: Mapping[int, Title]) -> list[Line]:
    def who(members: Sequence[int]) -> str:
        return listed([names[member] for member in members])

    title = titles[pick.anime_id]
    liked = reasons(pick, range(len(names)), titles)[:_MOST_REASONS]
    because = "; ".join(f"{who(fans)} liked {titles[anime_id].title}" for anime_id, fans in liked)
    lines = [
        (title.title, "bold"),
        (english_name(title), "italic"),
        (facts(title), ""),
        (", ".join(title.labels), ""),
        (because and f"Because {because}", "cyan"),
        (who(pick.planned_by) and f"Planned by {who(pick.planned_by)}", "green"),
        (who(pick.seen_by) and f"Already seen by {who(pick.seen_by)}", "yellow"),
        (title.url, "dim"),
    ]
    return [(text, style) for text, style in lines if text]
