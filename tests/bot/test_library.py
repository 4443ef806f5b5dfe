import asyncio
import shutil

import pytest

from bot import index_cache
from bot.app import open_app
from bot.jobs.importing import import_catalog
from data.errors import AniPartyError
from data.merging import Source
from data.sample.load import sample_titles
from data.titles import Title
from recommender.model.files import STARTER_PATH

NEW = Title(99001, "New Show", type="TV", start_date="2020-01-03")


def cached(app):
    return {file: file.stat().st_mtime_ns for file in app.settings.cache_dir.iterdir()}


async def test_the_index_is_built_once_and_replaced_when_the_catalogue_changes(app):
    first, second = await asyncio.gather(app.library.ranker(), app.library.ranker())
    assert first is second
    files = cached(app)
    async with open_app(app.settings) as restarted:
        await restarted.library.ranker()
    assert cached(app) == files

    await app.catalog.merge([NEW], Source.API)
    assert NEW.anime_id in (await app.library.ranker()).catalog.ids
    assert len(cached(app)) == 1


async def test_a_bot_serves_the_old_ranker_while_the_new_one_builds(app):
    app.library.serving = True
    old = await app.library.ranker()
    await app.catalog.merge([NEW], Source.API)
    building = asyncio.create_task(app.library.update())
    await asyncio.sleep(0.05)
    assert await app.library.ranker() is old
    assert await building is await app.library.ranker() is not old


async def test_a_bots_next_command_sees_what_another_process_imported(app):
    app.library.serving = True
    await app.library.ranker()
    async with open_app(app.settings) as other:
        await import_catalog(other, [NEW], None)
    assert NEW.anime_id in (await app.library.ranker()).catalog.ids


async def test_an_import_without_relations_does_not_claim_to_know_them(empty_app):
    await import_catalog(empty_app, sample_titles(), None)
    assert any(title.relations_known for title in sample_titles())
    assert await empty_app.catalog.count_with_relations() == 0


async def test_a_damaged_index_is_built_again(app):
    await app.library.ranker()
    [file] = cached(app)
    file.write_bytes(file.read_bytes()[:1000])
    async with open_app(app.settings) as restarted:
        assert len((await restarted.library.ranker()).catalog.ids) == len(sample_titles())


async def test_an_upgrade_under_a_running_bot_cannot_make_it_build_for_ever(app, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(index_cache.recommender, "__file__", __file__)
        async with open_app(app.settings) as started_earlier:
            assert len((await started_earlier.library.ranker()).catalog.ids) == len(sample_titles())

    def refuse(path):
        raise AniPartyError("Another format.")

    monkeypatch.setattr(index_cache, "load_index", refuse)
    with pytest.raises(AniPartyError, match="restart"):
        await app.library.ranker()


async def test_picks_do_not_need_a_writable_cache(app):
    app.settings.cache_dir.write_text("in the way")
    assert len((await app.library.ranker()).catalog.ids) == len(sample_titles())


async def test_a_damaged_layer_is_set_aside_but_not_by_a_run_on_another_model(app, tmp_path):
    app.settings.layer_path.write_bytes(b"damaged")
    other = shutil.copy(STARTER_PATH, tmp_path / "other.npz")
    async with open_app(app.settings, model=other) as batch:
        await batch.library.ranker()
    assert app.settings.layer_path.exists()

    await app.library.ranker()
    assert (await app.library.model()).layer is None
    assert [file.name for file in app.settings.data_dir.glob("layer.*")] == ["layer.damaged"]
