"""Calling the bitdose program."""

import subprocess
from pathlib import Path

JUDGING_COMMANDS = ("commission", "compare", "qa")


def split_flags(arguments: list[str]) -> tuple[list[str], list[str]]:
    """A study's own arguments, and those after --, which go to the program."""
    split = arguments.index("--") if "--" in arguments else len(arguments)
    return arguments[:split], arguments[split + 1 :]


def call(program: Path | str, *arguments: object) -> str:
    """Gives the standard output. A command that judges may end with status 1, which is its verdict and no error."""
    ended = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)
    if ended.returncode not in ((0, 1) if arguments[0] in JUDGING_COMMANDS else (0,)):
        raise RuntimeError(f"bitdose {arguments[0]} ended with status {ended.returncode}: {ended.stderr.strip()}")
    return ended.stdout
