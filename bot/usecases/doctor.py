"""Checks a set-up. One failure hides no other, and the gateway is never logged in to."""

import shutil
import tempfile
from collections.abc import AsyncIterator, Awaitable
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from http import HTTPStatus

import aiohttp
import msgspec

from bot.app import App, open_app
from bot.logins import TokenRefusedError
from bot.settings import Settings
from bot.usecases.invite import invite_url
from bot.usecases.status import Status, read_status
from bot.wording import counted
from data.clock import Clock, system_clock
from data.errors import AniPartyError, InputError
from data.limits import REPLY_SECONDS
from data.store.errors import StorageError

LOW_DISK_BYTES = 300_000_000
OLD_CATALOG = timedelta(days=14)


class Verdict(StrEnum):
    """A note does not keep the bot from working."""

    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


@dataclass(frozen=True, slots=True)
class Finding:
    """What was found and, if need be, how to mend it."""

    subject: str
    verdict: Verdict
    text: str
    is_bad_setting: bool = False


@dataclass(frozen=True, slots=True)
class Checkup:
    """There is no invite link without a good token."""

    findings: list[Finding]
    invite_url: str | None


class _Application(msgspec.Struct):
    id: int
    name: str
    bot_public: bool = False
    bot_require_code_grant: bool = False
    interactions_endpoint_url: str | None = None


async def check_up(settings: Settings, clock: Clock = system_clock) -> Checkup:
    findings, invite = [Finding("Settings", Verdict.OK, "Every value is well formed.")], None
    try:
        application = await _fetch_application(settings)
    except AniPartyError as error:
        findings.append(_problem("Token", error))
    else:
        findings += _judge_application(application)
        invite = invite_url(application.id)
    try:
        async with open_app(settings, clock) as app:
            findings += [finding async for finding in _check_app(app)]
    except AniPartyError as error:
        findings.append(_problem("Data folder", error))
    return Checkup(findings, invite)


def _problem(subject: str, error: AniPartyError) -> Finding:
    return Finding(subject, Verdict.PROBLEM, str(error), isinstance(error, InputError))


async def _fetch_application(settings: Settings) -> _Application:
    if settings.discord_token is None:
        raise InputError("Set DISCORD_TOKEN to the token from the Bot page of Discord's developer portal.")
    headers = {
        "Authorization": f"Bot {settings.discord_token.get_secret_value()}",
        "User-Agent": "DiscordBot (AniParty, doctor)",
    }
    try:
        async with aiohttp.request(
            "GET",
            f"{settings.discord_api_url}/oauth2/applications/@me",
            headers=headers,
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(REPLY_SECONDS),
        ) as reply:
            if reply.status == HTTPStatus.UNAUTHORIZED:
                raise TokenRefusedError
            if reply.status != HTTPStatus.OK:
                raise AniPartyError(f"Discord answered {reply.status}, so the token is unchecked; try later.")
            return msgspec.json.decode(await reply.read(), type=_Application, strict=False)
    except (aiohttp.ClientError, TimeoutError, ValueError):
        raise AniPartyError(
            "No usable answer came from Discord; check the network and ANIPARTY_DISCORD_API_URL."
        ) from None


def _judge_application(application: _Application) -> list[Finding]:
    findings = [Finding("Token", Verdict.OK, f"Discord knows it as {application.name}.")]
    if application.interactions_endpoint_url:
        text = (
            "No command can arrive; clear Interactions Endpoint URL on the portal's General Information page."
        )
        findings.append(Finding("Portal", Verdict.PROBLEM, text))
    if application.bot_require_code_grant:
        text = "The invite link will fail; switch off Requires OAuth2 Code Grant on the portal's Bot page."
        findings.append(Finding("Portal", Verdict.PROBLEM, text))
    if application.bot_public:
        text = (
            "Anyone can invite this bot; in the portal, set Install Link to None on the Installation page, "
            "then switch off Public Bot on the Bot page."
        )
        findings.append(Finding("Portal", Verdict.NOTE, text))
    return findings


async def _check_app(app: App) -> AsyncIterator[Finding]:
    yield await _caught("Client id", _check_client_id(app))
    yield await _caught("Data folder", _check_data_folder(app))
    try:
        await app.library.model()
    except AniPartyError as error:
        yield _problem("Model", error)
        return
    status = await read_status(app)
    yield _judge_catalog(app, status)
    yield _judge_model(app, status)
    for job in status.failing_jobs:
        text = f"{job.name} has failed since {job.failing_since:%Y-%m-%d}: {job.error}"
        yield Finding("Job", Verdict.PROBLEM, text)


async def _caught(subject: str, check: Awaitable[tuple[Verdict, str]]) -> Finding:
    try:
        return Finding(subject, *await check)
    except AniPartyError as error:
        return _problem(subject, error)


async def _check_client_id(app: App) -> tuple[Verdict, str]:
    if app.settings.mal_client_id is None:
        return Verdict.NOTE, (
            "Without MAL_CLIENT_ID the bot reads MyAnimeList's website, for which its terms ask consent; "
            "get an id at https://myanimelist.net/apiconfig."
        )
    await app.mal.check_client_id()
    return Verdict.OK, "MyAnimeList accepts it."


async def _check_data_folder(app: App) -> tuple[Verdict, str]:
    folder = app.settings.data_dir
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise StorageError(f"{folder} cannot be written ({error.strerror}); check its owner.") from None
    if await app.db.fetch_value("PRAGMA quick_check(1)") != "ok":
        raise StorageError(f"{app.db.path} is damaged; restore it from a backup.")
    free = shutil.disk_usage(folder).free
    if free < LOW_DISK_BYTES:
        return Verdict.NOTE, f"{folder} has only {free // 10**6} MB free; make some room."
    return Verdict.OK, f"{folder} is writable, with a sound database and {free / 10**9:,.1f} GB free."


def _judge_catalog(app: App, status: Status) -> Finding:
    titles, updated = counted(status.titles, "title"), status.catalog_updated_at
    if not status.titles:
        text = "It is empty; the bot fills it when it starts, and so does `aniparty refresh`."
    elif status.loading or updated is None:
        text = f"{titles} so far; the bot loads the rest, and so does `aniparty refresh`."
    elif app.clock() - updated > OLD_CATALOG:
        text = f"{titles}, not updated since {updated:%Y-%m-%d}; start the bot, or run `aniparty refresh`."
    else:
        return Finding("Catalogue", Verdict.OK, f"{titles}, updated on {updated:%Y-%m-%d}.")
    return Finding("Catalogue", Verdict.NOTE, text)


def _judge_model(app: App, status: Status) -> Finding:
    layer = app.settings.layer_path
    if not status.local_layer and (layer.exists() or layer.with_suffix(".damaged").exists()):
        text = "The starter is in use, as the local layer is outdated or damaged; run `aniparty train`."
        return Finding("Model", Verdict.NOTE, text)
    return Finding("Model", Verdict.OK, f"{describe_model(status)}.")


def describe_model(status: Status) -> str:
    name = "The starter with a local layer" if status.local_layer else "The starter"
    return f"{name}, from {counted(status.model_lists, 'list')} up to {status.taste_data_until}"
