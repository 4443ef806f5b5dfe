"""A Discord on loopback, for an unpatched discord.py in this process or another.

    async with FakeDiscord() as discord:
        ...  # start the bot with discord.environment
        await discord.ready()
        reply = await discord.person("Ann").command("recommend", users="ann")

Leaving the block fails if the bot broke any of Discord's rules.
"""

import asyncio
import json
import re
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from data.clock import system_clock
from tests.standins import discord_world as world
from tests.standins.discord_api import Api
from tests.standins.discord_gateway import Gateway
from tests.standins.discord_limits import schema_problems
from tests.standins.discord_people import Person
from tests.standins.discord_world import Channel, Refusal, snowflake

TOKEN = "loopback.dummy.token"
PREFIX = "/api/v10"


@dataclass
class Request:
    method: str
    path: str
    body: object
    at: float
    status: int | None = None


@dataclass
class Fault:
    pattern: str
    times: int
    status: int | None
    code: int
    seconds: float


class FakeDiscord:
    def __init__(self, *, check_schema=True, clock=system_clock, patience=20):
        self.check_schema = check_schema
        self.clock = clock  # for polls and events
        self.patience = patience  # seconds that a test waits for an answer
        self.token = TOKEN  # change it, and the bot's token is a bad one
        self.bot_public = False
        self.application = {}  # further fields of the application object
        self.minimal = False  # when set, the gateway sends no server, and interactions no optional field
        self.violations = []
        self.requests = []
        self.commands = {}
        self.syncs = 0
        self.people = []
        self.channels = {}
        self.by_id = {}  # messages
        self.exchanges = {}
        self.awaiting_edit = {}
        self.events = {}
        self.files = {}
        self.channel = self.add_channel("anime-night")
        self.voice = self.add_channel("Cinema", type=world.VOICE)
        self.gateway = Gateway(self)
        self._api = Api(self)
        self._faults = []
        self._holds = {}  # event -> pattern
        self._change = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=25 * 2**20)
        app.router.add_get("/gateway{tail:/?}", self.gateway.handle)
        app.router.add_get("/attachments/{id}/{name}", self._download)
        for method, route, handler in self._api.routes():
            app.router.add_route(method, PREFIX + route, partial(self._serve, route, handler))
        app.router.add_route("*", "/{tail:.*}", self._unknown)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self._address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url = f"http://{self._address}{PREFIX}"
        self.gateway_url = f"ws://{self._address}/gateway"
        return self

    async def __aexit__(self, error_type, error, traceback):
        await self._runner.cleanup()
        assert not self.violations, "Discord would have refused:\n" + "\n".join(self.violations)

    @property
    def environment(self):
        return {
            "DISCORD_TOKEN": TOKEN,
            "ANIPARTY_DISCORD_API_URL": self.api_url,
            "ANIPARTY_DISCORD_GATEWAY_URL": self.gateway_url,
        }

    def person(self, name, channel=None, **details):
        self.people.append(Person(self, name, channel or self.channel, **details))
        return self.people[-1]

    def add_channel(self, name, **details):
        channel = Channel(name, **details)
        self.channels[channel.id] = channel
        return channel

    def dm(self):
        """With the bot."""
        return self.add_channel("dm", type=world.DM, guild_id=None)

    def group_dm(self):
        """Among friends, one of whom has the app as a user install."""
        return self.add_channel("friends", type=world.GROUP_DM, guild_id=None, has_bot=False)

    def foreign_channel(self):
        """In a server that has not added the bot."""
        return self.add_channel("elsewhere", guild_id=snowflake(), has_bot=False)

    async def set_bot_permissions(self, channel=None, **permissions):
        """Those of the main channel also stand for the server's."""
        channel = channel or self.channel
        channel.bot_permissions.update(**permissions)
        await self.gateway.dispatch("CHANNEL_UPDATE", channel.payload())

    def messages(self, channel=None):
        """What everyone sees there, oldest first."""
        there = [message for message in self.by_id.values() if message.channel is (channel or self.channel)]
        return [message for message in there if not message.ephemeral and not message.deleted]

    @property
    def pings(self):
        return set().union(*(message.pings for message in self.by_id.values()))

    def close_poll(self, message):
        """As when its time is up."""
        message.poll_expiry = self.clock()

    def fail(self, pattern, status, *, times=1, code=0, retry_after=0.05):
        """Answer so to the next requests whose "METHOD /path" the regular expression is found in."""
        self._faults.append(Fault(pattern, times, status, code, retry_after))

    def delay(self, pattern, seconds, *, times=1):
        """Hold such requests before they take effect, so that later ones overtake them."""
        self._faults.append(Fault(pattern, times, None, 0, seconds))

    @contextmanager
    def holding(self, pattern):
        """Such requests are received, but take no effect until the block ends."""
        released = asyncio.Event()
        self._holds[released] = pattern
        try:
            yield
        finally:
            del self._holds[released]
            released.set()

    def recover(self):
        self._faults.clear()

    def changed(self):
        self._change.set()
        self._change = asyncio.Event()

    async def until(self, condition, seconds=None):
        """Wait until `condition()` gives something true, which is returned."""
        try:
            async with asyncio.timeout(seconds or self.patience):
                while not (found := condition()):
                    await self._change.wait()
        except TimeoutError:
            latest = list(self.by_id.values())[-3:]
            raise AssertionError(f"it never happened; {self.violations}; latest: {latest}") from None
        return found

    async def ready(self, logins=1):
        """Wait until a bot has its commands here and is on the gateway, after that many logins in all."""
        await self.until(lambda: self.commands and self.gateway.connected and self.gateway.logins >= logins)

    def store_file(self, filename, data):
        key = str(snowflake())
        self.files[key] = data
        url = f"http://{self._address}/attachments/{key}/file"
        return {"id": key, "filename": filename, "size": len(data), "url": url, "proxy_url": url}

    async def _download(self, request):
        return await self._fault(request) or web.Response(body=self.files[request.match_info["id"]])

    async def _unknown(self, request):
        self.violations.append(f"the stand-in has no route for {request.method} {request.path}")
        return _json({"code": 0, "message": "404: Not Found"}, 404)

    async def _fault(self, request):
        line = f"{request.method} {request.path.removeprefix(PREFIX)}"
        for released in [event for event, pattern in self._holds.items() if re.search(pattern, line)]:
            await released.wait()
        fault = next((f for f in self._faults if f.times and re.search(f.pattern, line)), None)
        if fault is None:
            return None
        fault.times -= 1
        if fault.status is None:
            return await asyncio.sleep(fault.seconds)
        body = {"code": fault.code, "message": "A fault", "retry_after": fault.seconds, "global": False}
        return _json(body, fault.status)

    async def _serve(self, route, handler, request):
        body, files = await _read(request)
        record = Request(request.method, request.path.removeprefix(PREFIX), body, time.perf_counter())
        self.requests.append(record)
        response = await self._fault(request)
        try:
            if response is None:
                if "_token}" not in route and request.headers.get("Authorization") != f"Bot {self.token}":
                    raise Refusal(401, 0, "401: Unauthorized")
                if self.check_schema and body is not None:
                    self._api.check(schema_problems(request.method, route, body))
                response = _json(handler(body, files, **request.match_info))
        except Refusal as refusal:
            response = _json({"code": refusal.code, "message": str(refusal)}, refusal.status)
        except Exception as error:
            self.violations.append(f"the stand-in could not read {request.method} {route}: {error!r}")
            raise
        record.status = response.status
        self.changed()
        return response


async def _read(request):
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.body_exists else None), {}
    form = await request.post()
    files = {key: (part.filename, part.file.read()) for key, part in form.items() if key != "payload_json"}
    return json.loads(form["payload_json"]), files


def _json(body, status=200):
    if body is None:
        return web.Response(status=204)
    # discord.py wants this exact content type, and without Via it takes a 429 for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)
