"""The entry point, and the one place where a failure becomes a sentence and an exit code."""

import io
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

import typer

from bot.cli.commands import cli
from bot.cli.terminal import note
from data.errors import AniPartyError, InputError

BAD_INPUT = 2
FAILED = 1


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A title that the terminal's encoding lacks must not end the command.
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        return cli(words or ["--help"], prog_name="aniparty", standalone_mode=False) or 0
    except typer.TyperException as error:
        note(error.format_message())
        return error.exit_code
    except AniPartyError as error:
        note(str(error))
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except OSError as error:
        note(f"Cannot go on: {error.strerror or error}{f' ({error.filename})' if error.filename else ''}.")
        return FAILED
    except MemoryError:
        note("The machine ran out of memory; free some and try again.")
        return FAILED
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        # Its own message is left out, as that may quote a token.
        place = traceback.extract_tb(error.__traceback__)[-1]
        bug = f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"
        note(f"AniParty hit a bug ({bug}); set PYTHONDEVMODE=1 to get a traceback to report.")
        return FAILED
