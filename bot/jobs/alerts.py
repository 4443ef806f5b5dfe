"""Tells the admin's webhook about a job that keeps failing."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta

import aiohttp

from bot.logs import redact
from bot.settings import Settings
from data.limits import REPLY_SECONDS
from data.store.jobs import JobRecord

log = logging.getLogger(__name__)

ALERT_AFTER = timedelta(days=3)
_LONGEST_ERROR = 1500  # a Discord message holds 2,000 characters


async def alert_if_failing_long(settings: Settings, job: JobRecord, now: datetime) -> JobRecord:
    """Once for each run of failures. An alert that does not arrive is sent again after the next failure."""
    webhook = settings.alert_webhook_url
    if webhook is None or job.alerted or job.failing_since is None or now - job.failing_since < ALERT_AFTER:
        return job
    error = redact(job.error or "", settings.secrets).replace("`", "'")[:_LONGEST_ERROR]
    message = {
        "content": f"AniParty's {job.name} job has been failing since {job.failing_since:%Y-%m-%d}, "
        f"and keeps trying. The last error:\n```\n{error}\n```",
        "allowed_mentions": {"parse": []},
    }
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(REPLY_SECONDS)) as session,
            session.post(webhook.get_secret_value(), json=message, allow_redirects=False) as response,
        ):
            if response.status < 300:
                return replace(job, alerted=True)
            log.warning("The alert webhook answered %d; check ANIPARTY_ALERT_WEBHOOK_URL.", response.status)
    except (aiohttp.ClientError, TimeoutError) as failure:
        log.warning("The alert webhook could not be reached (%s).", type(failure).__name__)
    return job
