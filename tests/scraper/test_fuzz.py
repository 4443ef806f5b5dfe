"""Whatever a parser is given, it answers or raises one of our own errors."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.errors import AniPartyError
from tests.scraper.fuzzing import JSON_PARSERS, PARSERS

AWKWARD = [
    "", "0", "-1", "9" * 5000, "²", "١٢", "1e999", "nan", "inf", "0000-00-00", "99999999", "2018-02-31",
    "\x00", "\ud800", "<", "&#0;", "&#xD800;", "<div>" * 3000, "[" * 3000, '<?xml version="1.0"?>', "<![x[",
]  # fmt: skip
text = st.sampled_from(AWKWARD) | st.text(max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(text, inner, max_size=2),
    max_leaves=3,
)
pieces = text.map(lambda piece: piece.encode(errors="surrogatepass")) | st.binary(max_size=4)


def assert_answers_or_explains(parse, body):
    try:
        outcome = repr(parse(body))
    except AniPartyError as error:
        outcome = str(error)
    assert outcome.encode()


def with_one_value_replaced(value, data):
    if not isinstance(value, dict | list) or not value or data.draw(st.integers(0, 7)) == 7:
        return data.draw(values)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed = value.copy()
    changed[key] = with_one_value_replaced(value[key], data)
    return changed


@pytest.mark.parametrize("name", sorted(PARSERS.keys() - {"error"}))
def test_the_starting_inputs_are_good(name):
    parse, good = PARSERS[name]
    assert parse(good)


@pytest.mark.parametrize("name", PARSERS)
@given(data=st.data())
def test_damaged_bytes(name, data):
    parse, good = PARSERS[name]
    tokens = re.findall(rb"(?s)[\w-]+|.", good)
    for position, piece in data.draw(
        st.lists(st.tuples(st.integers(0, len(tokens) - 1), pieces), max_size=4)
    ):
        tokens[position] = piece
    assert_answers_or_explains(parse, b"".join(tokens))


@pytest.mark.parametrize("name", JSON_PARSERS)
@given(data=st.data())
def test_json_of_another_shape(name, data):
    parse, good = JSON_PARSERS[name]
    assert_answers_or_explains(parse, json.dumps(with_one_value_replaced(good, data)).encode())
