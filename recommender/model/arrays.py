"""Nested dataclasses and tuples of arrays, to and from one .npz file. Nothing is ever unpickled."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from data.atomic import replacing
from data.errors import InputError

Floats = NDArray[np.floating[Any]]  # single precision, which halves the time of every product
Rows = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

Record = TypeVar("Record")


class ModelFileError(InputError):
    """A model, layer or index file is missing, damaged or of another format."""


def named_arrays(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, NDArray[Any]]]:  # noqa: ANN401
    if is_dataclass(value):
        for field in fields(value):
            yield from named_arrays(getattr(value, field.name), (*path, field.name))
    elif isinstance(value, tuple):
        yield ".".join(path), np.asarray(len(value))
        for place, part in enumerate(value):
            yield from named_arrays(part, (*path, str(place)))
    else:
        yield ".".join(path), np.asarray(value)


def save_record(record: object, path: Path, *, compressed: bool) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        save = np.savez_compressed if compressed else np.savez
        save(file, allow_pickle=False, **{name: _halved(array) for name, array in named_arrays(record)})


def _halved(array: NDArray[Any]) -> NDArray[Any]:
    """In half precision where that loses nothing, as with rounded weights."""
    if array.dtype != np.float32:
        return array
    half = array.clip(-1000, 1000).astype(np.float16)
    return half if np.array_equal(half, array) else array


def load_record(kind: type[Record], path: Path) -> Record:
    """The archive's checksums catch damage."""
    what = kind.__name__.lower()
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            record: Record = _assemble(kind, arrays, ())
            return record
    except OSError as error:
        raise ModelFileError(f"The {what} file {path} cannot be read: {error.strerror or error}.") from error
    except (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError, zlib.error) as error:
        raise ModelFileError(f"{path} is damaged, or is no {what} file of this version.") from error


def _assemble(hint: Any, arrays: Mapping[str, NDArray[Any]], path: tuple[str, ...]) -> Any:  # noqa: ANN401
    if isinstance(hint, type) and is_dataclass(hint):
        hints = get_type_hints(hint).items()
        return hint(**{name: _assemble(part, arrays, (*path, name)) for name, part in hints})
    array = arrays[".".join(path)]
    if get_origin(hint) is tuple:
        return tuple(
            _assemble(get_args(hint)[0], arrays, (*path, str(place))) for place in range(array.item())
        )
    if not array.ndim:
        return array.item()
    return array.astype(np.float32) if array.dtype == np.float16 else array


def positions(sorted_ids: Rows, ids: Rows) -> Rows:
    """Where each id stands, or -1."""
    if not len(sorted_ids):
        return np.full(len(ids), -1)
    places = np.searchsorted(sorted_ids, ids).clip(max=len(sorted_ids) - 1)
    return np.where(sorted_ids[places] == ids, places, -1)


def best_first(values: Floats, count: int) -> Rows:
    """The positions of the `count` largest values."""
    top = np.argpartition(-values, count)[:count] if count < len(values) else np.arange(len(values))
    return top[np.argsort(-values[top], kind="stable")]


def of_length(vectors: Floats, length: float = 1) -> Floats:
    scaled: Floats = vectors * (length / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-6))[:, None]
    return scaled


def first_of_each(groups: Rows) -> Rows:
    """The positions at which each value first occurs, in order."""
    return np.sort(np.unique(groups, return_index=True)[1])
