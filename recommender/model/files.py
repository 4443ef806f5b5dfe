"""Model and layer files."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from recommender.model.arrays import ModelFileError, load_record, named_arrays, save_record
from recommender.model.model import EVIDENCE_VERSION, Layer, Model, Starter

__all__ = ["ModelFileError", "StaleLayerError", "load_layer", "load_model", "save_layer", "save_model"]

STARTER_PATH = Path(__file__).with_name("starter.npz")
_Fitted = TypeVar("_Fitted", Starter, Layer)


class StaleLayerError(ModelFileError):
    """The layer was trained beside another starter."""


def load_model(path: Path | None = None) -> Model:
    starter = _load_whole(Starter, path or STARTER_PATH)
    # An outdated starter must still open, since rebuilding it begins with importing a catalogue.
    if path and starter.evidence_version != EVIDENCE_VERSION:
        raise ModelFileError(f"{path} was trained by another version of AniParty; train it again.")
    return Model(starter)


def save_model(model: Model, path: Path) -> None:
    save_record(model.starter, path, compressed=True)


def load_layer(path: Path, base: Model) -> Layer:
    layer = _load_whole(Layer, path)
    if layer.starter_fingerprint != base.starter.fingerprint:
        raise StaleLayerError("The local layer belongs to another starter model; run `aniparty train`.")
    return layer


def save_layer(layer: Layer, path: Path) -> None:
    save_record(layer, path, compressed=True)


def _load_whole(kind: type[_Fitted], path: Path) -> _Fitted:
    record = load_record(kind, path)
    if record.fingerprint != fingerprint(record):
        raise ModelFileError(f"{path} is damaged: its contents are not those that were saved.")
    return record


def fingerprint(record: _Fitted) -> str:
    digest = hashlib.sha256()
    for _, array in named_arrays(replace(record, fingerprint="")):
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]
