from bot.jobs.runner import JobRunner
from data.store.jobs import JobStore


async def run_job(app, job):
    """As a bot that has just started would. Returns the stored record."""
    await JobRunner(app, job).run_if_due()
    return await JobStore(app.db).job(job.name)


def seasons_asked(mal):
    return ["-".join(request.path.split("/")[-2:]) for request in mal.received("/anime/season/")]


def details_asked(mal):
    ends = (request.path.rpartition("/anime/")[2] for request in mal.requests)
    return [int(end) for end in ends if end.isdigit()]
