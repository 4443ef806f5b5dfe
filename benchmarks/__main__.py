"""Runs the chosen parts, and prints their figures as Markdown."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from benchmarks import command_line, fetching, load, ranking, slash_commands
from benchmarks.figures import describe_machine, section
from benchmarks.rig import Rig
from benchmarks.tables import Tables

PARTS = {
    "ranking": ranking.against_peers,
    "start": command_line.start,
    "fetching": fetching.first_page,
    "delay": fetching.five_against_one,
    "clicks": slash_commands.clicks,
    "throughput": load.throughput,
    "burst": load.burst,
    "memory": load.memory,
    "slash": slash_commands.every_command,
    "cli": command_line.picks,
    "upkeep": command_line.upkeep,
}


async def run(parts, tables, scratch):
    print(describe_machine())
    rig = Rig(tables, scratch)
    await rig.fill()
    for name in parts:
        with section(name):
            await PARTS[name](rig)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="See docs/benchmarks.md.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--tables",
        type=Path,
        default=Path("../shared/data"),
        help="the folder of the real catalogue and lists (default: %(default)s)",
    )
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part named {unknown[0]}; choose from {', '.join(PARTS)}")
    tables = Tables(options.tables.resolve())
    if missing := tables.missing():
        parser.error(f"{tables.folder} lacks {', '.join(missing)}; name their folder with --tables")
    with tempfile.TemporaryDirectory(prefix="aniparty-benchmarks-") as scratch:
        asyncio.run(run(options.parts or PARTS, tables, Path(scratch)))


if __name__ == "__main__":
    main()
