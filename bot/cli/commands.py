"""Every command's name, arguments and help.

Each imports its work only when it runs, which keeps --help quick and the bot free of the training libraries.
"""

import logging
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from bot.cli.filter_flags import with_filter_flags
from bot.cli.terminal import say
from data.errors import AniPartyError
from data.filters import Filters
from data.limits import MAX_PICKS
from data.seasons import Season

cli = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
importing = typer.Typer(help="Store a catalogue or training lists from CSV or Parquet.")
exporting = typer.Typer(help="Save the catalogue as CSV or Parquet.")
cli.add_typer(importing, name="import")
cli.add_typer(exporting, name="export")

File = Annotated[Path, Argument(metavar="FILE")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
ModelFile = Annotated[
    Path | None, Option(metavar="FILE", exists=True, dir_okay=False, help="A model from `train --output`.")
]
Count = Annotated[int, Option(min=1, max=MAX_PICKS, metavar="N", help="How many picks.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"aniparty {version('aniparty')}")
        raise typer.Exit


@cli.callback()
def aniparty(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find anime that a whole group will enjoy and nobody has seen. Start with `aniparty demo`."""


@cli.command()
def run() -> None:
    """Run the Discord bot and its scheduler."""
    from bot.cli.session import start
    from bot.serve import serve

    serve(start(logging.INFO))


@cli.command()
@with_filter_flags
def demo(
    people: Annotated[
        list[str] | None, Argument(metavar="NAME", help="Any of Aki, Bea, Cy, Dee, Eli and Fen.")
    ] = None,
    *,
    filters: Filters,
    count: Count = 5,
    as_json: AsJson = False,
) -> None:
    """Pick for made-up friends, with no token or network."""
    from bot.cli.demo import show_demo

    show_demo(people or [], filters, count, as_json=as_json)


@cli.command()
@with_filter_flags
def recommend(
    members: Annotated[
        list[str],
        Argument(metavar="MEMBER", help="MAL names, profile or list links, anilist:NAME, or export files."),
    ],
    *,
    filters: Filters,
    count: Count = 10,
    as_json: AsJson = False,
) -> None:
    """Pick for a group."""
    from bot.cli.recommend import read_members, show_picks

    show_picks(read_members(members), filters, count, as_json=as_json)


@cli.command()
def batch(model: ModelFile = None) -> None:
    """Answer JSON Lines from standard input, with no network.

    \b
    In:  {"id": 0, "members": [[{"anime_id": 1, "score": 9, "status": "completed"}]],
          "filters": {"format": "tv"}, "count": 10}
    Out: {"id": 0, "picks": [{"anime_id": 205, "title": "...", "url": "...", "predicted": [8.4]}]}
    """  # noqa: D301
    from bot.cli.batch import answer_standard_input

    answer_standard_input(model)


@importing.command("catalog")
def import_catalog(
    file: File,
    relations: Annotated[Path | None, Option(metavar="FILE", help="The links between its titles.")] = None,
) -> None:
    """Add titles; only anime_id and title are needed."""
    from bot.cli import tables

    tables.import_catalog(file, relations)


@importing.command("lists")
def import_lists(files: Annotated[list[Path], Argument(metavar="FILE")]) -> None:
    """Add people's lists to train on."""
    from bot.cli import tables

    tables.import_lists(files)


@exporting.command("catalog")
def export_catalog(
    file: File,
    relations: Annotated[Path | None, Option(metavar="FILE", help="Also save the links here.")] = None,
) -> None:
    """Save every title, in the format that FILE's ending names."""
    from bot.cli import tables

    tables.export_catalog(file, relations)


@cli.command()
def refresh(
    season: Annotated[
        str | None, Option("--season", metavar="2018-spring", help="Fetch only this season's listing.")
    ] = None,
) -> None:
    """Update the catalogue now."""
    from bot.cli import fetching

    fetching.refresh(None if season is None else Season.parse(season))


@cli.command()
def crawl(
    budget: Annotated[int | None, Option(min=1, metavar="N", help="At most this many requests.")] = None,
) -> None:
    """Collect public lists, given MyAnimeList's consent."""
    from bot.cli import fetching

    fetching.collect_lists(budget)


@cli.command()
def train(
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Fit a whole new model and save it, without using it.")
    ] = None,
) -> None:
    """Train the local layer on the stored lists."""
    from bot.cli import training

    if output:
        training.train_whole_model(output)
    else:
        training.train_local_layer()


@cli.command()
def evaluate(
    lists: Annotated[
        Path | None, Option(metavar="FILE", help="Score the starter on these lists, and train nothing.")
    ] = None,
    model: ModelFile = None,
    people: Annotated[int, Option(min=1, metavar="N", help="How many people to ask about.")] = 1000,
    as_json: AsJson = False,
) -> None:
    """Compare our model with four baselines."""
    from bot.cli import training

    training.show_evaluation(lists, model, people, as_json=as_json)


@cli.command()
def report(file: File) -> None:
    """Draw the stored data as one HTML page."""
    from bot.cli.report import write_report

    write_report(file)


@cli.command()
def status(as_json: AsJson = False) -> None:
    """Show what is stored and what is due."""
    from bot.cli.status import show_status

    show_status(as_json=as_json)


@cli.command()
def doctor() -> None:
    """Check the set-up, and print the invite link."""
    from bot.cli.status import show_checkup

    show_checkup()


@cli.command()
def health() -> None:
    """Exit with 0 only while the bot is running and well."""
    from bot.heartbeat import is_beating
    from bot.settings import load_settings

    if not is_beating(load_settings().data_dir):
        raise AniPartyError("The bot is not running, or not connected to Discord.")
    say("The bot is running.")


@cli.command()
def backup(file: File) -> None:
    """Copy the database, even while the bot runs."""
    from bot.cli.session import start
    from data.store.backup import back_up

    back_up(start().database_path, file)
    say(f"Saved {file}. It holds people's data, so keep it private.")
