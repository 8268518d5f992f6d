import copy
import json
import lzma
import signal
import subprocess
from dataclasses import replace
from math import inf

import numpy as np
import pydicom
import pytest
from dicom_objects import item, uid_of
from make_case import rt_dose
from plan_runs import BITDOSE, SHARED, bitdose
from pytest import approx
from qa_cases import BODY, DEVICES, Case, Check, dose_gy, even_dose
from rt_plans import open_field
from thorax import ORIENTATIONS, TARGET, Organ


@pytest.fixture
def case(tmp_path):
    return Case(tmp_path)


def add_second_group(plan):
    """Beam 1 in 5 fractions, and then beam 2 in 3."""
    first = plan.FractionGroupSequence[0]
    second = copy.deepcopy(first)
    second.FractionGroupNumber, second.NumberOfFractionsPlanned = 2, 3
    del first.ReferencedBeamSequence[1], second.ReferencedBeamSequence[0]
    first.NumberOfBeams = second.NumberOfBeams = 1
    plan.FractionGroupSequence.append(second)


def dose_in_the_room_gy(folder, position):
    """Of one phantom and one beam, which stand alike in the room however the patient's axes lie."""
    along_row, along_column = np.reshape(ORIENTATIONS[position], (2, 3))
    turn = np.column_stack([along_row, along_column, np.cross(along_row, along_column)])
    cavity = Organ("Cavity", "ORGAN", turn @ (40, -40, 32), (36, 36, 50), -800, (0, 0, 255))
    insert = Organ("Insert", "ORGAN", turn @ (-8, 16, 0), (30, 30, 40), None, (0, 0, 255))
    beam = open_field(jaws_mm=(-10, 40, -15, 45), angles_deg=(35, 20, 15), isocentre_mm=turn @ (8, -8, 4))
    case = Case(folder, (BODY, cavity, insert), [beam], position)
    case.give_density(3, 2)
    check = case.check(histories=60_000)
    assert check.report["patient"]["position"] == position
    assert check.header.ImageOrientationPatient == list(ORIENTATIONS[position])
    rows, columns = check.dose_gy.shape[1:]
    return check.dose_gy[:, rows // 2 - 6 : rows // 2 + 6, columns // 2 - 6 : columns // 2 + 6]


def test_head_first_supine_is_not_assumed_in_reading_computing_or_writing(tmp_path):
    doses = {position: dose_in_the_room_gy(tmp_path / position, position) for position in ORIENTATIONS}
    supine = doses["HFS"]

    def distance(dose):
        return np.linalg.norm(dose - supine) / np.linalg.norm(supine)

    assert min(distance(np.flip(supine, axis)) for axis in range(3)) > 0.5
    for position, dose in doses.items():
        assert distance(dose) < 0.2, position
        assert dose.sum() == approx(supine.sum(), rel=0.04), position


def test_a_wrong_energy_fails_on_the_low_even_dose(tmp_path):
    def beam(energy_mv):
        return open_field(jaws_mm=(-60, 60, -60, 60), angles_deg=(270, 0, 0), energy_mv=energy_mv)

    def check_of(energy_mv, dose, seed):
        wide = replace(BODY, radii_mm=(160, 100, inf))
        case = Case(tmp_path, (wide,), [beam(energy_mv)])
        case.files["RD.dcm"] = dose
        return case.check("--seed", seed, "--mean-limit", 4, histories=500_000)

    planned = rt_dose(check_of(6, even_dose(), 1).dose_gy, 16)
    right, wrong = (check_of(energy_mv, planned, 2).report["checks"] for energy_mv in (6, 10))
    right, wrong = (next(one for one in checks if "even region" in one["name"]) for checks in (right, wrong))
    assert (right["passes"], wrong["passes"], wrong["limit_percent"]) == (True, False, 6)


def test_without_a_dose_nothing_is_compared_and_the_record_verifies(case):
    del case.files["RD.dcm"]
    case.out = case.folder / "qa"
    check = case.check("--voxel", 8, "--dose-to", "water")
    assert (check.status, check.report["verdict"], check.report["dose_to"]) == (1, "not compared", "water")
    assert sorted(check.files) == ["dose.dcm", "dose.record.json", "report.html", "report.json", "report.pdf"]
    assert check.header.ReferencedRTPlanSequence[0].ReferencedSOPInstanceUID == case.plan.SOPInstanceUID
    assert check.dose_gy.shape == (20, 24, 24), "the body, and no more air than that"

    again = Check(case.folder, case.out, "--histories", 5000, "--voxel", 8, "--dose-to", "water")
    assert again.report["verdict"] == "not compared", "its own output is not taken for the system's"
    assert np.array_equal(again.dose_gy, check.dose_gy)
    moved = case.folder.rename(case.folder.with_name("archive"))
    assert bitdose("verify", moved / "qa/dose.record.json", *DEVICES).stdout == "identical\n"


def test_the_dose_of_another_number_of_fractions_says_so(case):
    assert "for 7 fractions" in case.check("--fractions", 7).header.DoseComment


def test_a_check_verifies_after_it_was_archived_with_its_machine_file(case, tmp_path):
    clinic = tmp_path / "clinic"
    (clinic / "machines").mkdir(parents=True)
    case.folder, case.out, case.machine = clinic / "export", clinic / "check", clinic / "machines/linac.json"
    bitdose("machine", "varian-millennium", "--out", case.machine)
    case.check()
    archive = clinic.rename(tmp_path / "archive")
    assert bitdose("verify", archive / "check/dose.record.json", *DEVICES).stdout == "identical\n"


def test_doses_by_beam_are_summed_on_the_first_grid(case):
    del case.files["RD.dcm"]
    case.files["RD1.dcm"] = even_dose(1, kind="BEAM", beam=1)
    case.files["copy/RD1.dcm"] = case.files["RD1.dcm"]
    assert "no RTDOSE holds beam 2" in case.check().reasons
    case.files["RD2.dcm"] = even_dose(2, voxel_mm=32, kind="BEAM", beam=2)
    check = case.check("--beam-doses", histories=40_000)
    assert check.structure("PTV")["planned"]["mean_gy"] == approx(3)
    assert [beam["planned_gy"] for beam in check.report["beams"]] == approx([1, 2])
    by_beam_gy = [dose_gy(case.out / f"dose-beam-{number}.dcm") for number in (1, 2)]
    assert np.sum(by_beam_gy) == approx(check.dose_gy.sum(), rel=0.05)
    assert pydicom.dcmread(case.out / "dose-beam-2.dcm").DoseSummationType == "BEAM"

    case.files["RD3.dcm"] = even_dose(2.5, kind="BEAM", beam=2)
    assert "RD2.dcm and RD3.dcm both hold the dose of beam 2" in case.check().reasons
    case.files["RD3.dcm"] = even_dose(2.5, kind="BEAM", beam=7)
    assert "is of beam 7" in case.check().reasons


def test_point_doses_are_compared_with_the_plans_beam_doses(case):
    for beam in case.plan.FractionGroupSequence[0].ReferencedBeamSequence:
        beam.BeamDose, beam.BeamDoseSpecificationPoint = 0.9, [-56, 0, 0]
    check = case.check(histories=200_000, point_doses=True)
    beams = check.report["beams"]
    assert [(beam["planned_gy"], beam["planned_from"]) for beam in beams] == [(4.5, "BeamDose")] * 2
    sigma_gy = np.hypot(*(beam["sigma_gy"] for beam in beams))
    whole_gy = check.dose_gy[4:6, 6:8, 6].mean()
    assert sum(beam["computed_gy"] for beam in beams) == approx(whole_gy, abs=3 * sigma_gy)
    assert sigma_gy < 0.15 * whole_gy


def test_fraction_groups_and_sessions(case):
    add_second_group(case.plan)
    whole = case.check()
    assert (whole.report["plan"]["fractions"], whole.header.DoseSummationType) == (8, "PLAN")
    assert "not that of just the beams" in case.check("--fraction-group", 2).reasons
    assert "2 (3 fractions of 1 beams" in case.check("--dose", "none").refusal
    assert "--fraction-group: is not among the plan's" in case.check("--fraction-group", 3).refusal

    case.files["RD.dcm"] = even_dose(kind="FRACTION", group=2)
    boost = case.check()
    assert (boost.report["plan"]["fractions"], boost.header.DoseSummationType) == (3, "FRACTION")
    assert [beam["number"] for beam in boost.report["beams"]] == [2]

    case.files["RD.dcm"] = even_dose(kind="FRACTION_SESSION", group=2)
    session = case.check()
    assert session.header.DoseSummationType == "FRACTION_SESSION"
    assert 3 * session.dose_gy.sum() == approx(boost.dose_gy.sum(), rel=1e-4)

    case.files["RD1.dcm"] = even_dose(2, kind="FRACTION_SESSION", group=1)
    assert case.check("--fraction-group", "all").structure("PTV")["planned"]["mean_gy"] == approx(5 * 2 + 3 * 1)


def test_histograms_leave_out_the_air_around_the_body(tmp_path):
    slab = Organ("Slab", "ORGAN", (0, 0, 0), (400, 400, 20), None, (0, 0, 255))
    beams = [open_field(jaws_mm=(-150, 150, -50, 50), isocentre_mm=(0, 0, 0))]
    check = Case(tmp_path, (BODY, slab), beams).check(histories=200_000)
    assert check.dose_gy[len(check.dose_gy) // 2].min() == 0, "the slab's corners are in air"
    assert check.structure("Slab")["computed"]["min_gy"] > 0


def test_a_bolus_and_a_couch_count_beyond_the_grid_and_the_ct(tmp_path):
    bolus = Organ("Wax", "BOLUS", (0, -146, 0), (200, 50, inf), None, (0, 0, 255))
    couch = Organ("Couch", "SUPPORT", (0, 180, 0), (300, 50, inf), None, (0, 0, 255))
    beams = [open_field(angles_deg=(gantry, 0, 0), isocentre_mm=(0, 0, 0)) for gantry in (0, 180)]
    case = Case(tmp_path, (BODY, bolus, couch), beams)

    def check(*flags):
        return case.check(*flags, histories=30_000)

    assert '"Couch" (SUPPORT) has no density' in check().refusal
    bare = check("--override", "Couch=none")
    assert '"Wax" is left out' in bare.warnings
    beams[0].NumberOfBoli, beams[0].ReferencedBolusSequence = 1, [item(ReferencedROINumber=2)]
    beams[1].NumberOfBoli, beams[1].ReferencedBolusSequence = 1, [item(ReferencedROINumber=2)]
    assert '"Wax" (BOLUS) has no density' in check("--override", "Couch=1").refusal
    case.give_density(2, 1)
    covered = check("--override", "Couch=1")
    assert covered.dose_gy.shape == bare.dose_gy.shape
    ratio = covered.structure("Body")["computed"]["mean_gy"] / bare.structure("Body")["computed"]["mean_gy"]
    assert ratio == approx(np.exp(-0.0040 * 100), rel=0.1), "each beam crosses 100 mm more of water"


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("RD.dcm", {"PatientID": "OTHER"}, 'RD.dcm: is of the patient with ID "OTHER"'),
        ("RS.dcm", {"PatientID": "OTHER"}, 'RS.dcm: is of the patient with ID "OTHER"'),
        ("CT", {"FrameOfReferenceUID": "1.2.3"}, "the CT: is in the frame of reference 1.2.3"),
        ("RS.dcm", {"SOPInstanceUID": "1.2.3"}, "RS.dcm: is not the plan's structure set"),
        ("RP.dcm", None, "no RTPLAN"),
        ("RS.dcm", None, "no RTSTRUCT"),
        ("CT", None, "no CT"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(case, name, changes, cause):
    for key in [key for key in case.files if key.startswith(name)]:
        if changes:
            case.files[key].update(item(**changes))
        else:
            del case.files[key]
    assert cause in case.check().refusal
    assert not case.out.exists()


def test_one_of_several_plans_is_chosen_by_its_label(case):
    case.files["second.dcm"] = second = copy.deepcopy(case.plan)
    second.SOPInstanceUID, second.RTPlanLabel = uid_of("second"), "Boost"
    assert 'second.dcm  "Boost"' in case.check().refusal
    chosen = case.check("--plan", "Boost", "--phantom", "100", "--voxel", 20)
    assert (chosen.job["source"]["plan"], chosen.report["verdict"]) == ("second.dcm", "not compared")
    assert chosen.job["phantom"]["corner_mm"] == [-106, -50, -50]


def test_a_systems_dose_is_never_replaced(case):
    case.files["dose.dcm"] = case.files.pop("RD.dcm")
    case.out = case.folder
    assert "not replaced" in case.check().refusal
    assert "not replaced" in case.check("--dose", "none").refusal


def test_names_stay_text_and_flags_take_the_place_of_the_settings(tmp_path):
    name = "</td><script>alert('é')</script>\"&"
    case = Case(tmp_path, (BODY, replace(TARGET, name=name)))
    case.plan.RTPlanLabel = "<b>\"1\"</b>"
    (tmp_path / "curve.csv").write_text("HU;density\n-1000;0\n1000;2\n")
    settings = {"version": 1, "dose_to": "water", "density_curve": "curve.csv", "gamma_mm": 3, "pass_percent": 90}
    path = tmp_path / "clinic.json"
    path.write_text(json.dumps(settings | {"overrides": {"Absent": 1, name: 0.5}}))
    check = case.check("--settings", path, "--pass-rate", 80)
    assert check.job["phantom"]["overrides"] == {name: 0.5}
    assert [check.report["checks"][0][key] for key in ("name", "limit_percent")] == ["Gamma 3%/3 mm", 80]
    assert (check.structure(name)["type"], check.report["dose_to"]) == ("PTV", "water")
    page = check.files["report.html"].decode()
    assert "<script>alert" not in page and "&lt;script&gt;" in page and "curve.csv" in page

    for wrong, cause in [({"version": 2}, "needs a later release"), ({"gama_mm": 2}, 'did you mean "gamma_mm"')]:
        path.write_text(json.dumps(settings | wrong))
        assert cause in case.check("--settings", path).refusal
    assert "--phantom: expected" in case.check("--phantom", "20x30").refusal


def test_ctrl_c_leaves_the_last_report_as_it_was(case):
    earlier = case.check().files
    command = [BITDOSE, "qa", case.folder, "--machine", "varian-millennium", "--out", case.out, "--histories", "1e11"]
    with subprocess.Popen([*command, *DEVICES], stderr=subprocess.PIPE, text=True) as process:
        process.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) in (3, -signal.SIGINT)
    assert {path.name: path.read_bytes() for path in case.out.iterdir()} == earlier


@pytest.mark.skipif(not (SHARED / "files/case-water-cube").is_dir(), reason="the shared files are absent")
def test_the_water_cube_is_checked_against_its_three_beam_doses(tmp_path):
    for path in (SHARED / "files/case-water-cube").iterdir():
        data = path.read_bytes()
        (tmp_path / path.stem).write_bytes(lzma.decompress(data) if path.suffix == ".xz" else data)
    check = Check(tmp_path, tmp_path / "out", "--phantom", 200, "--histories", 200_000)
    assert check.dose_gy.shape == (41, 41, 42)
    water = check.structure("Water")
    assert water["volume_cm3"] == approx(8000)
    assert water["computed"]["mean_gy"] == approx(water["planned"]["mean_gy"], rel=0.04)
