"""The Eclipse example, on stand-ins that are filled from a DICOM export. It must agree with a check of that export."""

import json
import shutil
import sys
from functools import partial

import numpy as np
import pytest
from conftest import needs, output
from eclipse_case import write_source
from headers import ROOT

sys.path.insert(0, str(ROOT / "examples/qa"))
import dicom_objects  # noqa: E402
import make_case  # noqa: E402
import rt_plans  # noqa: E402
import thorax  # noqa: E402

pytestmark = needs("mcs")
MACHINE = "varian-millennium"
POSITION = "FFS"  # so that the planes, like the rows, run against the patient's axes
VOXEL_MM = 16
SETTINGS = {"voxel_mm": VOXEL_MM, "uncertainty_percent": 1, "causes": False}

REFUSALS = {
    "override": "the structure PTV is assigned 250 HU",
    "couch": '"PTV" (SUPPORT) has no density',
    "no-contours": "the structure PTV has no contours",
    "wedge": "Arc has: a wedge",
    "bolus": "Arc has: a bolus",
    "block": "Arc has: a block",
    "tray": "Arc has: a tray",
    "compensator": "Arc has: a compensator",
    "cone": "Arc has: an applicator or a cone",
    "electrons": "Arc has: the mode 6E",
    "srs": "10 MV SRS",
    "minutes": "Arc has: a meterset that is not in MU",
    "no-meterset": "monitor_units",
    "no-weight": "meterset_weights",
    "unknown-mlc": "Arc has: the MLC SX2",
    "other-mlc": "another head",
    "table": "Arc has: a table top that moves",
    "sitting": "orientation is Sitting",
    "mr": "not in HU",
    "no-dose": "no valid dose",
    "percent": "not Gy or cGy",
}


def beams():
    """Nothing in them is symmetric, so that any two jaws, banks or angles that were exchanged would show."""
    banks_mm = np.array([[-30], [18]]) + np.arange(60) / 4 - 7
    jaws_mm = {"ASYMX": (-36, 30), "ASYMY": (-28, 34)}
    points = [
        rt_plans.control_point(0, jaws_mm | {"MLCX": banks_mm.flat}, GantryRotationDirection="CC"),
        rt_plans.control_point(0.3, {"MLCX": (banks_mm + 4).flat}, GantryAngle=340),
        rt_plans.control_point(1, {"MLCX": (banks_mm + 6).flat}, GantryAngle=300),
    ]
    return [
        rt_plans.open_field("Open", (-26, 34, -32, 24), filter_free=True, angles_deg=(90, 10, 5)),
        rt_plans.beam_of("Arc", points, rt_plans.MILLENNIUM, angles_deg=(20, 30, 0)),
    ]


@pytest.fixture(scope="module")
def engine(bitdose):
    return bitdose.Engine("cpu", threads=1)


@pytest.fixture(scope="module")
def export(bitdose, engine, tmp_path_factory):
    """Its planned dose is bitdose's own, from the files and another seed."""
    folder = tmp_path_factory.mktemp("export")
    make_case.make_case(folder, None, POSITION, beams(), organs=(thorax.BODY, thorax.TARGET), pixel_mm=8, slice_mm=8)
    source = {"plan": folder / "RP.dcm", "machine": MACHINE}
    keys = {"phantom": {"ct": folder, "voxel_mm": VOXEL_MM}, "source": source, "uncertainty_percent": 1, "seed": 7}
    dose_gy = engine.run(bitdose.clinic.JobFile(keys)).dose_gy()
    dicom_objects.save(make_case.rt_dose(dose_gy, VOXEL_MM, POSITION), folder / "RD.dcm")
    return folder


@pytest.fixture(scope="module")
def folder(export, mono_library, tmp_path_factory):
    """C# 5 is the language of the oldest tools that build Eclipse's scripts."""
    folder = tmp_path_factory.mktemp("eclipse")
    shutil.copy(mono_library, folder)
    (folder / "settings.json").write_text(json.dumps(SETTINGS))
    sources = [*(ROOT / "examples/eclipse").rglob("*.cs"), ROOT / "tests/bindings/EclipseTest.cs"]
    flags = ["-langversion:5", "-warnaserror", "-reference:Bitdose.dll", "-out:script.exe"]
    output("mcs", *flags, *sources, write_source(export, folder), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def script(folder, with_libraries):
    """Takes a settings file and the names of EclipseTest's changes to the plan, and gives the script's messages."""
    without_opencl = with_libraries | {"OCL_ICD_VENDORS": str(folder / "none")}
    return partial(output, "mono", "script.exe", cwd=folder, env=without_opencl)


def report_in(folder):
    return json.loads(next(folder.rglob("report.json")).read_text())


def test_a_right_plan_passes_as_its_export_does(bitdose, engine, export, script, folder):
    assert script("settings.json", "setup-field").startswith("bitdose: Verdict: Pass\n")
    with bitdose.clinic.Qa() as qa:
        qa.set("settings", str(folder / "settings.json"))
        qa.read(export, MACHINE, folder / "files")
        qa.run(engine)
    ours, of_files = report_in(folder / "setup-field"), report_in(folder / "files")
    assert [one["name"] for one in ours["hashes"][:2]] == ["Dose", "Job"]
    assert ours["hashes"][:2] == of_files["hashes"][:2] and ours["plan"] == of_files["plan"]
    values = [check["value"] for check in of_files["checks"]]
    assert [check["value"] for check in ours["checks"]] == pytest.approx(values, abs=1e-3)


def test_a_plan_with_too_many_monitor_units_fails(script):
    assert script("settings.json", "monitor-units").startswith("bitdose: Verdict: Fail\n")


def test_an_assigned_ct_number_and_the_ssd_are_handed_over(script, folder):
    (folder / "quick.json").write_text(json.dumps({"voxel_mm": VOXEL_MM, "histories": 2000}))
    assert "states an SSD of 1000 mm" in script("quick.json", "water", "ssd")
    assert 'structure "PTV" is water at 1.000 g/cm3' in report_in(folder / "water")["notes"]


def test_what_is_not_handed_over_is_refused_by_name(script, folder):
    messages = script("settings.json", *REFUSALS).split("bitdose: ")[1:]
    for (change, cause), message in zip(REFUSALS.items(), messages, strict=True):
        assert message.startswith("Not checked: ") and cause in message, change
        assert not list((folder / change).rglob("report.*"))
