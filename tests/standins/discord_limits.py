"""What Discord refuses: its documented size limits, and its OpenAPI file when that is at hand."""

import json
import re
from collections import Counter
from functools import cache

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.real_data import SHARED

OPENAPI = SHARED / "discord" / "openapi.json"
ROW, BUTTON, STRING_SELECT, TEXT_INPUT, LABEL = 1, 2, 3, 4, 18
SELECTS = {3, 5, 6, 7, 8}
COMPONENTS_V2 = 1 << 15
NUMERIC_IDS = (".attachments.id", ".users", ".roles", ".channel_id", ".message_id", ".guild_id")


def length(text):
    """In UTF-16 units, the strictest way in which Discord could count."""
    return len((text or "").encode("utf-16-le", "surrogatepass")) // 2


def _text(what, text, most, least=0):
    if length(text) > most or len((text or "").strip()) < least:
        yield f"{what} has {length(text)} characters, not {least} to {most}: {(text or '')[:60]!r}"


def _count(what, items, most, least=0):
    if not least <= len(items) <= most:
        yield f"{len(items)} {what}, not {least} to {most}"


def _unique(what, values):
    yield from (f"{what} {value!r} occurs {n} times" for value, n in Counter(values).items() if n > 1)


def _url(what, url, most=2048):
    if url is not None and not re.fullmatch(r"(https?|attachment)://\S+", url):
        yield f"{what} is no URL: {url!r}"
    yield from _text(what, url, most)


def controls(components):
    """Every button, select and input, whatever holds it."""
    for part in components or ():
        if "components" in part:
            yield from controls(part["components"])
        elif "component" in part:
            yield part["component"]
        else:
            yield part


def embed_texts(embed):
    """The six kinds of text that count towards a message's total, as (name, text, most, least)."""
    yield "embed title", embed.get("title"), 256, 0
    yield "embed description", embed.get("description"), 4096, 0
    yield "embed author", embed.get("author", {}).get("name"), 256, 0
    yield "embed footer", embed.get("footer", {}).get("text"), 2048, 0
    for field in embed.get("fields", ()):
        yield "field name", field["name"], 256, 0
        yield "field value", field["value"], 1024, 0


def _embeds(embeds):
    yield from _count("embeds", embeds, 10)
    texts = [text for embed in embeds for text in embed_texts(embed)]
    for text in texts:
        yield from _text(*text)
    if (total := sum(length(text[1]) for text in texts)) > 6000:
        yield f"the embeds hold {total} characters, over 6000"
    yield from _unique("embed url", [embed["url"] for embed in embeds if embed.get("url")])
    for embed in embeds:
        yield from _count("fields", embed.get("fields", ()), 25)
        for part in (embed, embed.get("thumbnail", {}), embed.get("image", {})):
            yield from _url("embed url", part.get("url"))
        if not 0 <= embed.get("color", 0) <= 0xFFFFFF:
            yield "embed colour is out of range"


def _control(control):
    if control["type"] == BUTTON:
        yield from _text("button label", control.get("label"), 80, 0 if control.get("emoji") else 1)
        yield from _url("button url", control.get("url"), 512)
    if "url" not in control and "content" not in control:
        yield from _text("custom_id", control.get("custom_id"), 100, 1)
    if control["type"] in SELECTS:
        yield from _text("placeholder", control.get("placeholder"), 150)
        most = len(control["options"]) if control["type"] == STRING_SELECT else 25
        if not control.get("min_values", 1) <= control.get("max_values", 1) <= most:
            yield f"select {control['custom_id']!r} allows more values than it has, or fewer than it needs"
    if control["type"] == STRING_SELECT:
        options = control["options"]
        yield from _count("select options", options, 25, 1)
        yield from _count("chosen options", [o for o in options if o.get("default")], control["max_values"])
        yield from _unique("option value", [option["value"] for option in options])
        for option in options:
            yield from _text("option label", option["label"], 100, 1)
            yield from _text("option value", option["value"], 100, 1)
            yield from _text("option description", option.get("description"), 100)
    if control["type"] == TEXT_INPUT:
        yield from _text("input label", control.get("label"), 45)
        yield from _text("input placeholder", control.get("placeholder"), 100)
        yield from _text("input value", control.get("value"), min(control.get("max_length") or 4000, 4000))


def _controls(components):
    found = list(controls(components))
    yield from _unique("custom_id", [control["custom_id"] for control in found if "custom_id" in control])
    for control in found:
        yield from _control(control)


def _poll(poll):
    yield from _text("poll question", poll["question"].get("text"), 300, 1)
    yield from _count("poll answers", poll["answers"], 10, 1)
    for answer in poll["answers"]:
        yield from _text("poll answer", answer["poll_media"].get("text"), 55, 1)
    if poll.get("duration", 24) not in range(1, 769):
        yield f"a poll lasts 1 to 768 whole hours, not {poll['duration']}"


def message_problems(message):
    """Of a whole message as it would stand after being sent or edited."""
    if (message.get("flags") or 0) & COMPONENTS_V2:
        yield "the stand-in does not know Components V2"
    if not any(message.get(part) for part in ("content", "embeds", "components", "attachments", "poll")):
        yield "the message is empty"
    yield from _text("content", message.get("content"), 2000)
    yield from _embeds(message.get("embeds") or [])
    rows = message.get("components") or []
    yield from _count("rows", rows, 5)
    for row in rows:
        has_select = any(control["type"] in SELECTS for control in row["components"])
        yield from _count("controls in a row", row["components"], 1 if has_select else 5, 1)
    yield from _controls(rows)
    if message.get("poll"):
        yield from _poll(message["poll"])


def modal_problems(modal):
    yield from _text("modal title", modal["title"], 45, 1)
    yield from _text("custom_id", modal["custom_id"], 100, 1)
    yield from _count("modal components", modal["components"], 5, 1)
    for part in modal["components"]:
        if part["type"] == LABEL:
            yield from _text("label", part["label"], 45, 1)
            yield from _text("label description", part.get("description"), 100)
    yield from _controls(modal["components"])


def choice_problems(choices):
    yield from _count("choices", choices, 25)
    for choice in choices:
        yield from _text("choice name", choice["name"], 100, 1)
        yield from _text("choice value", str(choice["value"]), 100)


def event_problems(event):
    yield from _text("event name", event["name"], 100, 1)
    yield from _text("event description", event.get("description"), 1000)
    if event["entity_type"] == 3:
        yield from _text("event location", (event.get("entity_metadata") or {}).get("location"), 100, 1)
        if not event.get("scheduled_end_time"):
            yield "an external event needs an end time"
    elif not event.get("channel_id"):
        yield "a voice event needs a channel"


def _option_problems(option):
    if not re.fullmatch(r"[-\w]{1,32}", option["name"]) or option["name"] != option["name"].lower():
        yield f"{option['name']!r} is no valid name"
    yield from _text(f"description of {option['name']}", option.get("description"), 100, 1)
    yield from choice_problems(option.get("choices", ()))
    if option.get("choices") and option.get("autocomplete"):
        yield f"{option['name']} has both choices and autocomplete"
    children = option.get("options", ())
    yield from _count(f"options of {option['name']}", children, 25)
    yield from _unique("option name", [child["name"] for child in children])
    required = [child.get("required", False) for child in children]
    if required != sorted(required, reverse=True):
        yield f"the required options of {option['name']} do not come first"
    for child in children:
        yield from _option_problems(child)


def _command_length(part):
    own = sum(length(str(part.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(_command_length, [*part.get("options", ()), *part.get("choices", ())]))


def command_problems(commands):
    yield from _count("commands", commands, 100)
    for command in commands:
        yield from _option_problems(command)
        if _command_length(command) > 8000:
            yield f"/{command['name']} holds over 8000 characters"


@cache
def _openapi():
    return json.loads(OPENAPI.read_text())


@cache
def _validator(method, route):
    body = _openapi()["paths"][route][method.lower()].get("requestBody")
    schema = body["content"]["application/json"]["schema"] if body else {}
    return Draft202012Validator({**schema, "components": _openapi()["components"]})


def _ids_as_text(value, path=""):
    """discord.py sends some ids as numbers, which Discord takes although its schemas say text."""
    if isinstance(value, dict):
        return {key: _ids_as_text(part, f"{path}.{key}") for key, part in value.items()}
    if isinstance(value, list):
        return [_ids_as_text(part, path) for part in value]
    return str(value) if isinstance(value, int) and path.endswith(NUMERIC_IDS) else value


def schema_problems(method, route, body):
    """Nothing when the OpenAPI file is absent. `route` is spelt as in that file."""
    if OPENAPI.exists() and (error := best_match(_validator(method, route).iter_errors(_ids_as_text(body)))):
        yield f"openapi.json refuses {error.json_path}: {error.message[-300:]}"
