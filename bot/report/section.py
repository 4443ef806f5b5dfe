"""One part of the report, and the look that its plots share."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

BLUE, ORANGE, GREY = "#2e51a2", "#d9660b", "#c3cad9"


@dataclass(frozen=True, slots=True)
class Section:
    """Without a figure, the sentence says which data is missing."""

    sentence: str
    figure: Figure | None = None
    table: tuple[tuple[str, ...], ...] = ()  # the first row is the header


def new_figure(*labels: tuple[str, str]) -> tuple[Figure, list[Axes]]:
    """A panel for each pair of axis labels, side by side."""
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    panels = list(figure.subplots(1, len(labels), squeeze=False)[0])
    for axes, (x_label, y_label) in zip(panels, labels, strict=True):
        axes.set(xlabel=x_label, ylabel=y_label, axisbelow=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#eceff4")
    return figure, panels


def scatter(axes: Axes, x: ArrayLike, y: ArrayLike) -> None:
    """Fainter and smaller when the points are many, so that their density shows."""
    size, alpha = (5, 0.2) if np.size(x) > 1000 else (16, 0.6)
    axes.scatter(x, y, s=size, alpha=alpha, linewidths=0, color=BLUE)
