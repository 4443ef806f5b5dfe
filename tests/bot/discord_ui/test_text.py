import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord_ui.text import escape, length, shorten

awkward_text = st.text(st.sampled_from("ab1 \n*_~|`<>@#-.:/\\[]()😀"), max_size=120)


def unescaped(text):
    return re.sub(r"\\(.)", r"\1", text)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("[Oshi no Ko]", "[Oshi no Ko]"),
        ("Re:Zero", "Re:Zero"),
        ("@everyone", "@everyone"),
        ("_a_b_", r"\_a\_b\_"),
        ("<@123>", r"\<@123>"),
        ("[free](https://x.test)", r"[free]\(https\://x.test)"),
        ("# big\n> quote", r"\# big > quote"),
        ("-name-", r"\-name-"),
        ("1. first", r"1\. first"),
        ("a :smile: b", r"a \:smile: b"),
        ("||Gintama`||", r"\|\|Gintama\`\|\|"),
    ],
)
def test_markup_is_escaped_and_nothing_else(typed, sent):
    assert escape(typed) == sent


@given(awkward_text)
def test_escaped_text_reads_as_typed_and_holds_no_live_markup(text):
    escaped = escape(text)
    assert unescaped(escaped) == " ".join(text.split())
    assert not re.search(r"[*_~|`<\\]|\]\(|://", re.sub(r"\\.", " ", escaped))


@given(awkward_text, st.integers(2, 60))
def test_text_fits_after_escaping_and_keeps_its_beginning(text, limit):
    for fitted, plain in ((escape(text, limit), unescaped), (shorten(text, limit), str)):
        assert length(fitted) <= limit
        assert " ".join(text.split()).startswith(plain(fitted).removesuffix("…"))


def test_shortening_ends_on_a_word():
    assert shorten("The quick brown fox, they say, jumps", 24) == "The quick brown fox…"
