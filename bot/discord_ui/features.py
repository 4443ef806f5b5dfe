"""Everything the bot offers. A new command's module gets a `register` function and a line here."""

from bot.app import App
from bot.discord_ui import about, accounts, compare, explore, favorites, recommend
from bot.discord_ui.client import Bot
from bot.discord_ui.party import command as party


def build_bot(app: App) -> Bot:
    bot = Bot(app)
    recommend.register(bot)
    accounts.register(bot)
    favorites.register(bot)
    party.register(bot)
    explore.register(bot)
    compare.register(bot)
    about.register(bot)
    return bot
