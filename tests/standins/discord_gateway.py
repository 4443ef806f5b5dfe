"""The loopback Discord's gateway: logins, heartbeats, resuming and events."""

import contextlib
import json

from aiohttp import WSMsgType, web
from discord import Intents

from tests.standins.discord_world import APPLICATION_ID, BOT_USER, GUILD_ID, usual_permissions

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 7, 9, 10, 11
PRIVILEGED = Intents(members=True, presences=True, message_content=True).value


class Gateway:
    def __init__(self, discord):
        self._discord = discord
        self._socket = None
        self._transport = None
        self._events = []  # of this session, to be replayed when it resumes
        self.logins = 0
        self.resumes = 0
        self.intents = Intents.none()
        self.heartbeat_ms = 41_250
        self.silent = False  # when set, sockets open but nothing is ever answered

    @property
    def connected(self):
        return self._socket is not None

    async def dispatch(self, name, data):
        event = json.dumps({"op": DISPATCH, "t": name, "s": len(self._events) + 1, "d": data})
        self._events.append(event)
        if self._socket is not None:
            with contextlib.suppress(ConnectionError):
                await self._socket.send_str(event)

    async def drop(self, code=None):
        """Close with a code, or cut the connection without a word."""
        socket, self._socket = self._socket, None
        if code is None:
            self._transport.abort()
        else:
            await socket.close(code=code)

    async def ask_to_reconnect(self):
        socket, self._socket = self._socket, None
        await socket.send_json({"op": RECONNECT, "d": None})

    async def handle(self, request):
        socket = web.WebSocketResponse(compress=False, max_msg_size=0)
        await socket.prepare(request)
        try:
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": self.heartbeat_ms}})
            async for frame in socket:
                if frame.type == WSMsgType.TEXT and not self.silent:
                    await self._receive(socket, request.transport, json.loads(frame.data))
                    self._discord.changed()
        except ConnectionError:
            pass
        finally:
            if self._socket is socket:
                self._socket = None
            self._discord.changed()
        return socket

    async def _receive(self, socket, transport, frame):
        op, data = frame["op"], frame["d"]
        if op == HEARTBEAT:
            await socket.send_json({"op": ACK, "d": None})
        elif op in (IDENTIFY, RESUME) and data["token"] != self._discord.token:
            await socket.close(code=4004)
        elif op == IDENTIFY and data["intents"] & PRIVILEGED:
            self._discord.violations.append("the bot asked for a privileged intent")
            await socket.close(code=4014)
        elif op == IDENTIFY:
            self.logins += 1
            self.intents = Intents._from_value(data["intents"])
            self._socket, self._transport, self._events = socket, transport, []
            await self.dispatch("READY", self._ready())
            if not self._discord.minimal:
                await self.dispatch("GUILD_CREATE", self._guild())
        elif op == RESUME and data["session_id"] != f"session-{self.logins}":
            await socket.send_json({"op": INVALID_SESSION, "d": False})
        elif op == RESUME:
            self.resumes += 1
            self._socket, self._transport = socket, transport
            for event in self._events[data["seq"] or 0 :]:
                await socket.send_str(event)
            await self.dispatch("RESUMED", {})

    def _ready(self):
        return {
            "v": 10,
            "user": BOT_USER,
            "guilds": [] if self._discord.minimal else [{"id": str(GUILD_ID), "unavailable": True}],
            "session_id": f"session-{self.logins}",
            "resume_gateway_url": self._discord.gateway_url,
            "application": {"id": str(APPLICATION_ID), "flags": 0},
        }

    def _guild(self):
        discord = self._discord
        in_voice = [person for person in discord.people if person.voice and self.intents.voice_states]
        everyone = {"id": str(GUILD_ID), "name": "@everyone", "permissions": str(usual_permissions().value)}
        bot = {"user": BOT_USER, "roles": [], "joined_at": None, "flags": 0}
        return {
            "id": str(GUILD_ID),
            "name": "Anime club",
            "owner_id": "1",
            "unavailable": False,
            "member_count": len(discord.people) + 1,
            "roles": [everyone],
            "channels": [c.payload() for c in discord.channels.values() if c.guild_id == GUILD_ID],
            "members": [bot, *(person.member() for person in in_voice)],
            "voice_states": [person.voice_state() for person in in_voice],
            "guild_scheduled_events": list(discord.events.values()),
        }
