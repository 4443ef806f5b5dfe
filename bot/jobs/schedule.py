"""The jobs that the bot runs. Add one here."""

from datetime import datetime, timedelta

from bot.app import App
from bot.jobs.crawl import scheduled_crawl
from bot.jobs.details import scheduled_details
from bot.jobs.prune import prune
from bot.jobs.refresh import scheduled_refresh
from bot.jobs.retrain import scheduled_retrain
from bot.jobs.runner import Job
from bot.settings import Settings


async def _crawl(app: App) -> datetime:
    await scheduled_crawl(app)
    return app.clock() + timedelta(days=1)


REFRESH = Job("refresh", scheduled_refresh)
DETAILS = Job("details", scheduled_details)
RETRAIN = Job("retrain", scheduled_retrain)
PRUNE = Job("prune", prune)
CRAWL = Job("crawl", _crawl)


def enabled_jobs(settings: Settings) -> list[Job]:
    return [REFRESH, DETAILS, RETRAIN, PRUNE, *([CRAWL] if settings.crawl else [])]
