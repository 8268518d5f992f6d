"""Runs the code blocks of the manual's pages as a reader would, with the program that BITDOSE names."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BITDOSE = Path(os.environ["BITDOSE"])


def blocks_of(page, language):
    """The texts of the blocks that are fenced as `language`, in a page such as "docs/getting-started.md"."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), flags=re.S | re.M)
    assert blocks, f"{page} has no {language} block"
    return blocks


def environment_in(folder):
    """With bitdose, its Python package and this Python, and without OpenCL platforms, as on a new machine."""
    return os.environ | {
        "PATH": f"{BITDOSE.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "bindings/python"),
        "PYTHONDONTWRITEBYTECODE": "1",
        "OCL_ICD_VENDORS": f"{folder}/",
    }


def run_in(folder, *command):
    """Requires status 0, and gives the finished process."""
    done = subprocess.run(command, cwd=folder, env=environment_in(folder), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def run_shell(folder, blocks):
    """As one script, which stops at the first command that fails."""
    return run_in(folder, "bash", "-ec", "".join(blocks))


def run_python(folder, blocks):
    return run_in(folder, sys.executable, "-c", "".join(blocks))
