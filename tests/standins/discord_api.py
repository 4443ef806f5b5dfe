"""The loopback Discord's HTTP routes. Each takes the body, the files and the parts of its path."""

import time
from datetime import UTC, datetime, timedelta

from tests.standins import discord_limits as limits
from tests.standins import discord_world as world
from tests.standins.discord_world import APPLICATION_ID, BOT_USER, GUILD_ID, Message, Refusal, snowflake

ANSWER_SECONDS = 3
TOKEN_SECONDS = 15 * 60
USER_INSTALL_FOLLOWUPS = 5
_REPLIES = {world.MESSAGE, world.THINKING}
_REWRITES = {world.SILENT, world.REWRITE}
ALLOWED_ANSWERS = {
    world.COMMAND: {*_REPLIES, world.MODAL},
    world.CLICK: {*_REPLIES, *_REWRITES, world.MODAL},
    world.AUTOCOMPLETE: {world.CHOICES},
    world.SUBMIT: {*_REPLIES, *_REWRITES},
}


class Api:
    def __init__(self, discord):
        self.discord = discord

    def routes(self):
        """Spelt as in openapi.json."""
        hook = "/webhooks/{webhook_id}/{webhook_token}"
        message = "/channels/{channel_id}/messages/{message_id}"
        events = "/guilds/{guild_id}/scheduled-events"
        event = events + "/{guild_scheduled_event_id}"
        return [
            ("GET", "/users/@me", lambda body, files: BOT_USER),
            ("GET", "/oauth2/applications/@me", self.application),
            ("GET", "/applications/@me", self.application),
            ("GET", "/applications/{application_id}/commands", self.get_commands),
            ("PUT", "/applications/{application_id}/commands", self.put_commands),
            ("POST", "/interactions/{interaction_id}/{interaction_token}/callback", self.callback),
            ("POST", hook, self.follow_up),
            *(
                (method, f"{hook}/messages/{which}", handler)
                for which in ("@original", "{message_id}")
                for method, handler in [
                    ("GET", self.get_reply),
                    ("PATCH", self.edit_reply),
                    ("DELETE", self.delete_reply),
                ]
            ),
            ("GET", "/channels/{channel_id}", self.get_channel),
            ("POST", "/channels/{channel_id}/messages", self.post),
            ("GET", message, self.get_message),
            ("PATCH", message, self.edit_message),
            ("DELETE", message, self.delete_message),
            ("POST", "/channels/{channel_id}/polls/{message_id}/expire", self.end_poll),
            ("GET", "/channels/{channel_id}/polls/{message_id}/answers/{answer_id}", self.get_voters),
            ("POST", events, self.create_event),
            ("GET", events, lambda body, files, guild_id: list(self.discord.events.values())),
            ("GET", event, self.get_event),
            ("PATCH", event, self.edit_event),
            ("DELETE", event, self.delete_event),
        ]

    def violation(self, status, code, problem):
        """A refusal that is the bot's own fault."""
        self.discord.violations.append(problem)
        return Refusal(status, code, problem)

    def check(self, problems):
        if found := list(problems):
            raise self.violation(400, 50035, "; ".join(found))

    def application(self, body, files):
        return {
            "id": str(APPLICATION_ID),
            "name": "AniParty",
            "description": "",
            "icon": None,
            "bot_public": self.discord.bot_public,
            "bot_require_code_grant": False,
            "owner": {**BOT_USER, "id": "1", "username": "owner", "bot": False},
            "verify_key": "0" * 64,
            "flags": 0,
            **self.discord.application,
        }

    def get_commands(self, body, files, application_id):
        return list(self.discord.commands.values())

    def put_commands(self, body, files, application_id):
        self.check(limits.command_problems(body))
        self.discord.syncs += 1
        self.discord.commands = {
            command["name"]: {**command, "id": str(snowflake()), "application_id": application_id}
            for command in body
        }
        return self.get_commands(body, files, application_id)

    def _write(self, message, body, files, *, by_interaction):
        is_new = not message.history
        if message.body.get("poll") or (body.get("poll") and not is_new):
            raise self.violation(
                400, 520003, "a poll's message cannot be edited, nor a poll added by an edit"
            )
        merged = {**message.body, **body}
        if "attachments" in body:
            kept = {entry["id"]: entry for entry in message.body.get("attachments") or ()}
            merged["attachments"] = [
                kept.get(str(entry["id"])) or self.discord.store_file(*files[f"files[{entry['id']}]"])
                for entry in body["attachments"] or ()
            ]
        self.check(limits.message_problems(merged))
        if body.get("poll"):
            _require(message.channel, "send_polls")
            message.poll_expiry = self.discord.clock() + timedelta(hours=body["poll"].get("duration", 24))
        message.body, message.loading, message.changed_at = merged, False, time.perf_counter()
        message.files = {a["filename"]: self.discord.files[a["id"]] for a in merged.get("attachments") or ()}
        message.history.append(merged)
        message.pings |= world.pinged(body, by_interaction=by_interaction)
        self.discord.by_id[message.id] = message
        # Several clicks on one message may be answered by a single edit.
        for exchange in self.discord.awaiting_edit.pop(message.id, ()):
            exchange.mark_answered()
        return message

    def _new_reply(self, exchange, body):
        barred = not exchange.channel.has_bot and not exchange.person.permissions.use_external_apps
        private = (body.get("flags") or 0) & world.EPHEMERAL or barred
        return Message(exchange.channel, only_for=exchange.person if private else None)

    def callback(self, body, files, interaction_id, interaction_token):
        exchange = self.discord.exchanges.get(interaction_token)
        if exchange is None:
            raise self.violation(404, 10062, "an unknown interaction was answered")
        if exchange.answer_type is not None:
            raise self.violation(400, 40060, f"{exchange} was answered twice")
        if (waited := time.perf_counter() - exchange.sent_at) > ANSWER_SECONDS:
            raise self.violation(404, 10062, f"the first answer came after {waited:.1f} s")
        kind, data = body["type"], body.get("data") or {}
        if kind not in ALLOWED_ANSWERS[exchange.type] or (kind in _REWRITES and exchange.clicked is None):
            raise self.violation(400, 50035, f"answer type {kind} to interaction type {exchange.type}")
        if kind == world.CHOICES:
            self.check(limits.choice_problems(data["choices"]))
            exchange.choices = data["choices"]
        elif kind == world.MODAL:
            self.check(limits.modal_problems(data))
            exchange.modal = data
        else:
            message = exchange.clicked if kind in _REWRITES else self._new_reply(exchange, data)
            if kind == world.THINKING:
                message.loading = True
                self.discord.by_id[message.id] = message
            elif kind == world.SILENT:
                self.discord.awaiting_edit.setdefault(message.id, []).append(exchange)
            else:
                self._write(_existing(message), data, files, by_interaction=True)
            exchange.original = message
        exchange.answer_type, exchange.acknowledged_at = kind, time.perf_counter()
        if not exchange.deferred:
            exchange.mark_answered()
        answer = {"interaction": {"id": interaction_id, "type": exchange.type}, "resource": {"type": kind}}
        if message := exchange.original:
            answer["interaction"] |= {
                "response_message_id": str(message.id),
                "response_message_loading": message.loading,
                "response_message_ephemeral": message.ephemeral,
            }
            if not exchange.deferred:
                answer["resource"]["message"] = message.payload()
        return answer

    def _exchange(self, token):
        exchange = self.discord.exchanges.get(token)
        if exchange is None or exchange.answer_type is None:
            raise Refusal(404, 10015, "Unknown Webhook")
        if time.perf_counter() - exchange.sent_at > TOKEN_SECONDS:
            raise Refusal(401, 50027, "Invalid Webhook Token")
        return exchange

    def follow_up(self, body, files, webhook_id, webhook_token):
        exchange = self._exchange(webhook_token)
        if (
            exchange.answer_type == world.THINKING
            and exchange.original.loading
            and not exchange.original.deleted
        ):
            if (body.get("flags") or 0) & world.EPHEMERAL and not exchange.original.ephemeral:
                self.discord.violations.append("a private follow-up filled a public deferral, so all saw it")
            message = self._write(exchange.original, body, files, by_interaction=True)
        else:
            if not exchange.channel.has_bot and len(exchange.followups) >= USER_INSTALL_FOLLOWUPS:
                raise self.violation(400, 40094, "too many follow-ups for a user install")
            message = self._write(self._new_reply(exchange, body), body, files, by_interaction=True)
            exchange.followups.append(message)
        exchange.mark_answered()
        return message.payload()

    def _reply(self, token, message_id):
        exchange = self._exchange(token)
        own = {str(message.id): message for message in (exchange.original, *exchange.followups) if message}
        return _existing(exchange.original if message_id is None else own.get(message_id))

    def get_reply(self, body, files, webhook_id, webhook_token, message_id=None):
        return self._reply(webhook_token, message_id).payload()

    def edit_reply(self, body, files, webhook_id, webhook_token, message_id=None):
        message = self._write(self._reply(webhook_token, message_id), body, files, by_interaction=True)
        self._exchange(webhook_token).mark_answered()
        return message.payload()

    def delete_reply(self, body, files, webhook_id, webhook_token, message_id=None):
        self._reply(webhook_token, message_id).deleted = True

    def _channel(self, channel_id, *permissions):
        channel = self.discord.channels.get(int(channel_id))
        if channel is None:
            raise Refusal(404, 10003, "Unknown Channel")
        if not channel.has_bot or not channel.bot_permissions.view_channel:
            raise Refusal(403, 50001, "Missing Access")
        _require(channel, *permissions)
        return channel

    def _message(self, channel_id, message_id, *permissions):
        channel = self._channel(channel_id, *permissions)
        message = self.discord.by_id.get(int(message_id))
        return _existing(
            message if message and message.channel is channel and not message.ephemeral else None
        )

    def get_channel(self, body, files, channel_id):
        return self._channel(channel_id).payload()

    def post(self, body, files, channel_id):
        channel = self._channel(channel_id, "send_messages", *(["embed_links"] if body.get("embeds") else []))
        if body.get("message_reference"):
            _require(channel, "read_message_history")
        if body.get("enforce_nonce"):
            for message in self.discord.messages(channel):
                if message.body.get("nonce") == body["nonce"]:
                    return message.payload()
        return self._write(Message(channel), body, files, by_interaction=False).payload()

    def get_message(self, body, files, channel_id, message_id):
        message = self._message(channel_id, message_id, "read_message_history")
        payload = message.payload()
        # The tally of a closed poll takes a moment, so the first look at it is not final.
        if message.poll_expiry and message.poll_expiry <= self.discord.clock():
            message.poll_final = True
        return payload

    def edit_message(self, body, files, channel_id, message_id):
        return self._write(self._message(channel_id, message_id), body, files, by_interaction=False).payload()

    def delete_message(self, body, files, channel_id, message_id):
        self._message(channel_id, message_id).deleted = True

    def end_poll(self, body, files, channel_id, message_id):
        message = self._message(channel_id, message_id)
        if message.poll_expiry is None:
            raise self.violation(400, 520006, "a message without a poll was ended")
        if message.poll_expiry <= self.discord.clock():
            raise Refusal(400, 520001, "Poll expired")
        message.poll_expiry = self.discord.clock()
        payload = message.payload()
        message.poll_final = True
        return payload

    def get_voters(self, body, files, channel_id, message_id, answer_id):
        """All in one page."""
        votes = self._message(channel_id, message_id, "read_message_history").votes
        return {
            "users": [each.user() for each in self.discord.people if int(answer_id) in votes.get(each.id, ())]
        }

    def _save_event(self, event, *, is_moved):
        self.check(limits.event_problems(event))
        if event["entity_type"] != 3:
            self._channel(event["channel_id"], "connect", "create_events")
        start = datetime.fromisoformat(event["scheduled_start_time"]).astimezone(UTC)
        end = event.get("scheduled_end_time")
        if (is_moved and start <= self.discord.clock()) or (end and datetime.fromisoformat(end) <= start):
            raise self.violation(400, 50035, "an event starts in the past, or ends before it starts")
        self.discord.events[event["id"]] = event
        return event

    def create_event(self, body, files, guild_id):
        if int(guild_id) != GUILD_ID:
            raise Refusal(404, 10004, "Unknown Guild")
        _require(self.discord.channel, "create_events")
        if len(self.discord.events) >= 100:
            raise Refusal(400, 30038, "Maximum number of uncompleted guild scheduled events reached (100)")
        event = {**body, "id": str(snowflake()), "guild_id": guild_id, "status": 1}
        return self._save_event(event, is_moved=True)

    def get_event(self, body, files, guild_id, guild_scheduled_event_id):
        if guild_scheduled_event_id not in self.discord.events:
            raise Refusal(404, 10070, "Unknown Guild Scheduled Event")
        return self.discord.events[guild_scheduled_event_id]

    def edit_event(self, body, files, **path):
        _require(self.discord.channel, "create_events")
        event = self.get_event(body, files, **path) | body
        return self._save_event(event, is_moved="scheduled_start_time" in body)

    def delete_event(self, body, files, **path):
        del self.discord.events[self.get_event(body, files, **path)["id"]]


def _require(channel, *permissions):
    if not all(getattr(channel.bot_permissions, name) for name in permissions):
        raise Refusal(403, 50013, "Missing Permissions")


def _existing(message):
    if message is None or message.deleted:
        raise Refusal(404, 10008, "Unknown Message")
    return message
