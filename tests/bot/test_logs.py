import logging

import pytest

from bot.logs import configure_logging


@pytest.fixture(autouse=True)
def own_root_logger(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    level = logging.root.level
    yield
    logging.root.setLevel(level)
    logging.captureWarnings(False)


def test_secrets_and_terminal_codes_leave_messages_and_tracebacks(capsys):
    configure_logging(["t0ken", "cl1ent"])
    error = RuntimeError("POST /webhooks/12/aW50ZXJh.Y3Rp-b24/messages with cl1ent")
    logging.getLogger("discord.http").error("Bot %s \x1b[2J", "t0ken", exc_info=error)
    written = capsys.readouterr().err
    assert "Bot [hidden] ?[2J" in written
    assert "POST /webhooks/12/[hidden]/messages with [hidden]" in written
