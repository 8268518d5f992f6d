"""Run by a Python for Windows that has the wheel, in a folder that holds the export `case`."""

import ctypes
import json
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from importlib import metadata, resources
from pathlib import Path

import bitdose.clinic

COMMAND = Path(sys.executable).with_name("bitdose.exe")
UNCERTAINTY_PERCENT = 1.5
CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT = 1, 2


def check_contents():
    assert sys.platform == "win32"
    json.loads((resources.files("bitdose") / "schemas/job.schema.json").read_text())
    bill = json.loads(metadata.distribution("bitdose").read_text("sboms/bitdose.cdx.json"))
    assert {"dcmtk", "gnutls28", "numpy", "sqlite3"} <= {component["name"] for component in bill["components"]}
    bitdose.clinic.JobFile(Path(sys.prefix, "share/bitdose/examples/water.json"))


def check_module():
    check = bitdose.clinic.Qa()
    check.set("uncertainty_percent", UNCERTAINTY_PERCENT)
    check.read("case", "varian-millennium", "by-module")
    check.run(bitdose.Engine("cpu"))
    assert json.loads(Path("by-module/report.json").read_bytes())["verdict"] == "pass"


def check_command():
    refused = subprocess.run([COMMAND, "run", "線.json", "--out", "dose.mha"], capture_output=True, encoding="utf-8")
    assert refused.returncode == 2 and "線.json" in refused.stderr, refused


def ask(url, body=None, token=""):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    request = urllib.request.Request(url, body and json.dumps(body).encode(), headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
        return json.load(response)


def first_ended_check(url, token):
    for _ in range(600):
        for check in ask(url + "api/checks", token=token)["checks"]:
            if check["state"] in ("done", "refused"):
                return check
        time.sleep(1)
    raise TimeoutError("no check has ended")


@contextmanager
def serving(program):
    flags = f"--data data --machine varian-millennium --uncertainty {UNCERTAINTY_PERCENT} --dicom-port 0 --http-port 0"
    service = subprocess.Popen([program, "serve", *flags.split()], stderr=subprocess.PIPE, encoding="utf-8")
    try:
        yield service, next(found[1] for line in service.stderr if (found := re.search(r"the page is at (\S+)", line)))
    finally:
        service.kill()


def check_service():
    with serving(COMMAND) as (_, url):
        invitation = Path("data/first-login.txt").read_text().strip().partition("=")[2]
        user = {"invitation": invitation, "login": "ada", "name": "Ada", "password": "a long enough password"}
        token = ask(url + "api/invitation", user)["token"]
        shutil.copytree("case", "data/inbox/case")
        assert first_ended_check(url, token)["verdict"] == "pass"


def check_console_events():
    """A console delivers an event as a new thread that runs CtrlRoutine. Wine has no console here, so this does it.

    The folder is free only if the service of the killed command has ended too.
    """
    system = ctypes.WinDLL("kernelbase")
    for event in (CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT):
        with serving(resources.files("bitdose") / "bin/bitdose.exe") as (service, _):
            handle, argument = ctypes.c_void_p(service._handle), ctypes.c_void_p(event)
            assert system.CreateRemoteThread(handle, None, None, system.CtrlRoutine, argument, 0, None)
            assert service.wait(60) == 0 and service.stderr.read().endswith(" stopped\n")


check_contents()
check_module()
check_command()
check_service()
check_console_events()
print("The wheel's module, command and service work.")
