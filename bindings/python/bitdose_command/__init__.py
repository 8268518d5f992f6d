"""The command `bitdose`: starts the program that the package holds.

It stands outside that package, so that a command does not wait for NumPy to be imported.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

PACKAGE = Path(__file__).resolve().parent.with_name("bitdose")


def main() -> NoReturn:
    program = PACKAGE / "bin" / ("bitdose.exe" if sys.platform == "win32" else "bitdose")
    command = [str(program), *sys.argv[1:]]
    os.environ["DCMDICTPATH"] = str(PACKAGE / "dicom.dic")  # for the service
    if sys.platform == "win32":  # which has no exec. The program gets Ctrl-C from the console, and decides.
        for interrupt in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(interrupt, lambda *_: None)
        sys.exit(subprocess.call(command))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, command)
