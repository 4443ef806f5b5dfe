"""A person at the loopback Discord, who can do only what Discord's own app would let them."""

import asyncio
from dataclasses import dataclass, field

from discord import Permissions

from tests.standins import discord_world as world
from tests.standins.discord_limits import BUTTON, LABEL, SELECTS, STRING_SELECT, TEXT_INPUT, length
from tests.standins.discord_world import APPLICATION_ID, GUILD_ID, Channel, Exchange, Upload, snowflake

SUBCOMMANDS, STRING, INTEGER, USER, NUMBER, ATTACHMENT = (1, 2), 3, 4, 6, 10, 11
OPTIONAL = ("channel_id", "context", "authorizing_integration_owners", "app_permissions", "locale", "guild")


@dataclass(eq=False)
class Person:
    """Each action waits for the first answer that shows something, unless `wait=False`."""

    discord: object = field(repr=False)
    name: str
    channel: Channel = field(repr=False)  # where they type
    is_bot: bool = False
    permissions: Permissions = field(default_factory=world.usual_permissions, repr=False)
    voice: Channel | None = None
    id: int = field(default_factory=snowflake)

    @property
    def mention(self):
        return f"<@{self.id}>"

    def user(self):
        return {
            "id": str(self.id),
            "username": f"user{self.id % 100_000}",
            "global_name": self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.is_bot,
        }

    def member(self):
        permissions = str(self.permissions.value)
        return {"user": self.user(), "roles": [], "joined_at": None, "flags": 0, "permissions": permissions}

    def voice_state(self):
        channel_id = self.voice and str(self.voice.id)
        return {
            "guild_id": str(GUILD_ID),
            "channel_id": channel_id,
            "user_id": str(self.id),
            "session_id": "v",
        }

    async def join_voice(self, channel):
        """None leaves."""
        self.voice = channel
        if self.discord.gateway.intents.voice_states:
            state = self.voice_state() | {"member": self.member()}
            await self.discord.gateway.dispatch("VOICE_STATE_UPDATE", state)

    def vote(self, message, *answers):
        """Answers count from 1."""
        assert message.poll_expiry > self.discord.clock(), "the poll is closed"
        assert len(answers) <= (10 if message.body["poll"].get("allow_multiselect") else 1)
        assert all(1 <= answer <= len(message.answers) for answer in answers)
        message.votes[self.id] = answers

    async def command(self, name, /, *, wait=True, **options):
        """`name` may hold a subcommand: "favorites add". Values are text, numbers, a Person or an Upload."""
        return await self._send(world.COMMAND, self._command_data(name, options), wait=wait)

    async def autocomplete(self, name, /, **options):
        """The last option is the one being typed. The suggestions are in `.choices`."""
        return await self._send(world.AUTOCOMPLETE, self._command_data(name, options, list(options)[-1]))

    async def click(self, message, name, *, wait=True):
        """`name` is as for `Message.control`, or a control kept from before an edit."""
        control = self._control(message, name)
        assert control["type"] == BUTTON
        data = {"component_type": BUTTON, "custom_id": control["custom_id"]}
        return await self._send(world.CLICK, data, message, wait=wait)

    async def select(self, message, name, *values, wait=True):
        """Values are the options' labels or values, or people for a user select."""
        control = self._control(message, name)
        data = {
            "component_type": control["type"],
            "custom_id": control["custom_id"],
            **_chosen(control, values),
        }
        return await self._send(world.CLICK, data, message, wait=wait)

    async def submit(self, opened, fields=None, *, wait=True):
        """Send the modal of the exchange `opened`. Fields go by label or custom_id; others stay as shown."""
        assert opened.modal, f"no modal was opened: {opened}"
        fields, parts = dict(fields or {}), []
        for part in opened.modal["components"]:
            if "content" in part:
                continue
            control = part["component"] if part["type"] == LABEL else part["components"][0]
            label = part.get("label") or control.get("label")
            filled = _filled(control, fields.pop(label, fields.pop(control["custom_id"], None)))
            held = {"component": filled} if part["type"] == LABEL else {"components": [filled]}
            parts.append({"type": part["type"], **held})
        assert not fields, f"the modal has no {list(fields)}"
        data = {"custom_id": opened.modal["custom_id"], "components": parts}
        return await self._send(world.SUBMIT, data, opened.clicked, wait=wait)

    def _control(self, message, name):
        assert message.only_for in (None, self), "only another person sees that message"
        control = name if isinstance(name, dict) else message.control(name)
        assert not control.get("disabled"), f"{name} is disabled"
        return control

    def _context(self, channel):
        return {world.DM: 1, world.GROUP_DM: 2}.get(channel.type, 0)

    def _command_data(self, name, options, focused=None):
        top, *below = name.split()
        assert top in self.discord.commands, f"/{top} is not among {list(self.discord.commands)}"
        declared = command = self.discord.commands[top]
        assert self._context(self.channel) in (command.get("contexts") or (0, 1)), (
            f"/{top} is not offered here"
        )
        assert self.channel.has_bot or 1 in (command.get("integration_types") or ()), "not in a user install"
        data = level = {"id": command["id"], "name": top, "type": 1, "resolved": {}}
        for word in below:
            declared = next(option for option in declared["options"] if option["name"] == word)
            level["options"] = [{"name": word, "type": declared["type"]}]
            level = level["options"][0]
        known = {option["name"]: option for option in declared.get("options", ())}
        assert all(option["type"] not in SUBCOMMANDS for option in known.values()), "a subcommand is needed"
        assert set(options) <= set(known), f"/{name} has only {list(known)}"
        assert focused or all(key in options for key, option in known.items() if option.get("required"))
        assert not focused or known[focused].get("autocomplete"), f"{focused} has no autocomplete"
        level["options"] = [
            {"name": key, "type": known[key]["type"]}
            | (
                {"value": value, "focused": True}
                if key == focused
                else {"value": self._value(known[key], value, data["resolved"])}
            )
            for key, value in options.items()
        ]
        return data

    def _value(self, option, value, resolved):
        if option["type"] == USER:
            resolved.setdefault("users", {})[str(value.id)] = value.user()
            if self.channel.guild_id:
                resolved.setdefault("members", {})[str(value.id)] = value.member()
            return str(value.id)
        if option["type"] == ATTACHMENT:
            assert isinstance(value, Upload)
            attachment = self.discord.store_file(value.filename, value.data)
            attachment["size"] = value.size or attachment["size"]
            resolved.setdefault("attachments", {})[attachment["id"]] = attachment
            return attachment["id"]
        if choices := option.get("choices"):
            assert value in [choice["value"] for choice in choices], f"{value!r} is not among {choices}"
        if option["type"] in (INTEGER, NUMBER):
            assert option.get("min_value", value) <= value <= option.get("max_value", value)
        if option["type"] == STRING:
            assert option.get("min_length", 0) <= length(value) <= option.get("max_length", 6000)
        return value

    async def _send(self, kind, data, message=None, *, wait=True):
        channel = message.channel if message else self.channel
        exchange = Exchange(self, channel, kind, message)
        owners = {"0": str(channel.guild_id or 0)} if channel.has_bot else {"1": str(self.id)}
        payload = {
            "id": str(exchange.id),
            "application_id": str(APPLICATION_ID),
            "type": kind,
            "token": exchange.token,
            "version": 1,
            "data": data,
            "channel": channel.payload(),
            "channel_id": str(channel.id),
            "context": self._context(channel),
            "authorizing_integration_owners": owners,
            "app_permissions": str(channel.bot_permissions.value),
            "attachment_size_limit": 10 * 2**20,
            "locale": "en-US",
        }
        if channel.guild_id:
            guild = {"id": str(channel.guild_id), "locale": "en-US", "features": []}
            payload |= {"guild_id": guild["id"], "guild": guild, "member": self.member()}
        else:
            payload["user"] = self.user()
        if message:
            payload["message"] = message.payload()
        if self.discord.minimal:
            payload = {key: value for key, value in payload.items() if key not in OPTIONAL}
            payload.get("member", {}).pop("permissions", None)
        self.discord.exchanges[exchange.token] = exchange
        await self.discord.gateway.dispatch("INTERACTION_CREATE", payload)
        if wait:
            try:
                await asyncio.wait_for(exchange.answered.wait(), self.discord.patience)
            except TimeoutError:
                raise AssertionError(f"no answer to {data}: {exchange}; {self.discord.violations}") from None
        return exchange


def _chosen(control, values):
    assert control["type"] in SELECTS
    assert control.get("min_values", 1) <= len(values) <= control.get("max_values", 1)
    if control["type"] != STRING_SELECT:
        users = {str(person.id): person.user() for person in values}
        members = {str(person.id): person.member() for person in values}
        return {"values": list(users), "resolved": {"users": users, "members": members}}
    offered = {option[key]: option["value"] for key in ("label", "value") for option in control["options"]}
    assert set(map(str, values)) <= set(offered), f"{values} are not all among {list(offered)}"
    return {"values": [offered[str(value)] for value in values]}


def _filled(control, value):
    filled = {"type": control["type"], "custom_id": control["custom_id"]}
    if control["type"] == TEXT_INPUT:
        text = (control.get("value") or "") if value is None else value
        assert text or not control.get("required", True), f"{control['custom_id']} is required"
        assert length(text) <= (control.get("max_length") or 4000)
        return filled | {"value": text}
    if value is None:
        value = [option["value"] for option in control["options"] if option.get("default")]
    values = value if isinstance(value, list) else [value]
    return filled | (_chosen(control, values) if values or control.get("required", True) else {"values": []})
