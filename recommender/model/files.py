"""Model and layer files."""

import hashlib
from pathlib import Path

from recommender.model.arrays import ModelFileError, load_record, named_arrays, save_record
from recommender.model.model import Layer, Model, Starter

__all__ = ["ModelFileError", "StaleLayerError", "load_layer", "load_model", "save_layer", "save_model"]

STARTER_PATH = Path(__file__).with_name("starter.npz")


class StaleLayerError(ModelFileError):
    """The layer was trained beside another starter."""


def load_model(path: Path | None = None) -> Model:
    return Model(load_record(Starter, path or STARTER_PATH))


def save_model(model: Model, path: Path) -> None:
    save_record(model.starter, path, compressed=True)


def load_layer(path: Path, base: Model) -> Layer:
    layer = load_record(Layer, path)
    if layer.starter_fingerprint != base.starter.fingerprint:
        raise StaleLayerError("The local layer belongs to another starter model; run `aniparty train`.")
    return layer


def save_layer(layer: Layer, path: Path) -> None:
    save_record(layer, path, compressed=True)


def fingerprint(record: Starter | Layer) -> str:
    digest = hashlib.sha256()
    for _, array in named_arrays(record):
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]
