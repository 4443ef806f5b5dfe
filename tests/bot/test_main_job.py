"""/recommend for five people, through `aniparty run` as its own process."""

import asyncio
import runpy
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from bot.app import open_app
from data.lists import AnimeList, Status
from data.merging import Source
from data.sample.load import sample_lists, sample_relations, sample_titles
from data.tables.catalog import read_catalog
from data.tables.lists import read_lists
from data.tables.relations import read_relations
from tests.real_data import SHARED, needs_real_data
from tests.standins.mal import CLIENT_ID, MalStandin
from tests.support.app import make_settings
from tests.support.bot import bot_process

LONG_LIST = 3000


@dataclass
class World:
    titles: dict
    relations: list
    lists: dict
    starts: set  # worked out apart from the product's own rules
    imported: Path | None = None

    @property
    def seen(self):
        return {anime_id for each in self.lists.values() for anime_id in each.ids[each.seen].tolist()}


def sample_world():
    titles, relations = {title.anime_id: title for title in sample_titles()}, sample_relations()
    later = {
        each.anime_id
        for each in relations
        if each.relation in ("prequel", "parent")
        and titles[each.related_id].start_date < titles[each.anime_id].start_date
    }
    lists = dict(list(sample_lists().items())[:5])
    unknown = [(900_000 + n, 7, Status.COMPLETED) for n in range(LONG_LIST - len(lists["Aki"]))]
    lists["Aki"] = AnimeList.of(lists["Aki"].entries() + unknown)
    return World(titles, relations, lists, set(titles) - later)


def real_world():
    titles = {title.anime_id: title for title in read_catalog(SHARED / "data" / "catalog.parquet")}
    exam = [each.anime_list for each in read_lists(SHARED / "data" / "exam-2018.parquet")]
    lists = {f"person{n}": each for n, each in enumerate(exam[:4])}
    pooled = AnimeList.of(entry for each in exam[4:60] for entry in each.entries())
    lists["veteran"] = pooled.where(slice(-LONG_LIST, None))
    judged = runpy.run_path(str(SHARED / "bench" / "exam.py"))["load_titles"]()
    relations = read_relations(SHARED / "data" / "relations.parquet")
    return World(titles, relations, lists, set(judged.index[judged.is_start]))


@pytest.fixture(scope="module", params=[sample_world, pytest.param(real_world, marks=needs_real_data)])
def world(request, tmp_path_factory):
    made = request.param()
    assert max(map(len, made.lists.values())) == LONG_LIST
    made.imported = tmp_path_factory.mktemp("world") / "data"

    async def fill():
        async with open_app(make_settings(made.imported)) as app:
            await app.catalog.merge_import(
                list(made.titles.values()), made.relations, Source.TABLE, app.clock()
            )
            await app.library.update()

    asyncio.run(fill())
    return made


async def check_every_page(world, person, message, genre):
    picks = list(message.anime_ids)
    while "Next" in message.labels and not message.control("Next")["disabled"]:
        await person.click(message, "Next")
        picks += message.anime_ids
    assert len(picks) == len(set(picks)) > 0, message
    assert not world.seen & set(picks)
    assert [world.titles[pick].title for pick in picks if pick not in world.starts] == []
    assert all(genre in world.titles[pick].labels and not world.titles[pick].is_adult for pick in picks)


@pytest.mark.parametrize("client_id", ["", CLIENT_ID], ids=["website", "api"])
async def test_with_an_imported_catalogue_and_a_restart(world, discord, tmp_path, client_id):
    data_dir = shutil.copytree(world.imported, tmp_path / "data")
    ann = discord.person("Ann")
    with MalStandin(world.titles.values(), world.relations, world.lists) as mal:
        async with bot_process(data_dir, mal, discord, MAL_CLIENT_ID=client_id) as running:
            message = (await ann.command("recommend", users=" ".join(world.lists), genres="comedy")).message
            await check_every_page(world, ann, message, "Comedy")
            assert await running.stop() == 0
        async with bot_process(data_dir, mal, discord, MAL_CLIENT_ID=client_id):
            await ann.select(message, "Choose a genre", "Drama")
            await check_every_page(world, ann, message, "Drama")
        assert {request.service for request in mal.received("animelist")} == {"api" if client_id else "site"}
    assert "Traceback" not in running.log


@pytest.mark.parametrize("client_id", ["", CLIENT_ID], ids=["website", "api"])
async def test_from_an_empty_folder_with_no_relations(world, discord, tmp_path, client_id):
    ann = discord.person("Ann")
    with MalStandin(world.titles.values(), (), world.lists) as mal:
        settings = {"MAL_CLIENT_ID": client_id, "ANIPARTY_MAL_RATE": "10"}
        async with bot_process(tmp_path / "data", mal, discord, **settings) as running:
            message = (await ann.command("recommend", users=" ".join(world.lists), genres="drama")).message
            assert "still loading" in message.content
            await check_every_page(world, ann, message, "Drama")
            assert await running.stop() == 0
    assert "Traceback" not in running.log
