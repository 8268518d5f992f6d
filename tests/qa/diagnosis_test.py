"""A seeded part of the verdict's study, in coarse voxels: errors are caught and named, and nothing else is."""

import copy
import json

import numpy as np
import pydicom
import pytest
from dicom_objects import item
from plan_runs import BITDOSE
from pytest import approx
from qa_cases import DEVICES

from validation.dicom_files import dose_gy
from validation.planted_errors import ERRORS
from validation.verdict import HARMLESS, Study
from validation.verdict_cases import conformal

VOXEL_MM = 8


def study_of(folder, change=None):
    conformal(folder / "export", folder, VOXEL_MM)
    if change:
        plan = pydicom.dcmread(folder / "export/RP.dcm")
        change(plan)
        plan.save_as(folder / "export/RP.dcm")
    return Study(folder / "export", [str(BITDOSE), "--voxel", str(VOXEL_MM), "--uncertainty", "1.8", *DEVICES])


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("study"))


def failed(report):
    return [check["name"] for check in report["checks"] if not check["passes"]]


@pytest.mark.parametrize("name", ["Another seed", "The blur, with −2, −2 and +2% by beam"])
def test_what_is_harmless_passes(study, name):
    report = HARMLESS[name](study)
    assert (report["verdict"], report["level"], report["diagnosis"]["causes"]) == ("pass", "within tolerance", [])


def test_a_tilted_beam_with_leaves_along_y_and_a_block_is_diagnosed(tmp_path):
    def change(plan):
        beam = plan.BeamSequence[1]
        first = beam.ControlPointSequence[0]
        first.TableTopPitchAngle = 10.0
        for device in (beam.BeamLimitingDeviceSequence[-1], first.BeamLimitingDevicePositionSequence[-1]):
            device.RTBeamLimitingDeviceType = "MLCY"
        beam.NumberOfBlocks = 1
        beam.BlockSequence = [item(BlockType="SHIELDING", BlockTransmission=0.04, BlockData=[12, 9, 60, 9, 12, -60])]

    report = study_of(tmp_path, change).with_error("One bank out", 1, 6)
    [cause] = report["diagnosis"]["causes"]
    assert (report["verdict"], cause["kind"], cause["beams"], cause["part"]) == ("fail", "leaf bank", [2], "Y2")
    assert cause["amounts"][0]["value"] == approx(-6, abs=1)


def test_the_weight_of_one_beam_is_recovered_and_judged(study):
    report = study.check(planned_gy=study.weighted_gy(0, 0, 8, 0))
    weights = [beam["fitted_weight"] for beam in report["beams"]]
    for weight, planted in zip(weights, (1, 1, 1.08, 1), strict=True):
        assert weight["value"] == approx(planted, abs=3 * weight["sigma"]) and weight["sigma"] < 0.008
    assert report["verdict"] == "fail"
    assert [name for name in failed(report) if name.endswith("by the fit")] == ["Beam 3, by the fit"]
    assert report["diagnosis"]["sentences"][0].startswith("Beam 3 is ")


@pytest.mark.parametrize(
    ("name", "size", "amounts"),
    [
        ("One bank out", 3, [-3]),
        ("A jaw in", 12, None),
        ("Collimator", 10, [-10]),
        ("Isocentre", 6, [1.1, -1.4, -4]),
        ("One leaf out", -30, None),
        ("6 and 10 MV exchanged", 0, []),
    ],
)
def test_an_error_in_one_beam_is_caught_and_named(study, name, size, amounts):
    report = study.with_error(name, 1, size)
    assert report["verdict"] == "fail" and ERRORS[name].is_named(report, 2), report["diagnosis"]
    if amounts is not None:
        found = [amount["value"] for amount in report["diagnosis"]["causes"][0]["amounts"]]
        assert found == approx(amounts, abs=0.15 * size)


def test_a_hot_spot_is_found_and_no_cause_is_invented(study):
    planned_gy = dose_gy(study.dose)
    planned_gy[9:11, 13:15, 12:14] *= 1.25
    report = study.check(planned_gy=planned_gy)
    assert "Difference in a connected 1 cm³" in failed(report)
    region = report["regions"][0]
    assert (region["volume_cm3"], region["structure"]) == (approx(8 * 0.512), "GTV")
    assert np.abs(np.subtract(report["worst_mm"], (-56, 0, 0))).max() <= VOXEL_MM
    assert report["diagnosis"]["causes"] == []
    assert any("bitdose's dose is lower by up to" in line for line in report["diagnosis"]["sentences"])


def test_a_reversed_wedge_is_caught_and_named(tmp_path):
    def wedge(plan, name="EDW45IN"):
        plan.BeamSequence[1].WedgeSequence = [item(WedgeType="DYNAMIC", WedgeID=name)]

    wedged = study_of(tmp_path, wedge)
    plan = wedged.plan
    wedge(plan, "EDW45OUT")
    report = wedged.check(plan=plan)
    cause = report["diagnosis"]["causes"][0]
    assert (report["verdict"], cause["kind"], cause["beams"], cause["part"]) == ("fail", "wedge", [2], "reversed")


def test_twin_beams_are_fitted_as_one(tmp_path):
    def twin(plan):
        plan.BeamSequence[1].ControlPointSequence = copy.deepcopy(plan.BeamSequence[0].ControlPointSequence)

    twins = study_of(tmp_path, twin)
    report = twins.check(planned_gy=twins.weighted_gy(9, 0, 0, 0))
    assert [beam["fitted_with"] for beam in report["beams"]] == [[2], [1], [], []]
    assert report["beams"][0]["fitted_weight"]["value"] == approx(1.045, abs=0.01)
    assert (report["verdict"], "Beams 1 and 2, by the fit" in failed(report)) == ("fail", True)
    assert any("beams 1 and 2 cannot be told apart" in line for line in report["diagnosis"]["sentences"])


def test_a_run_goes_on_until_noise_cannot_decide(study):
    def at_its_limit(*flags):
        first = study.check(*flags, planned_gy=planned_gy)
        percent = next(check["value"] for check in first["checks"] if check["name"] == "Beam 3, by the fit")
        return first, study.check(*flags, "--beam-limit", str(abs(percent)), planned_gy=planned_gy)

    planned_gy = study.weighted_gy(0, 0, 3, 0)
    first, longer = at_its_limit()
    assert first["verdict"] == "pass" and longer["histories"] > 3 * first["histories"]
    _, capped = at_its_limit("--histories", str(2 * first["histories"]))
    assert capped["verdict"] == "not compared" and "too noisy to tell whether" in capped["reasons"][0]


def test_a_leaf_that_stuck_in_the_plan_is_named(tmp_path):
    def sweep(plan):
        points = plan.BeamSequence[1].ControlPointSequence
        points[1].BeamLimitingDevicePositionSequence = [copy.deepcopy(points[0].BeamLimitingDevicePositionSequence[-1])]
        for point, banks_mm in zip(points, ([-40, -20], [20, 40]), strict=True):
            point.BeamLimitingDevicePositionSequence[-1].LeafJawPositions = np.repeat(banks_mm, 60).tolist()
        plan.FractionGroupSequence[0].ReferencedBeamSequence[1].BeamMeterset *= 3

    report = study_of(tmp_path, sweep).with_error("A stuck leaf, in the plan", 1, 30)
    assert report["verdict"] == "fail"
    assert "of bank X2 moving with its neighbours" in report["diagnosis"]["sentences"][0]


def test_goals_are_judged_by_the_structures_name(study, tmp_path):
    found = {structure["name"]: structure["computed"] for structure in study.check()["structures"]}
    mean_gy = found["PTV"]["mean_gy"]
    goals = {
        "ptv*": [f"D95% >= {0.7 * mean_gy:.1f} Gy", f"V{0.5 * mean_gy * 100:.0f}cGy > 99%"],
        "* lung": f"Dmean <= {0.5 * found['Right lung']['mean_gy']:.2f}Gy",
        "Rectum": "Dmax < 105%",
    }
    (tmp_path / "clinic.json").write_text(json.dumps({"goals": goals}))
    report = study.check("--settings", str(tmp_path / "clinic.json"))
    met = [(goal["structure"], goal["is_met"]) for goal in report["goals"]]
    assert met == [("PTV", True), ("PTV", True), ("Right lung", False), ("Left lung", True)]
    assert report["goals"][0]["computed"] == approx(found["PTV"]["d95_gy"])
    assert (report["verdict"], report["level"], len(failed(report))) == ("fail", "action", 1)
    assert 'the goals for "Rectum": no structure is so named' in report["not_checked"]


def test_the_figures_do_not_depend_on_threads_or_on_what_is_asked_for(tmp_path):
    conformal(tmp_path / "export", tmp_path, 16)
    reports = []
    for flags in (["--threads", "1", "--no-point-doses"], ["--threads", "2", "--beam-doses"]):
        command = [str(BITDOSE), "--voxel", "16", "--uncertainty", "1.8", "--devices", "cpu", *flags]
        report = Study(tmp_path / "export", command).with_error("Isocentre", 0, 6)
        reports.append((report["hashes"][0], report["checks"], report["diagnosis"]))
    assert reports[0] == reports[1] and reports[0][2]["causes"]
