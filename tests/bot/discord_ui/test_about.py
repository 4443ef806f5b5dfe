import re

from bot.jobs.schedule import enabled_jobs
from data.sample.load import sample_titles


async def test_help_teaches_exactly_the_commands_that_exist(bot, discord):
    reply = await discord.person("Ann").command("help")
    assert reply.ephemeral
    assert set(re.findall(r"`/(\w+)", reply.text)) == set(discord.commands) - {"help"}


async def test_status_gives_the_ages_and_the_failing_jobs(bot, discord, clock):
    ann = discord.person("Ann")
    well = (await ann.command("status")).text
    assert f"{len(sample_titles())} titles, updated <t:" in well
    assert "None is failing" in well
    await bot.app.db.execute(
        "INSERT INTO jobs (name, due_at, failing_since, error) VALUES ('refresh', ?1, ?1, 'MAL is *down*.')",
        (clock().isoformat(),),
    )
    failing = (await ann.command("status")).text
    assert f"**refresh** began to fail <t:{clock().timestamp():.0f}:R>: MAL is \\*down\\*." in failing


async def test_every_job_failing_at_length_still_fits(start_bot, discord, clock):
    async with start_bot(crawl=True) as bot:
        jobs = enabled_jobs(bot.app.settings)
        for job in jobs:
            await bot.app.db.execute(
                "INSERT INTO jobs (name, due_at, failing_since, error) VALUES (?1, ?2, ?2, ?3)",
                (job.name, clock().isoformat(), "x" * 500),
            )
        assert (await discord.person("Ann").command("status")).text.count("began to fail") == len(jobs)
