"""A group as an option of a slash command."""

from collections.abc import Sequence

from bot.discord_ui.client import Interaction
from bot.discord_ui.errors import MarkdownError, explain
from bot.usecases.member_names import Person, parse_members
from bot.usecases.members import ListsUnavailableError, NoListError, Source, Who, account_of, find_sources
from bot.wording import listed
from data.results import mention

USERS_HELP = "MAL names, profile links, anilist:NAME or @mentions, split by spaces or commas"

_FAILURES_LENGTH = 1800


def read_users(interaction: Interaction, users: str | None) -> Sequence[Who]:
    """Empty when the option is left out."""
    return parse_members(users, Person(interaction.user.id)) if users and users.strip() else []


async def check_group(interaction: Interaction, who: Sequence[Who]) -> list[Source]:
    """The instant check, to be made before deferring so that its refusal is private."""
    try:
        return await find_sources(interaction.client.app, who)
    except NoListError as error:
        if list(error.user_ids) == [interaction.user.id]:
            raise MarkdownError(
                "You have no list yet; use `/link`, `/import` or `/favorites`, or type a MAL name in `users`."
            ) from None
        whose = listed([mention(user_id) for user_id in error.user_ids])
        raise MarkdownError(
            f"{whose} {'has' if len(error.user_ids) == 1 else 'have'} no list yet; "
            "ask them to use `/link`, `/import` or `/favorites`, or type their MAL name instead."
        ) from None


def spend_fetch(interaction: Interaction, sources: Sequence[Source]) -> None:
    """Count a command against the caller's limit. Those that fetch nothing have a higher one."""
    bot = interaction.client
    (bot.fetch_limit if any(map(account_of, sources)) else bot.rerank_limit).spend(interaction.user.id)


def describe_failures(error: ListsUnavailableError) -> str:
    """A line for each member, and for as many as fit in a message."""
    bullet = "- " if len(error.failures) > 1 else ""
    lines = [
        bullet + (f"{mention(failure.user_id)}: " if failure.user_id else "") + explain(failure.error, 400)
        for failure in error.failures
    ]
    shown = len(lines)
    while len("\n".join(lines[:shown])) > _FAILURES_LENGTH:
        shown -= 1
    rest = [f"The lists of {len(lines) - shown} more could not be had either."] if shown < len(lines) else []
    return "\n".join(lines[:shown] + rest)
