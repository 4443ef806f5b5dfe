import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.model.arrays import Floats, load_record, save_record
from recommender.model.files import STARTER_PATH, ModelFileError, fingerprint, load_model, save_model
from recommender.model.model import EVIDENCE_VERSION


def test_the_starter_fits_in_the_package():
    assert STARTER_PATH.stat().st_size <= 15_000_000


def test_a_saved_model_comes_back_whole(tmp_path):
    model = load_model()
    save_model(model, tmp_path / "copy")
    assert fingerprint(load_model(tmp_path / "copy").starter) == fingerprint(model.starter)


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:5_000_000] + bytes(64) + whole[5_000_064:],
        lambda whole: pickle.dumps({"fingerprint": "0"}),
    ],
)
def test_a_damaged_file_is_named(tmp_path, damage):
    (tmp_path / "model.npz").write_bytes(damage(STARTER_PATH.read_bytes()))
    with pytest.raises(ModelFileError, match=r"model\.npz is damaged"):
        load_model(tmp_path / "model.npz")


def test_pickled_arrays_are_refused(tmp_path):
    with np.load(STARTER_PATH) as arrays:
        np.savez(tmp_path / "model.npz", **{**arrays, "fingerprint": np.array([{}], dtype=object)})
    with pytest.raises(ModelFileError):
        load_model(tmp_path / "model.npz")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ModelFileError, match="No such file"):
        load_model(tmp_path / "absent.npz")


def test_an_array_of_the_wrong_shape_is_refused(tmp_path):
    with np.load(STARTER_PATH) as arrays:
        np.savez(tmp_path / "model.npz", **{**arrays, "judges.0.first": arrays["judges.0.first"][:-1]})
    with pytest.raises(ModelFileError, match="not those that were saved"):
        load_model(tmp_path / "model.npz")


@pytest.mark.parametrize("count", [0, 1, 10**12, 1.5, "two"])
def test_a_wrong_count_of_parts_is_refused(tmp_path, count):
    with np.load(STARTER_PATH) as arrays:
        np.savez(tmp_path / "model.npz", **{**arrays, "judges": np.array(count)})
    with pytest.raises(ModelFileError, match="is damaged"):
        load_model(tmp_path / "model.npz")


def test_the_starter_was_trained_on_the_evidence_that_is_gathered_now():
    assert load_model().starter.evidence_version == EVIDENCE_VERSION


def test_a_model_that_weighs_other_evidence_is_refused(tmp_path):
    older = replace(load_model().starter, evidence_version=EVIDENCE_VERSION - 1)
    save_record(replace(older, fingerprint=fingerprint(older)), tmp_path / "model.npz", compressed=False)
    with pytest.raises(ModelFileError, match="another version of AniParty; train it again"):
        load_model(tmp_path / "model.npz")


@dataclass
class Weights:
    values: Floats


@given(st.lists(st.floats(width=16) | st.floats(width=32), max_size=4))
def test_any_weights_come_back_to_the_last_bit(tmp_path_factory, values):
    path, weights = tmp_path_factory.getbasetemp() / "weights.npz", np.array(values, np.float32)
    save_record(Weights(weights), path, compressed=False)
    assert load_record(Weights, path).values.tobytes() == weights.tobytes()


def test_rounded_weights_take_half_the_room(tmp_path):
    save_record(Weights(np.full(10_000, 0.375, np.float32)), tmp_path / "weights.npz", compressed=False)
    assert (tmp_path / "weights.npz").stat().st_size < 21_000
