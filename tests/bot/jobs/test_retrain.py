from dataclasses import replace

import pytest

from bot.jobs.retrain import NotEnoughMemoryError, retrain
from bot.jobs.schedule import RETRAIN
from data.errors import InputError
from data.merging import Source
from data.store.jobs import JobStore
from data.store.training_lists import TrainingListStore
from recommender.model.files import save_layer
from tests.support.crowd import crowd_lists, crowd_titles
from tests.support.jobs import run_job


async def stock(app, count, seed=0):
    await app.catalog.merge(crowd_titles(), Source.API)
    await TrainingListStore(app.db).add(crowd_lists(count, seed))


async def trained_after(app, clock, **duration):
    clock.advance(**duration)
    assert (await run_job(app, RETRAIN)).error is None
    last = await JobStore(app.db).last_retraining()
    return bool(last) and last.tried_at == clock()


async def test_a_better_layer_is_swapped_in_and_one_no_better_is_not(app):
    await stock(app, 600)
    app.library.serving = True
    starter = await app.library.ranker()
    heard = []
    outcome = await retrain(app, heard.append)
    assert outcome.adopted
    assert outcome.after > outcome.before
    assert heard
    assert await app.library.ranker() is not starter

    in_use = app.settings.layer_path.read_bytes()
    assert not (await retrain(app, heard.append)).adopted
    assert app.settings.layer_path.read_bytes() == in_use


async def test_it_runs_once_in_each_quarter_in_which_the_lists_changed(app, clock):
    assert not await trained_after(app, clock, days=0)
    await stock(app, 600)
    assert await trained_after(app, clock, days=1)
    assert not await trained_after(app, clock, days=90)
    await stock(app, 10, seed=1)
    assert await trained_after(app, clock, days=1)
    await stock(app, 10, seed=2)
    assert not await trained_after(app, clock, days=30)
    assert await trained_after(app, clock, days=60)


async def test_a_damaged_layer_or_a_new_starter_does_not_wait_for_the_quarter(app, clock):
    await stock(app, 600)
    await trained_after(app, clock, days=0)
    app.settings.layer_path.write_bytes(b"damaged")
    assert await trained_after(app, clock, days=1)

    store = JobStore(app.db)
    await store.save_retraining(replace(await store.last_retraining(), starter="older"))
    save_layer(
        replace((await app.library.model()).layer, starter_fingerprint="older"), app.settings.layer_path
    )
    assert (await app.library.model()).layer is None
    assert await trained_after(app, clock, days=1)
    assert (await app.library.model()).layer is not None


async def test_too_few_lists_is_an_answer_and_not_a_failing_job(app, clock):
    await stock(app, 3)
    with pytest.raises(InputError):
        await retrain(app, [].append)
    assert not await trained_after(app, clock, days=0)


async def test_it_does_not_start_without_the_memory(app):
    await stock(app, 600)
    await app.db.execute("UPDATE training_lists SET entries = 10000000000")
    with pytest.raises(NotEnoughMemoryError, match="MB"):
        await retrain(app, [].append)
    assert not app.settings.layer_path.exists()
