import re
import subprocess
from pathlib import Path

from data.sample.load import sample_titles
from tests.support.outcomes import json_output, output, refusal

HOSTING = Path(__file__).parents[3] / "docs/hosting.md"


def test_status_as_a_table_and_as_json(aniparty, data_dir, mal):
    text = output(aniparty("status"))
    assert re.search(rf"Catalogue +{len(sample_titles())} titles", text)
    assert re.search(r"refresh +Never +Now", text)
    status = json_output(aniparty("status", "--json"))
    assert (status["titles"], status["running"], status["data_dir"]) == (
        len(sample_titles()),
        False,
        str(data_dir),
    )
    assert not mal.requests


def test_doctors_exit_code_tells_bad_settings_from_an_outage(aniparty, data_dir):
    process = aniparty("doctor")
    assert refusal(process) == "Found 1 problem to mend."
    assert re.search(r"problem +Token +Set DISCORD_TOKEN", process.stdout)
    assert re.search(r"ok +Catalogue", process.stdout)
    assert refusal(aniparty("doctor", DISCORD_TOKEN="unchecked"), code=1)


def test_the_manuals_command_restores_a_backup(aniparty, data_dir, tmp_path):
    output(aniparty("backup", "backup.db"))
    for name in ("aniparty.db", "aniparty.db-wal"):
        (data_dir / name).write_text("damaged " * 100)
    assert "backup" in refusal(aniparty("status"), code=1)
    [script] = re.findall(r"--entrypoint sh bot -c '(.+)' < backup.db", HOSTING.read_text(encoding="utf-8"))
    subprocess.run(
        ["sh", "-c", script], input=(tmp_path / "backup.db").read_bytes(), cwd=data_dir, check=True
    )
    assert json_output(aniparty("status", "--json"))["titles"] == len(sample_titles())
