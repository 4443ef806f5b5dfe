import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.settings import load_settings
from data.errors import InputError


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("ANIPARTY_", "DISCORD_", "MAL_")):
            monkeypatch.delenv(name)


def test_defaults_are_safe():
    settings = load_settings()
    assert (settings.mal_rate, settings.crawl, settings.secrets) == (2, False, [])
    assert settings.data_dir.name == "aniparty"


def test_a_file_as_people_save_it_is_read_and_the_environment_wins(monkeypatch):
    lines = [
        'DISCORD_TOKEN="abc.def "',
        "MAL_CLIENT_ID=",
        "ANIPARTY_MAL_RATE=5",
        "ANIPARTY_CRAWL=on",
        "OTHER=1",
    ]
    Path(".env").write_text("\r\n".join(lines), encoding="utf-8-sig")
    monkeypatch.setenv("ANIPARTY_MAL_RATE", "9")
    monkeypatch.setenv("ANIPARTY_MAL_URL", "http://127.0.0.1:9/")
    monkeypatch.setenv("ANIPARTY_DATA_DIR", "~/anime")
    settings = load_settings()
    assert (settings.secrets, settings.mal_client_id) == (["abc.def"], None)
    assert (settings.mal_rate, settings.crawl, settings.mal_url) == (9, True, "http://127.0.0.1:9")
    assert settings.data_dir == Path.home() / "anime"
    assert "abc.def" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ANIPARTY_MAL_RATE", "fast"),
        ("ANIPARTY_MAL_RATE", "-1"),
        ("ANIPARTY_MAL_RATE", "nan"),
        ("ANIPARTY_CRAWL", "perhaps"),
        ("ANIPARTY_MAL_URL", "localhost:9"),
        ("ANIPARTY_DISCORD_GATEWAY_URL", "http://127.0.0.1:9"),
        ("ANIPARTY_ALERT_WEBHOOK_URL", "s3cret"),
        ("DISCORD_TOKEN", "Bot s3cret"),
        ("MAL_CLIENT_ID", "s3cret\nX-Other: 1"),
    ],
)
def test_a_bad_setting_is_named_and_never_quoted(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=f"The setting {name} is wrong") as raised:
        load_settings()
    assert value not in str(raised.value)


def test_a_file_in_another_encoding_is_explained():
    Path(".env").write_text("DISCORD_TOKEN=abc", encoding="utf-16")
    with pytest.raises(InputError, match="UTF-8"):
        load_settings()


@given(
    st.sampled_from(
        ["DISCORD_TOKEN", *(f"ANIPARTY_{name}" for name in ("DATA_DIR", "MAL_RATE", "CRAWL", "MAL_URL"))]
    ),
    st.binary(max_size=12) | st.text("~/\\'\"${}:[]#=\n a1.e-", max_size=12).map(str.encode),
)
@example("ANIPARTY_DATA_DIR", b"~nobody-has-this-name/data")
def test_any_file_is_read_or_refused(name, value):
    Path(".env").write_bytes(name.encode() + b"=" + value)
    with suppress(InputError):
        assert load_settings().mal_rate > 0
