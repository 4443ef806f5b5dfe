import subprocess
import sys

import pytest

from bot.cli.main import main
from data.filters import HELP
from tests.support.outcomes import refusal


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from bot.cli.main import main; main(['--help']); print(*sys.modules, file=sys.stderr)"
    )
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "recommend" in process.stdout
    assert not {"numpy", "pydantic", "discord", "aiohttp", "rich"} & set(process.stderr.split())


def test_no_command_shows_the_help(capsys):
    assert main([]) == 0
    assert "aniparty demo" in capsys.readouterr().out


def test_every_filter_is_a_flag(capsys):
    main(["recommend", "--help"])
    shown = capsys.readouterr().out
    assert all(f"--{name.replace('_', '-')} " in shown for name in HELP)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("recomend", "Did you mean 'recommend'"),
        ("recommend", "Missing argument"),
        ("recommend ann --count 101", "--count"),
        ("recommend ann --genres comdy", "did you mean Comedy"),
        ("recommend ann --max-hours soon", "must be a number"),
        ("recommend absent.xml", "Cannot read absent.xml"),
        ("recommend <@1>", "only in Discord"),
        ("recommend ,", "at least one member"),
        ("refresh --season 2018", "2018-spring"),
        ("batch --model absent.npz", "absent.npz"),
        ("demo Zed", "only Aki, Bea"),
        ("run", "Set DISCORD_TOKEN"),
        ("backup copy.db", "no database"),
        ("report out.html", "catalogue is empty"),
        ("train --output absent/model.npz", "does not exist"),
        ("export catalog out.xlsx", ".csv or .parquet"),
    ],
)
def test_bad_input_gets_one_sentence(aniparty, mal, words, cause):
    assert cause in refusal(aniparty(*words.split()))
    assert not mal.requests


def test_a_bad_setting_is_named(aniparty):
    assert "ANIPARTY_MAL_RATE" in refusal(aniparty("status", ANIPARTY_MAL_RATE="fast"))


def test_a_bug_gets_one_sentence_without_its_message(capsys, monkeypatch):
    def fail(*_, **__):
        raise KeyError("a-token")

    monkeypatch.setattr("bot.cli.demo.show_demo", fail)
    assert main(["demo"]) == 1
    [sentence] = capsys.readouterr().err.splitlines()
    assert "KeyError in test_main.py" in sentence
    assert "a-token" not in sentence
