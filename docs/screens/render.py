"""Draws messages and forms from the loopback Discord as a picture, at a phone's width.

It is an approximation of Discord's look. Covers are placeholders, and nothing is fetched.
"""

import base64
import os
import re
import shutil
import subprocess
import tempfile
import zlib
from datetime import UTC, datetime
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from PIL import Image, ImageChops

WIDTH, MOST_HEIGHT, SCALE = 400, 6000, 2
TIME_STYLES = {"t": "%H:%M", "d": "%d/%m/%Y", "D": "%d %B %Y", "F": "%A, %d %B %Y %H:%M"}
LINE_STYLES = {"-# ": "small", "### ": "heading", "## ": "heading", "# ": "heading", "> ": "quote"}
_markdown = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable(["entity", "image"])


def _time(match):
    moment = datetime.fromtimestamp(int(match[1]), UTC)
    if match[2] == "R":
        hours = round((moment - datetime.now(UTC)).total_seconds() / 3600)
        span = f"{abs(hours)} hours" if abs(hours) < 48 else f"{abs(hours) // 24} days"
        shown = f"in {span}" if hours > 0 else f"{span} ago" if hours else "just now"
    else:
        shown = moment.strftime(TIME_STYLES.get(match[2], "%d %B %Y %H:%M"))
    return f'<span class="time">{shown}</span>'


def _line(line, names):
    prefix = next((prefix for prefix in LINE_STYLES if line.startswith(prefix)), "")
    html = _markdown.renderInline(re.sub(r"^[-*] ", "• ", line.removeprefix(prefix)))
    html = re.sub(r"&lt;t:(\d+)(?::(\w))?&gt;", _time, html)
    html = re.sub(r"&lt;(/[\w ]+):\d+&gt;", r'<span class="mention">\1</span>', html)
    html = re.sub(
        r"&lt;([@#])(\d+)&gt;",
        lambda match: f'<span class="mention">{match[1]}{escape(names.get(int(match[2]), "unknown"))}</span>',
        html,
    )
    return f'<p class="{LINE_STYLES.get(prefix, "")}">{html or "&nbsp;"}</p>'


def _text(text, names):
    return "".join(_line(line, names) for line in (text or "").splitlines())


def _div(kind, html):
    return f'<div class="{kind}">{html}</div>' if html else ""


def _image(data):
    return f'<img src="data:image/png;base64,{base64.b64encode(data).decode()}">'


def _cover(url):
    hue = zlib.crc32(url.encode()) % 360
    colours = f"hsl({hue} 45% 55%), hsl({hue + 50} 45% 28%)"
    return f'<div class="cover" style="background: linear-gradient(160deg, {colours})"></div>'


def _embed(embed, files, names):
    text = _div("small", escape(embed.get("author", {}).get("name", "")))
    text += _div(
        "title link" if embed.get("url") else "title", _markdown.renderInline(embed.get("title", ""))
    )
    text += _text(embed.get("description"), names)
    html = _div("top", _div("", text) + (_cover(embed["thumbnail"]["url"]) if "thumbnail" in embed else ""))
    for field in embed.get("fields", ()):  # a phone stacks them, inline or not
        name = _markdown.renderInline(field["name"])
        html += _div("field", f"<b>{name}</b>{_text(field['value'], names)}")
    if picture := files.pop(embed.get("image", {}).get("url", "").removeprefix("attachment://"), None):
        html += _image(picture)
    html += _div("footer small", escape(embed.get("footer", {}).get("text", "")))
    colour = f"border-color: #{embed['color']:06x}" if embed.get("color") else ""
    return f'<div class="embed" style="{colour}">{html}</div>'


def _control(control):
    state = " disabled" if control.get("disabled") else ""
    if control["type"] == 2:
        words = [(control.get("emoji") or {}).get("name"), control.get("label"), "url" in control and "↗"]
        return _div(f"button style-{control['style']}{state}", escape(" ".join(filter(None, words))))
    chosen = [option["label"] for option in control.get("options", ()) if option.get("default")]
    value = control.get("value") or ", ".join(chosen)
    kind = "box" if control["type"] == 4 else "box select"
    return _div(
        f"{kind}{state}{'' if value else ' hint'}", escape(value or control.get("placeholder") or "\xa0")
    )


def _poll(poll):
    answers = "".join(_div("box", escape(answer["poll_media"]["text"])) for answer in poll["answers"])
    how = "Select one or more answers" if poll.get("allow_multiselect") else "Select one answer"
    footer = _div("footer small", f"{poll['duration']:.0f}h left")
    return _div(
        "poll", _div("title", escape(poll["question"]["text"])) + _div("small", how) + answers + footer
    )


def _message(message, names):
    files = dict(message.files)
    html = '<p><span class="name">AniParty</span><span class="tag">APP</span></p>'
    html += _text(message.content, names)
    html += "".join(_embed(embed, files, names) for embed in message.embeds)
    html += "".join(map(_image, files.values()))
    if poll := message.body.get("poll"):
        html += _poll(poll)
    for row in message.body.get("components") or ():
        html += _div("row", "".join(map(_control, row["components"])))
    if message.ephemeral:
        html += _div("footer small", "Only you can see this")
    return _div("message", _div("avatar", "A") + _div("body", html))


def _modal(modal, names):
    html = _div("heading", escape(modal["title"]))
    for part in modal["components"]:
        if "content" in part:
            html += _div("field", _text(part["content"], names))
            continue
        control = part.get("component") or part["components"][0]
        label = f"<b>{escape(part.get('label') or control['label'])}</b>"
        html += _div(
            "field", label + _div("small", escape(part.get("description") or "")) + _control(control)
        )
    return _div("modal", html)


def render(screens, path, people=()):
    """`screens` are messages and modals. `people`, and channels too, give mentions their names."""
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if browser is None:
        raise SystemExit("Drawing a screen needs chromium on the PATH.")
    names = {person.id: person.name for person in people}
    body = "".join((_modal if isinstance(screen, dict) else _message)(screen, names) for screen in screens)
    style = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        page, shot = Path(scratch, "page.html"), Path(scratch, "shot.png")
        page.write_text(
            f'<!doctype html><meta charset="utf-8"><style>{style}</style>{body}', encoding="utf-8"
        )
        flags = [
            *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--hide-scrollbars"),
            *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={scratch}/profile",
            f"--window-size={WIDTH + 200},{MOST_HEIGHT}",
            f"--force-device-scale-factor={SCALE}",
            f"--screenshot={shot}",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")  # chromium does not start as root otherwise
        subprocess.run([browser, *flags, page.as_uri()], check=True, capture_output=True, timeout=120)
        picture = Image.open(shot).convert("RGB")
    background = Image.new("RGB", picture.size, picture.getpixel((0, 0)))
    bottom = ImageChops.difference(picture, background).getbbox()[3]
    picture.crop((0, 0, WIDTH * SCALE, min(bottom + 12 * SCALE, picture.height))).save(path, optimize=True)
