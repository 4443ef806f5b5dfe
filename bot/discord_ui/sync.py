"""Telling Discord about the commands, but only when they have changed."""

import asyncio
import hashlib
import json
import logging
from contextlib import suppress

from bot.discord_ui.client import Bot
from bot.discord_ui.errors import DISCORD_FAILURES

log = logging.getLogger(__name__)

RETRY_SECONDS = 60.0


async def sync_commands(bot: Bot) -> None:
    """Keeps trying until Discord has them. The commands that it already has work meanwhile."""
    settings = bot.app.settings
    commands = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    wanted = json.dumps([settings.discord_api_url, bot.application_id, commands], sort_keys=True)
    digest = hashlib.sha256(wanted.encode()).digest()
    path = settings.data_dir / "commands.sha256"
    with suppress(OSError):
        if path.read_bytes() == digest:
            return
    while True:
        try:
            await bot.tree.sync()
            break
        except DISCORD_FAILURES as error:
            log.warning("Discord did not take the commands, which will be sent again: %s", error)
            await asyncio.sleep(RETRY_SECONDS)
    log.info("Sent %d commands to Discord.", len(commands))
    with suppress(OSError):  # they are then sent once more at the next start
        path.write_bytes(digest)
