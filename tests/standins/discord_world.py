"""The things that the loopback Discord keeps: people, channels, messages and interactions."""

import asyncio
import itertools
import re
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from discord import Permissions

from tests.standins.discord_limits import controls, embed_texts

EPHEMERAL, LOADING = 1 << 6, 1 << 7
TEXT, DM, VOICE, GROUP_DM = 0, 1, 2, 3
COMMAND, CLICK, AUTOCOMPLETE, SUBMIT = 2, 3, 4, 5
MESSAGE, THINKING, SILENT, REWRITE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9

APPLICATION_ID = 900_000_000_000_000_001
GUILD_ID = 900_000_000_000_000_002
BOT_USER = {
    "id": str(APPLICATION_ID),
    "username": "AniParty",
    "discriminator": "0",
    "avatar": None,
    "bot": True,
}
_serial = itertools.count()


def snowflake():
    """Discord's ids hold the time at which they were made, and discord.py reads it."""
    return (int(time.time() * 1000) - 1_420_070_400_000) << 22 | next(_serial) % (1 << 22)


def usual_permissions():
    return Permissions(
        view_channel=True,
        send_messages=True,
        send_messages_in_threads=True,
        embed_links=True,
        attach_files=True,
        read_message_history=True,
        send_polls=True,
        create_events=True,
        connect=True,
        use_application_commands=True,
        use_external_apps=True,
    )


class Refusal(Exception):  # noqa: N818
    """An error reply, with Discord's own code."""

    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code


@dataclass(eq=False)
class Channel:
    name: str
    type: int = TEXT
    guild_id: int | None = GUILD_ID
    has_bot: bool = True  # False where the app is there only as somebody's user install
    bot_permissions: Permissions = field(default_factory=usual_permissions)
    id: int = field(default_factory=snowflake)

    def payload(self):
        if self.guild_id is None:
            return {"id": str(self.id), "type": self.type, "name": self.name, "recipients": []}
        denied = usual_permissions().value & ~self.bot_permissions.value
        overwrite = {"id": str(APPLICATION_ID), "type": 1, "allow": "0", "deny": str(denied)}
        return {
            "id": str(self.id),
            "guild_id": str(self.guild_id),
            "type": self.type,
            "name": self.name,
            "position": 0,
            "permission_overwrites": [overwrite],
            "bitrate": 64_000,
            "user_limit": 0,
        }


@dataclass(frozen=True)
class Upload:
    """A file given as a command's option. `size` overrides what Discord says of it."""

    filename: str
    data: bytes
    size: int | None = None


@dataclass(eq=False)
class Message:
    """Changes in place as the bot edits it."""

    channel: Channel
    body: dict = field(default_factory=dict)
    only_for: object = None  # the Person who alone sees an ephemeral message
    loading: bool = False
    deleted: bool = False
    files: dict = field(default_factory=dict)  # name -> bytes
    pings: set = field(default_factory=set)  # user ids, "everyone" and "role:ID"
    history: list = field(default_factory=list)  # every body that it has had
    changed_at: float = 0.0
    votes: dict = field(default_factory=dict)  # user id -> answer ids
    poll_expiry: datetime | None = None
    poll_final: bool = False
    id: int = field(default_factory=snowflake)

    def __repr__(self):
        return f"<Message {self.text[:400]!r}>"

    @property
    def ephemeral(self):
        return self.only_for is not None

    @property
    def content(self):
        return self.body.get("content") or ""

    @property
    def embeds(self):
        return self.body.get("embeds") or []

    @property
    def controls(self):
        return list(controls(self.body.get("components")))

    @property
    def labels(self):
        """Of the buttons, and the placeholders of the selects."""
        return [control.get("label") or control.get("placeholder") or "" for control in self.controls]

    @property
    def text(self):
        """The content and all the embeds' text."""
        parts = [self.content, *(text[1] for embed in self.embeds for text in embed_texts(embed))]
        return "\n".join(filter(None, parts))

    @property
    def anime_ids(self):
        """Of the cards, in order."""
        links = (re.fullmatch(r"https://myanimelist\.net/anime/(\d+)", e.get("url", "")) for e in self.embeds)
        return [int(link[1]) for link in links if link]

    @property
    def answers(self):
        """Of the poll."""
        return [answer["poll_media"]["text"] for answer in self.body["poll"]["answers"]]

    def control(self, name):
        """By its label, placeholder, emoji or custom_id; failing that, by a part of just one of those."""

        def names(control):
            emoji = (control.get("emoji") or {}).get("name")
            return [n for n in (*map(control.get, ("label", "placeholder", "custom_id")), emoji) if n]

        found = [c for c in self.controls if name in names(c)]
        found = found or [c for c in self.controls if any(name in n for n in names(c))]
        assert len(found) == 1, f"{len(found)} controls match {name!r} among {self.labels} in {self}"
        return found[0]

    def payload(self):
        payload = {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "author": BOT_USER,
            "type": 0,
            "content": self.content,
            "embeds": self.embeds,
            "components": self.body.get("components") or [],
            "attachments": self.body.get("attachments") or [],
            "flags": EPHEMERAL * self.ephemeral | LOADING * self.loading,
            "timestamp": datetime.now(UTC).isoformat(),
            "edited_timestamp": None,
            "tts": False,
            "pinned": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
        }
        if poll := self.body.get("poll"):
            cast = [answer for answers in self.votes.values() for answer in answers]
            counts = [{"id": n, "count": cast.count(n), "me_voted": False} for n in sorted(set(cast))]
            payload["poll"] = {
                **poll,
                "answers": [{**answer, "answer_id": n} for n, answer in enumerate(poll["answers"], 1)],
                "expiry": self.poll_expiry.isoformat(),
                "results": {"is_finalized": self.poll_final, "answer_counts": counts},
            }
        return payload


def pinged(body, *, by_interaction):
    """Whom a message's text notifies."""
    content = body.get("content") or ""
    allowed = body.get("allowed_mentions")
    if allowed is None:
        allowed = {"parse": ["users"] if by_interaction else ["users", "roles", "everyone"]}

    def permitted(kind, pattern):
        listed = set(map(str, allowed.get(kind) or ()))
        return [n for n in re.findall(pattern, content) if kind in allowed.get("parse", ()) or n in listed]

    everyone = "everyone" in allowed.get("parse", ()) and re.search(r"@(everyone|here)", content)
    return {
        *map(int, permitted("users", r"<@!?(\d+)>")),
        *(f"role:{n}" for n in permitted("roles", r"<@&(\d+)>")),
        *(["everyone"] if everyone else []),
    }


@dataclass(eq=False)
class Exchange:
    """One interaction and the bot's answers to it. Times are from `time.perf_counter`."""

    person: object
    channel: Channel
    type: int
    clicked: Message | None = None
    id: int = field(default_factory=snowflake)
    sent_at: float = field(default_factory=time.perf_counter)
    acknowledged_at: float | None = None
    answered_at: float | None = None
    answer_type: int | None = None
    original: Message | None = None
    followups: list = field(default_factory=list)
    choices: list | None = None
    modal: dict | None = None
    answered: asyncio.Event = field(default_factory=asyncio.Event)

    def __repr__(self):
        return f"<Exchange type {self.type} answered by {self.answer_type}: {self.message}>"

    @property
    def token(self):
        return f"token-{self.id}"

    @property
    def deferred(self):
        return self.answer_type in (THINKING, SILENT)

    @property
    def message(self):
        """The latest follow-up, or else the reply, which for a rewritten message is that message."""
        return self.followups[-1] if self.followups else self.original

    @property
    def text(self):
        return self.message.text

    @property
    def ephemeral(self):
        return self.message.ephemeral

    def mark_answered(self):
        if not self.answered.is_set():
            self.answered_at = time.perf_counter()
            self.answered.set()
