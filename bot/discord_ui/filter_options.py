"""The filters as options of a slash command."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, Literal

import discord
from discord import app_commands

from data.filters import CHOICES, HELP, RANGES, Filters
from data.genres import LABELS, find_label, nearest_label
from data.titles import ADULT_GENRES

Callback = Callable[Concatenate[discord.Interaction[Any], ...], Coroutine[Any, Any, None]]

MOST_CHOICES = 25
LONGEST_CHOICE = 100
_OFFERED = [label for label in LABELS if label not in ADULT_GENRES]


def with_filters(*names: str) -> Callable[[Callback], Callback]:
    """Turn a command's last parameter, `filters: Filters`, into an option for each name, or for all of them.

    It goes directly above the function, below discord.py's decorators.
    """
    names = names or tuple(HELP)

    def decorate(command: Callback) -> Callback:
        @functools.wraps(command)
        async def callback(interaction: discord.Interaction, **options: object) -> None:
            filters = Filters.parse({name: options.pop(name, None) for name in names})
            await command(interaction, **options, filters=filters)

        own = [each for each in inspect.signature(command).parameters.values() if each.name != "filters"]
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_type(name))
            for name in names
        ]
        vars(callback)["__signature__"] = inspect.Signature([*own, *added])
        app_commands.describe(**{name: HELP[name] for name in names})(callback)
        completed = {name: suggest_genres for name in names if name in ("genres", "exclude")}
        return app_commands.autocomplete(**completed)(callback)

    return decorate


def _type(name: str) -> object:
    if name in CHOICES:
        return Literal[CHOICES[name]]
    if name in RANGES:
        kind = float if name == "max_hours" else int
        return app_commands.Range[kind, *map(kind, RANGES[name])]
    return str


async def suggest_genres(_: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Each suggestion carries the names before the last comma too, since it replaces the whole text."""
    *earlier, last = (part.strip() for part in typed[:LONGEST_CHOICE].split(","))
    done = [find_label(part) or part for part in earlier if part]
    wanted = last.casefold()
    matches = [label for label in _OFFERED if wanted in label.casefold()]
    matches.sort(key=lambda label: not label.casefold().startswith(wanted))
    if not matches and (nearest := nearest_label(last)) in _OFFERED:
        matches = [str(nearest)]
    texts = [", ".join([*done, label]) for label in matches if label not in done]
    fitting = [text for text in texts if len(text) <= LONGEST_CHOICE]
    return [app_commands.Choice(name=text, value=text) for text in fitting[:MOST_CHOICES]]
