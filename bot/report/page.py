"""Lays the sections out as HTML, with the pictures inside it."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import date
from html import escape
from io import BytesIO

from bot.report import catalog_plots, list_plots
from bot.report.frames import Frames
from bot.report.section import Section
from data.lists import TrainingList
from data.titles import Title

SECTIONS = {
    "Title scores": catalog_plots.title_scores,
    "How people use the scale": list_plots.use_of_the_scale,
    "Score against audience": catalog_plots.score_against_audience,
    "Drop rate against length": list_plots.drops_against_length,
    "The lists' scores against the site's": list_plots.lists_against_the_site,
    "Titles with too few lists": list_plots.thin_titles,
}
HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>AniParty data report</title>
<style>
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif }
h2 { margin: 2.5rem 0 0; font-size: 1.2rem }
img, table { width: 100% }
table { border-collapse: collapse }
th, td { padding: .3rem .5rem; border-bottom: 1px solid #e1e5ee; text-align: right }
tr > :first-child { text-align: left; overflow-wrap: anywhere }
</style>
<h1>AniParty data report</h1>"""


def draw_report(titles: Sequence[Title], lists: Sequence[TrainingList], today: date) -> str:
    frames = Frames.of(titles, lists)
    summary = (
        f"<p>Stored on {today}: {len(titles):,} titles, and {len(lists):,} training lists "
        f"with {len(frames.entries):,} entries.</p>"
    )
    sections = (_section_html(heading, draw(frames)) for heading, draw in SECTIONS.items())
    return "\n".join([HEAD, summary, *sections, "</html>\n"])


def _section_html(heading: str, section: Section) -> str:
    parts = [f"<h2>{escape(heading)}</h2>", f"<p>{escape(section.sentence)}</p>"]
    if section.figure:
        picture = BytesIO()
        section.figure.savefig(picture, format="png", dpi=180)
        source = f"data:image/png;base64,{b64encode(picture.getvalue()).decode()}"
        parts.append(f'<img alt="Plot: {escape(heading)}" src="{source}">')
    if section.table:
        header, *rows = section.table
        parts += ["<table>", _row_html(header, "th"), *(_row_html(row, "td") for row in rows), "</table>"]
    return "\n".join(["<section>", *parts, "</section>"])


def _row_html(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
