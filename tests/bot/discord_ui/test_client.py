import asyncio
from collections import Counter

from bot.discord_ui import about


async def test_a_crowd_is_let_in_over_many_turns_of_the_loop(bot, discord, monkeypatch):
    turn, begun = 0, Counter()
    show = about.tell

    async def counting(*arguments, **options):
        begun[turn] += 1
        await show(*arguments, **options)

    monkeypatch.setattr(about, "tell", counting)
    asked = [await discord.person("Ann").command("help", wait=False) for _ in range(40)]
    while not all(each.answered.is_set() for each in asked):
        turn += 1
        await asyncio.sleep(0)
    assert begun.total() == 40
    assert max(begun.values()) <= 4
