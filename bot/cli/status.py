"""What is stored and due, and what is wrong."""

import asyncio
from datetime import datetime

from bot.app import App
from bot.cli.session import in_app, start
from bot.cli.terminal import Cell, say, say_json, say_table
from bot.heartbeat import is_beating
from bot.usecases.doctor import Verdict, check_up, describe_model
from bot.usecases.status import read_status
from bot.wording import counted
from data.errors import AniPartyError, InputError
from data.store.jobs import JobRecord

_STYLES = {Verdict.OK: "green", Verdict.NOTE: "yellow", Verdict.PROBLEM: "bold red"}


@in_app
async def show_status(app: App, *, as_json: bool) -> None:
    status, folder = await read_status(app), app.settings.data_dir
    if as_json:
        say_json({"data_dir": str(folder), "running": is_beating(folder), **status.as_dict()})
        return
    loading = ", older ones still to load" if status.loading else ""
    rows = {
        "Bot": "Running" if is_beating(folder) else "Not running",
        "Data folder": str(folder),
        "Catalogue": f"{counted(status.titles, 'title')}{loading}",
        "Relations": f"Known for {counted(status.titles_with_relations, 'title')}",
        "Updated": _when(status.catalog_updated_at),
        "Source": "MyAnimeList's API" if status.uses_api else "MyAnimeList's website",
        "Training lists": f"{status.training_lists:,} with {counted(status.training_entries, 'row')}",
        "Model": describe_model(status),
    }
    say_table(["", ""], ([[(name, "bold")], value] for name, value in rows.items()), align="<<")
    say()
    jobs = (_job_row(job, app.clock()) for job in status.jobs)
    say_table(["Job", "Last success", "Due", "State"], jobs, align="<<<<")


def show_checkup() -> None:
    checkup = asyncio.run(check_up(start()))
    rows: list[list[Cell]] = [
        [[(each.verdict, _STYLES[each.verdict])], [(each.subject, "bold")], each.text]
        for each in checkup.findings
    ]
    say_table(["", "", ""], rows, align="<<<")
    if checkup.invite_url:
        say()
        say("Add the bot to a server with this link:")
        say(checkup.invite_url)
    if problems := [each for each in checkup.findings if each.verdict is Verdict.PROBLEM]:
        error = InputError if any(each.is_bad_setting for each in problems) else AniPartyError
        raise error(f"Found {counted(len(problems), 'problem')} to mend.")


def _job_row(job: JobRecord, now: datetime) -> list[Cell]:
    due = _when(job.due_at) if job.due_at and job.due_at > now else "Now"
    state = (f"Failing since {_when(job.failing_since)}: {job.error}", "red") if job.failing_since else "ok"
    return [job.name, _when(job.succeeded_at), due, [state]]


def _when(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC" if moment else "Never"
