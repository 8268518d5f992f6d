"""The physicist's path, from made-up scans to a signed report, by the commands of its page.

They get fewer histories than the page asks for, unless BITDOSE_AS_WRITTEN is 1.
"""

import json
import os
import re
import shlex
import shutil
import sys

import pytest
from pages import ROOT, blocks_of, environment_in, run_shell

sys.path.append(str(ROOT / "tests/service"))
from running import ADMINISTRATOR, Service, until

PAGE = "docs/physicist/first-report.md"
FEWER_HISTORIES = {"commission": "--effort 0.25", "qa": "--uncertainty 1.9", "serve": "--uncertainty 1.9"}


def with_fewer_histories(command):
    if os.environ.get("BITDOSE_AS_WRITTEN") == "1":
        return command
    return re.sub(r"^bitdose (\w+)", lambda found: f"{found[0]} {FEWER_HISTORIES[found[1]]}", command)


*COMMANDS, SERVE = map(with_fewer_histories, blocks_of(PAGE, "sh"))


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    """The folder that the commands leave. Each must end with status 0, which for the fit and the check is a pass."""
    folder = tmp_path_factory.mktemp("physicist")
    shutil.copytree(ROOT / "examples", folder / "examples")
    run_shell(folder, COMMANDS)
    return folder / "practice"


def test_the_page_shows_the_practice_files(practice):
    assert blocks_of(PAGE, "jsonc") == [(practice / "CLINIC.json").read_text()]
    assert blocks_of(PAGE, "json") == [(practice / "settings.json").read_text()]


def test_the_fitted_beam_is_calibrated_and_predicts_the_held_out_scans(practice):
    (beam,) = json.loads((practice / "machine.report.json").read_text())["beams"]
    assert beam["passes"] and not beam["calibration"]["is_assumed"]
    assert beam["held_out"]["points"] > 0
    assert "Untested" in (practice / "machine.report.html").read_text()


def test_the_plan_passes_on_that_machine_with_a_report_to_sign(practice):
    report = json.loads((practice / "check/report.json").read_text())
    assert report["verdict"] == "pass"
    assert report["machine"]["name"] == "Example" and not report["machine"]["is_generic"]
    assert len(report["goals"]) == 2
    assert (practice / "check/report.pdf").read_bytes().startswith(b"%PDF")


def test_the_service_finds_the_same_and_takes_a_signature(practice, monkeypatch):
    monkeypatch.chdir(practice.parent)
    for name, value in environment_in(practice.parent).items():
        monkeypatch.setenv(name, value)
    with Service(practice.parent / "client") as service:
        service.data = practice / "service"
        service.flags = shlex.split(SERVE.removeprefix("bitdose serve "))
        service.start("--dicom-port", 0, "--http-port", 0)
        (check,) = until(lambda: [one for one in service.checks() if one["state"] in ("done", "refused")], 600)
        assert check["verdict"] == "pass"
        report = json.loads((practice / "check/report.json").read_text())
        assert check["gamma_percent"] == report["gamma"]["pass_percent"]
        service.sign(check, decision="accepted")
        (signoff,) = service.get("signoffs")["signoffs"]
        assert (signoff["name"], signoff["decision"]) == (ADMINISTRATOR["name"], "accepted")
