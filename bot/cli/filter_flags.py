"""Gives a command one flag for each filter."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from data.filters import CHOICES, HELP, RANGES, Filters


def with_filter_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the command's `filters` parameter with the flags, and passes it what they say."""

    @wraps(command)
    def run(**arguments: Any) -> None:  # noqa: ANN401
        typed = {name: arguments.pop(name) for name in HELP}
        command(**arguments, filters=Filters.parse(typed))

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "filters"]
    flags = [_flag(name) for name in HELP]
    run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in (*own, *flags)}
    return run


def _flag(name: str) -> inspect.Parameter:
    takes_one = name in CHOICES or name in RANGES
    metavar = "|".join(CHOICES[name]) if name in CHOICES else "N" if name in RANGES else "NAMES"
    option = typer.Option(f"--{name.replace('_', '-')}", help=f"{HELP[name]}.", metavar=metavar)
    annotation = Annotated[str | None, option] if takes_one else Annotated[list[str] | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
