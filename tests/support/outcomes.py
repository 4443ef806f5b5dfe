"""What a finished `aniparty` command must look like."""

import json


def output(process):
    assert process.returncode == 0, process.stderr
    return process.stdout


def json_output(process):
    return json.loads(output(process))


def refusal(process, code=2):
    """The one line that a failed command printed."""
    assert process.returncode == code, process.stderr
    [line] = process.stderr.splitlines()
    return line
