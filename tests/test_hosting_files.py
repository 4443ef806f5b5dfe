"""The files that hosts rely on keep in step with the code."""

import json
import re
import tomllib
from pathlib import Path

import typer
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bot.cli.commands import cli
from bot.heartbeat import beat
from bot.settings import Settings

ROOT = Path(__file__).parents[1]
VARIABLES = {
    (name if field.validation_alias else f"aniparty_{name}").upper()
    for name, field in Settings.model_fields.items()
}


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_every_dependency_is_pinned_within_its_range():
    pins = re.findall(r"^([\w-]+)==(\S+)", read("requirements.txt"), re.MULTILINE)
    for wanted in map(Requirement, tomllib.loads(read("pyproject.toml"))["project"]["dependencies"]):
        versions = [version for name, version in pins if name == canonicalize_name(wanted.name)]
        assert versions, f"{wanted.name} is missing; run the command at the top of requirements.txt"
        assert all(version in wanted.specifier for version in versions), wanted


def test_the_settings_are_all_documented():
    assert set(re.findall(r"^\| `([A-Z_]+)`", read("docs/settings.md"), re.MULTILINE)) == VARIABLES
    assert set(re.findall(r"^#?([A-Z_]+)=", read(".env.example"), re.MULTILINE)) <= VARIABLES


def test_the_commands_are_all_documented():
    documented = re.findall(r"^\| `aniparty (\w+)", read("docs/command-line.md"), re.MULTILINE)
    assert set(documented) == set(typer.main.get_command(cli).commands)


def test_the_images_health_check_follows_the_heartbeat(aniparty, tmp_path):
    [command] = re.findall(r"^HEALTHCHECK .* CMD (.*)", read("Dockerfile"), re.MULTILINE)
    program, *arguments = json.loads(command)
    assert (program, aniparty(*arguments).returncode) == ("aniparty", 1)
    (tmp_path / "data").mkdir()
    beat(tmp_path / "data")
    assert aniparty(*arguments).returncode == 0
