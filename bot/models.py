"""The model in use: the starter, plus the local layer when there is a sound one."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from recommender.model.files import ModelFileError, StaleLayerError, load_layer, load_model
from recommender.model.model import Layer, Model

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ModelFiles:
    """Where a model comes from. Its methods that load block."""

    base: Path | None = None  # None is the starter
    layer: Path | None = None

    def stamp(self) -> tuple[int, int] | None:
        """Changes when the layer is replaced or removed."""
        with suppress(FileNotFoundError):
            if self.layer:
                status = self.layer.stat()
                return status.st_ino, status.st_mtime_ns
        return None

    def load(self) -> Model:
        base = load_model(self.base)
        return base.with_layer(self.load_layer(base))

    def load_layer(self, base: Model) -> Layer | None:
        if self.layer is None or not self.layer.exists():
            return None
        try:
            return load_layer(self.layer, base)
        except StaleLayerError:
            log.info("The local layer was made for another starter model, and is unused until retrained.")
        except ModelFileError:
            aside = self.layer.with_suffix(".damaged")
            log.warning("The local layer is damaged; it is set aside as %s.", aside)
            with suppress(OSError):  # another process may have moved it, and picks do not depend on the move
                self.layer.replace(aside)
        return None
