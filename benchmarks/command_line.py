"""Each `aniparty` command, from the start of its process to its exit."""

import json
import time
from collections import defaultdict

import numpy as np

from benchmarks.figures import at_most, medians, note, secs
from benchmarks.rig import API, expect
from benchmarks.tables import GROUP_SIZES, LIST_SIZES, export_of

REPEATS = 5


async def start(rig):
    async with rig.host() as host:
        first_answers = []
        for _ in range(REPEATS):
            names, began = host.serve(rig.tables.lists[:5]), time.perf_counter()
            async with host.bot(**API):
                first_answers.append((await host.recommend(names)).answered_at - began)
        at_most(f"`run` to its first page of picks; slowest of {REPEATS}", max(first_answers), 3, secs)
        helps = [(await host.run("--help"))[0] for _ in range(REPEATS)]
        at_most(f"`--help`; median of {REPEATS}", np.median(helps), 0.3, secs)
        files = _exports(host, rig.tables.lists[:5])
        times = [await _picking(host, "recommend", "--json", *files) for _ in range(REPEATS)]
        at_most(f"`recommend` on five exports; median of {REPEATS}", np.median(times), 2, secs)


async def picks(rig):
    rows = defaultdict(dict)
    async with rig.host() as host:
        for size in LIST_SIZES:
            lists = rig.tables.lists_of(size, max(GROUP_SIZES))
            files, names = _exports(host, lists), host.serve(lists)
            for members in GROUP_SIZES:
                column = f"{members} × {size:,}"
                for what, given in [("`recommend`, exports", files), ("`recommend`, names", names)]:
                    rows[what][column] = await _picking(host, "recommend", "--json", *given[:members])
                rows["`batch`, one line"][column] = await _picking(
                    host, "batch", stdin=_line(lists[:members])
                )
    medians("Members × entries", rows, secs)


async def upkeep(rig):
    tables = rig.tables
    async with rig.host(filled=False) as host:
        host.serve(tables.lists[:100])
        note("`import catalog`", secs((await host.import_catalog(tables))[0]))
        for command, *paths in [
            ("import lists", tables.training_paths[1]),
            ("export catalog", "catalog.parquet"),
            ("refresh --season 2018-spring",),
            ("refresh",),
            ("train",),
            ("evaluate --people 100 --lists", tables.people_path),
            ("crawl --budget 100",),
            ("report", "report.html"),
            ("backup", "backup.db"),
            ("status",),
            ("doctor",),
            ("demo",),
        ]:
            note(f"`{command}`", secs((await host.run(*command.split(), *paths, **API))[0]))
    async with rig.host() as host, host.bot():
        await host.recommend(host.serve(tables.lists[:1]))
        note("`health`", secs((await host.run("health"))[0]))


async def _picking(host, *arguments, stdin=b""):
    seconds, output = await host.run(*arguments, stdin=stdin, **API)
    expect(json.loads(output)["picks"], output)
    return seconds


def _exports(host, lists):
    paths = [host.data_dir.with_name(f"export{number}.xml.gz") for number in range(len(lists))]
    for path, anime_list in zip(paths, lists, strict=True):
        path.write_bytes(export_of(anime_list))
    return paths


def _line(lists):
    members = [
        [
            {"anime_id": anime_id, "score": score, "status": status.name.lower()}
            for anime_id, score, status in anime_list.entries()
        ]
        for anime_list in lists
    ]
    return json.dumps({"members": members}).encode()
