"""Gives a command the settings, logging and an open application."""

import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from bot.app import App, open_app
from bot.blocking import run_blocking
from bot.logs import configure_logging
from bot.settings import Settings, load_settings

Outcome = TypeVar("Outcome")
Arguments = ParamSpec("Arguments")


def start(level: int = logging.WARNING) -> Settings:
    settings = load_settings()
    configure_logging(settings.secrets, level)
    return settings


def run_in_app(work: Callable[[App], Awaitable[Outcome]], model: Path | None = None) -> Outcome:
    async def run() -> Outcome:
        async with open_app(start(), model=model) as app:
            return await work(app)

    return run_blocking(run())


def in_app(work: Callable[Concatenate[App, Arguments], Awaitable[Outcome]]) -> Callable[Arguments, Outcome]:
    """Makes a plain function, without the first argument, of a coroutine function that takes the app."""

    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Outcome:
        return run_in_app(lambda app: work(app, *args, **kwargs))

    return run
