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


if sys.platform == "win32":
    import ctypes
    import struct

    def end_children_with_this_process() -> None:
        """By a job object, so that killing the command leaves no service running. The numbers are those of winnt.h."""
        kill_on_job_close, extended_limit_information = 0x2000, 9
        limits = struct.pack("16xI124x", kill_on_job_close)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with its LimitFlags
        system = ctypes.WinDLL("kernel32")
        system.CreateJobObjectW.restype = system.GetCurrentProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(system.CreateJobObjectW(None, None))
        system.SetInformationJobObject(job, extended_limit_information, limits, len(limits))
        system.AssignProcessToJobObject(job, ctypes.c_void_p(system.GetCurrentProcess()))


def main() -> NoReturn:
    program = PACKAGE / "bin" / ("bitdose.exe" if sys.platform == "win32" else "bitdose")
    command = [str(program), *sys.argv[1:]]
    os.environ["DCMDICTPATH"] = str(PACKAGE / "dicom.dic")  # for the service
    if sys.platform == "win32":  # which has no exec. The program gets Ctrl-C from the console, and decides.
        for interrupt in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(interrupt, lambda *_: None)
        end_children_with_this_process()
        sys.exit(subprocess.call(command))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, command)
