"""/compare's picture. A phone shows it about 300 points wide, so it has few words, all large."""

import io
import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from recommender.compare import Comparison

Color = tuple[int, int, int]

_WIDTH, _MARGIN = 900, 36
_PAPER, _INK, _FAINT, _GRID = (30, 31, 34), (242, 243, 245), (170, 175, 184), (58, 60, 66)
# Blue against orange, which colour-blind readers can tell apart too.
_ALIKE, _NEUTRAL, _AT_ODDS = (36, 130, 235), (226, 230, 236), (240, 125, 30)
_FULL_COLOR_AT = 0.7
_MOST_WITH_FIGURES = 9


def percent(affinity: float) -> str:
    return f"{round(affinity * 100)}%"


def draw_tastes(names: Sequence[str], comparison: Comparison) -> bytes:
    """A PNG: for two members their scores against each other, and for more a grid of affinities.

    The names must be `drawable`. A member whose name is empty goes by their number.
    """
    image = _draw_pair(names, comparison) if len(names) == 2 else _draw_grid(names, comparison)
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _draw_pair(names: Sequence[str], comparison: Comparison) -> Image.Image:
    image = Image.new("RGB", (_WIDTH, 1000 if comparison.shared_scores else 250), _PAPER)
    pen = ImageDraw.Draw(image)
    affinity = comparison.pairs[0].affinity or 0
    left, right, middle = 2 * _MARGIN, _WIDTH - 2 * _MARGIN, _WIDTH / 2
    marker = middle + affinity * (right - middle)
    pen.rounded_rectangle((left, 130, right, 154), 12, _GRID)
    pen.rectangle((min(middle, marker), 130, max(middle, marker), 154), _ALIKE if affinity > 0 else _AT_ODDS)
    pen.circle((marker, 142), 22, _INK)
    pen.text((middle, 66), f"{percent(affinity)} affinity", _INK, _font(64), "mm")
    for x, words, anchor in (
        (left, "opposite", "lm"),
        (middle, "unrelated", "mm"),
        (right, "the same", "rm"),
    ):
        pen.text((x, 196), words, _FAINT, _font(34), anchor)
    if comparison.shared_scores:
        named = [name or f"no. {number}" for number, name in enumerate(names, 1)]
        _draw_scores(pen, named, comparison.shared_scores)
    return image


def _draw_scores(
    pen: ImageDraw.ImageDraw, names: Sequence[str], scores: Sequence[tuple[float, float]]
) -> None:
    """A dot's area is the number of titles that got that pair of scores."""
    counts = Counter((round(first), round(second)) for first, second in scores)
    lowest = min(5, *map(min, counts))
    left, right, top, bottom = 130, _WIDTH - 80, 350, 840

    def place(first: float, second: float) -> tuple[float, float]:
        across, up = ((score - lowest) / (10 - lowest) for score in (first, second))
        return left + across * (right - left), bottom - up * (bottom - top)

    for score in range(lowest, 11):
        x, y = place(score, score)
        pen.line((x, top, x, bottom), _GRID, 2)
        pen.line((left, y, right, y), _GRID, 2)
        pen.text((x, bottom + 52), str(score), _FAINT, _font(34), "mm")
        pen.text((left - 45, y), str(score), _FAINT, _font(34), "rm")
    pen.line((*place(lowest, lowest), *place(10, 10)), _FAINT, 3)
    for (first, second), count in counts.items():
        radius = 5 + 23 * math.sqrt(count / max(4, *counts.values()))
        pen.circle(place(first, second), radius, _AT_ODDS if abs(first - second) >= 3 else _ALIKE)
    pen.text((_MARGIN, top - 64), f"Scores by {_fitted(names[1], 38, 600)}", _INK, _font(38), "lm")
    pen.text(
        (_WIDTH - _MARGIN, bottom + 110), f"Scores by {_fitted(names[0], 38, 600)}", _INK, _font(38), "rm"
    )


def _draw_grid(names: Sequence[str], comparison: Comparison) -> Image.Image:
    """Rows are named and numbered; columns have the numbers alone."""
    count = len(names)
    has_figures = count <= _MOST_WITH_FIGURES
    size, left = (36, 310) if has_figures else (26, 240)
    width = (_WIDTH - left - _MARGIN) / count
    height, top = min(90.0, max(width, 34)), 84
    bottom = top + height * count
    image = Image.new("RGB", (_WIDTH, round(bottom) + 100), _PAPER)
    pen = ImageDraw.Draw(image)
    for member, name in enumerate(names):
        label = _fitted(f"{member + 1}  {name}", size, left - _MARGIN - 10)
        pen.text((_MARGIN, top + height * (member + 0.5)), label, _INK, _font(size), "lm")
        if width > 1.3 * size or member % 2 == 0:
            pen.text((left + width * (member + 0.5), top - 30), str(member + 1), _FAINT, _font(size), "mm")
    for pair in comparison.pairs:
        for row, column in ((pair.first, pair.second), (pair.second, pair.first)):
            x, y = left + width * column, top + height * row
            pen.rounded_rectangle((x + 2, y + 2, x + width - 2, y + height - 2), 5, _color(pair.affinity))
            if has_figures and pair.affinity is not None:
                figure = percent(pair.affinity).removesuffix("%" if width < 105 else "")
                font = _font(round(min(40, width * 0.5)))
                pen.text((x + width / 2, y + height / 2), figure, (0, 0, 0), font, "mm")
    for x, affinity, words in (
        (0, -1, "at odds"),
        (205, 0, "unrelated"),
        (440, 1, "alike"),
        (605, None, "can't tell"),
    ):
        pen.rounded_rectangle((_MARGIN + x, bottom + 34, _MARGIN + x + 32, bottom + 66), 5, _color(affinity))
        pen.text((_MARGIN + x + 44, bottom + 50), words, _FAINT, _font(34), "lm")
    return image


def _color(affinity: float | None) -> Color:
    if affinity is None:
        return _GRID
    end, share = _ALIKE if affinity > 0 else _AT_ODDS, min(1, abs(affinity) / _FULL_COLOR_AT)
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(_NEUTRAL, end, strict=True))
    return red, green, blue


def drawable(name: str) -> str:
    """Empty if the name would lose letters: the font that comes with Pillow has none but English ones."""
    spelt = unicodedata.normalize("NFKD", name)
    if any(letter.isalpha() and not letter.isascii() for letter in spelt):
        return ""
    letters = "".join(letter for letter in spelt if " " <= letter <= "~")
    return letters.strip() if any(map(str.isalnum, letters)) else ""


def _fitted(text: str, size: int, width: float) -> str:
    shown = text
    while _font(size).getlength(shown) > width:
        text = text[:-1]
        shown = f"{text}..."
    return shown


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
