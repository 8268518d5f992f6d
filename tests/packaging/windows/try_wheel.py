"""Run by a Python for Windows that has the wheel, in a folder that holds the export `case`."""

import json
import re
import shutil
import signal
import subprocess
import sys
import time
import urllib.request
from importlib import metadata, resources
from pathlib import Path

import bitdose.clinic

COMMAND = Path(sys.executable).with_name("bitdose.exe")
UNCERTAINTY_PERCENT = 1.5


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


def check_service():
    flags = f"--data data --machine varian-millennium --uncertainty {UNCERTAINTY_PERCENT} --dicom-port 0 --http-port 0"
    service = subprocess.Popen(
        [COMMAND, "serve", *flags.split()],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
    )
    try:
        url = next(found[1] for line in service.stderr if (found := re.search(r"the page is at (\S+)", line)))
        invitation = Path("data/first-login.txt").read_text().strip().partition("=")[2]
        user = {"invitation": invitation, "login": "ada", "name": "Ada", "password": "a long enough password"}
        token = ask(url + "api/invitation", user)["token"]
        shutil.copytree("case", "data/inbox/case")
        assert first_ended_check(url, token)["verdict"] == "pass"
        service.send_signal(signal.CTRL_BREAK_EVENT)
        assert service.wait(60) == 0
    finally:
        service.kill()


check_contents()
check_module()
check_command()
check_service()
print("The wheel's module, command and service work.")
