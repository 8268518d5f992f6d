"""`bitdose qa --log`, on made-up logs in each format and on a real one."""

import copy
import json
import lzma
import shutil

import numpy as np
import pytest
from dicom_objects import item, save, uid_of
from made_up_logs import dynalogs, logged_beams, trajectory_log, treatment_record, trf
from make_case import rt_dose
from plan_runs import SHARED, bitdose, generic_machine
from pytest import approx
from qa_cases import DEVICES, VOXEL_MM, Case, Check
from rt_plans import HALCYON, MILLENNIUM, arc, beam_of, control_point, open_field, sliding_window_mm

AGILITY = {"MLCX": list(range(-200, 201, 5))}
FORMATS = ("trajectory", "dynalog", "trf", "record")
QUIET = 300_000
"""Histories that are enough for a pass against bitdose's own dose. A fault of the machine fails with any number."""


def window(leaves, **options):
    """One sweep of a sliding window."""
    points = []
    for share in np.linspace(0, 1, 11).tolist():
        positions = {layer: sliding_window_mm(edges, 40, share) for layer, edges in leaves.items()}
        points.append(control_point(share, positions | ({} if share else dict.fromkeys(("ASYMX", "ASYMY"), (-43, 43)))))
    return beam_of("Window", points, leaves, angles_deg=(270, 10, 0), **options)


class LoggedCase(Case):
    """An arc and a sliding window, with no planning system's dose."""

    def __init__(self, folder, kind="trajectory", beams=None):
        leaves = AGILITY if kind == "trf" else MILLENNIUM
        super().__init__(folder, beams=beams or [arc("Arc", 300, 120, 30, leaves), window(leaves)])
        del self.files["RD.dcm"]
        self.kind, self.logs = kind, folder / "logs"
        self.machine = "elekta-agility" if kind == "trf" else self.machine
        self.logs.mkdir(parents=True)

    def beams(self):
        return logged_beams(self.plan, 100)

    def log(self, beams, day=1, kind=None, hour=14, minute=5, **options):
        time, kind = f"202501{day:02}{hour:02}{minute:02}09", kind or self.kind
        if kind == "trajectory":
            (self.logs / f"EXAMPLE_{time}.bin").write_bytes(trajectory_log(beams, **options))
        elif kind == "trf":
            in_utc = f"25/01/{day:02} {hour - 10:02}:{minute:02}:09"
            (self.logs / f"{time}.trf").write_bytes(trf(beams, time=in_utc, **options))
        elif kind == "record":
            save(treatment_record(self.plan, beams, time[:8], time[8:]), self.logs / f"RT{time}")
        for number, beam in enumerate(beams if kind == "dynalog" else []):
            for bank, text in zip("AB", dynalogs(beam, self.plan.SOPInstanceUID, **options), strict=True):
                (self.logs / f"{bank}{int(time) + number}_EXAMPLE.dlg").write_bytes(text)

    def check(self, *flags, histories=3000, **options):
        return super().check("--log", self.logs, *flags, histories=histories, **options)


def faults(check):
    return [one["name"] for one in check.report["checks"] if one["kind"] == "delivery" and not one["passes"]]


def told(check):
    return "\n".join(check.report["diagnosis"]["sentences"])


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("trajectory", {"version": "5.1"}),
        ("dynalog", {}),
        ("dynalog", {"tip_radius_mm": 0}),
        ("trf", {"version": 4}),
        ("record", {}),
    ],
)
def test_a_flawless_fraction_and_one_that_was_resumed_add_up(tmp_path, kind, options):
    case = LoggedCase(tmp_path, kind)
    first, second = case.beams()
    case.log([first, second], 1, **options)
    case.log([first, second.part(0, 0.4)], 2, **options)
    case.log([second.part(0.4, 1, counts_from_zero=kind in ("trajectory", "trf"))], 2, minute=30, **options)
    check = case.check()
    assert faults(check) == []
    assert "beam 2 in fraction 2 was resumed" in told(check)
    assert check.report["plan"]["fractions"] == 2
    assert check.header.DoseSummationType == "RECORD"
    for beam in check.report["delivery"]["beams"]:
        assert beam["delivered_percent"] == approx(100, abs=0.1)
        assert beam["delivered_mu"] == (None if kind == "dynalog" else approx(200, abs=0.2))
        assert beam["leaves_mm"]["rms"] < 0.15


@pytest.mark.parametrize("kind", FORMATS)
def test_a_bank_a_stuck_leaf_and_a_stopped_beam_are_each_named(tmp_path, kind):
    case = LoggedCase(tmp_path, kind)
    pair = 38 if kind == "trf" else 28
    for day in (1, 2, 3):
        first, second = case.beams()
        if day == 1:
            first.actual.leaves_mm[:, 1] += 1
        if day == 2:
            second.actual.leaves_mm[:, 0, pair] = second.actual.leaves_mm[0, 0, pair]
        case.log([first.part(0, 0.9) if day == 3 else first, second], day)
    check = case.check()
    assert (check.status, check.report["verdict"]) == (1, "fail")
    assert faults(check) == [
        f"{'Course' if kind == 'dynalog' else 'Monitor units'} of beam 1 in fraction 3",
        "Leaf bank X2 of beam 1 in fraction 1",
        f"Leaf X1 {pair + 1} of beam 2 in fraction 2",
    ]
    for words in ("stopped at 90.0%", "was 1.0 mm too far out", "was stuck at"):
        assert words in told(check)
        assert words in check.printed
        assert words in check.files["report.html"].decode()


def test_a_small_difference_shows_through_the_noise_and_the_record_replays(tmp_path):
    case = LoggedCase(tmp_path)
    beams = case.beams()
    for beam in beams:
        beam.actual.leaves_mm[:, 1] += 0.2
    case.log(beams)
    check = case.check(histories=QUIET)
    delivery = check.report["delivery"]
    assert (check.status, delivery["compared_with"]) == (0, "bitdose"), check.printed
    assert delivery["difference_noise_percent"] < check.report["uncertainty_percent"] / 3
    assert check.header.DoseSummationType == "FRACTION_SESSION"
    # The window is at most 34 mm wide, so 0.2 mm are at least 0.6% of it.
    for beam in delivery["beams"]:
        assert 0.3 < beam["dose_percent"]["value"] < 1.2
    record = case.out / "dose.record.json"
    assert "EXAMPLE" not in record.read_text()
    assert bitdose("verify", record, *DEVICES).returncode == 0
    case.log(case.beams())
    assert "source.logs" in bitdose("verify", record, *DEVICES).stderr


def test_the_planning_systems_dose_is_scaled_to_the_logged_fractions(tmp_path):
    case = LoggedCase(tmp_path, beams=[open_field("Front"), open_field("Side", angles_deg=(270, 0, 0))])
    for_noise = ("--gamma", "10%/5mm", "--mean-limit", 10, "--no-causes")
    case.files["RD.dcm"] = rt_dose(np.ones((10, 16, 22)), VOXEL_MM, "HFS")
    planned = Case.check(case, "--seed", 2, *for_noise, histories=QUIET)
    case.files["RD.dcm"] = rt_dose(planned.dose_gy, VOXEL_MM, "HFS")
    front, side = case.beams()
    case.log([front, side.part(0, 0.3)], 1)
    case.log([side.part(0.3, 1)], 1, minute=30)
    check = case.check(*for_noise, histories=QUIET)
    assert (check.status, check.report["delivery"]["compared_with"]) == (0, "planning system"), check.printed
    assert check.dose_gy.sum() == approx(planned.dose_gy.sum() / 5, rel=0.01)


def test_jaws_angles_monitor_units_and_a_missing_beam_are_judged(tmp_path):
    case = LoggedCase(tmp_path)
    first, second = case.beams()
    first.actual.angles_deg += (1.5, 0, 2)
    first.actual.monitor_units *= 1.05
    first.actual.jaws_mm[:, 2] -= 2
    case.log([first], 1)
    check = case.check()
    assert faults(check) == [*(f"Monitor units of beam {n}" for n in (1, 2)), "Jaw Y1 of beam 1", "Gantry of beam 1"]
    assert "Beam 2 was not delivered" in told(check)
    assert check.report["delivery"]["beams"][1]["dose_percent"]["value"] == approx(-100)


@pytest.mark.parametrize("given_at_first", [0, 0.5])
def test_what_is_made_up_for_a_week_later_is_no_whole_fraction(tmp_path, given_at_first):
    case = LoggedCase(tmp_path)
    first, second = case.beams()
    case.log([first, second.part(0, given_at_first)] if given_at_first else [first], 1)
    case.log([first, second], 2, kind="record")
    case.log([second.part(given_at_first, 1)], 8)
    check = case.check()
    assert (check.status, faults(check)) == (1, ["Time between the logs of fraction 1"])
    assert "its first log is of 2025-01-01 14:05:09, and its last of 2025-01-08" in told(check)


@pytest.mark.parametrize(("hour", "failed"), [(10, []), (13, ["Time between the logs of fraction 1"])])
def test_a_beam_may_come_late_but_not_with_the_days_second_fraction(tmp_path, hour, failed):
    case = LoggedCase(tmp_path)
    first, second = case.beams()
    case.log([first], hour=8)
    case.log([second], hour=hour, minute=55)
    case.log([first, second], hour=14)
    assert faults(case.check()) == failed


def test_a_beam_of_the_afternoon_is_not_given_in_the_morning(tmp_path):
    case = LoggedCase(tmp_path)
    first, second = case.beams()
    case.log([first, second], hour=8)
    case.log([first], hour=8, minute=20)
    case.log([second], hour=14, minute=10)
    assert faults(case.check()) == ["Time between the logs of fraction 2"]


@pytest.mark.parametrize("next_fraction", [{"day": 2}, {"hour": 20, "minute": 0}])
def test_a_beam_is_missed_in_the_fraction_that_lacks_it(tmp_path, next_fraction):
    case = LoggedCase(tmp_path)
    case.log(case.beams()[:1], 1)
    case.log(case.beams(), **next_fraction)
    check = case.check()
    assert faults(check) == ["Monitor units of beam 2 in fraction 1"]
    assert [one["fraction"] for one in check.report["delivery"]["beams"][1]["fractions"]] == [2]


def test_a_part_that_is_given_twice_does_not_make_up_for_one_that_is_not(tmp_path):
    case = LoggedCase(tmp_path)
    first, second = case.beams()
    case.log([first, second.part(0, 0.5)], 1)
    case.log([second.part(0.3, 0.8)], 1, minute=30)
    assert "No log holds 20.0% of its path" in told(case.check())


def test_a_log_that_names_the_plan_fails_however_unlike_it_is(tmp_path):
    case = LoggedCase(tmp_path)
    first, second = case.beams()
    for samples in (first.aimed, first.actual):
        samples.leaves_mm[:] = [[-100], [100]]
    second.actual.monitor_units = second.actual.monitor_units**2 / 100
    case.log([first, second], version="4.0", metadata=f"Plan UID:\t{case.plan.SOPInstanceUID}\r\n")
    assert {"Pace of the monitor units of beam 2", "Leaf bank X1 of beam 1"} <= set(faults(case.check()))


def test_a_segment_that_runs_over_is_no_stuck_leaf(tmp_path):
    def shape(weight, side_mm):
        return control_point(weight, {"ASYMX": (-60, 60), "ASYMY": (-30, 30), "MLCX": [-50] * 60 + [side_mm] * 60})

    steps = beam_of("Steps", [shape(0, -20), shape(0.5, -20), shape(0.50003, 50), shape(1, 50)], MILLENNIUM)
    case = LoggedCase(tmp_path, "dynalog", [steps])
    case.plan.FractionGroupSequence[0].ReferencedBeamSequence[0].BeamMeterset = 400
    (logged,) = case.beams()
    logged.actual.monitor_units[1:-1] += 3
    logged.actual.monitor_units.sort()
    case.log([logged])
    assert faults(case.check()) == []


def test_a_log_of_photons_is_not_taken_for_electrons(tmp_path):
    case = LoggedCase(tmp_path, beams=[open_field()])
    case.log(case.beams())
    beam = case.plan.BeamSequence[0]
    beam.RadiationType = "ELECTRON"
    beam.ApplicatorSequence = [item(ApplicatorID="A10", ApplicatorType="ELECTRON_SQUARE")]
    assert "no wider than the applicator" in case.check().refusal


def test_one_delivery_counts_once(tmp_path):
    case = LoggedCase(tmp_path)
    case.log(case.beams())
    case.log(case.beams(), kind="record")
    shutil.copy(case.logs / "EXAMPLE_20250101140509.bin", case.logs / "EXAMPLE_20250101140509 - Copy.bin")
    assert case.check().report["delivery"]["fractions"] == 1
    save(treatment_record(case.plan, case.beams()[:1], "20250101"), case.logs / "changed.dcm")
    assert "has the UID of another record" in case.check().refusal


def test_a_halcyons_layers_may_come_in_either_order(tmp_path):
    case = LoggedCase(tmp_path, beams=[window(HALCYON, filter_free=True)])
    case.machine = "varian-halcyon"
    (beam,) = case.beams()
    case.log([beam], 1, version="4.0", metadata=f"Plan UID:\t{case.plan.SOPInstanceUID}\r\nEnergy:\t6xFFF\r\n")
    for samples in (beam.aimed, beam.actual):
        samples.leaves_mm = np.roll(samples.leaves_mm, 29, axis=2)
        samples.jaws_mm *= np.nan
    case.log([beam], 2, version="4.0")
    assert faults(case.check()) == []


def test_a_motorised_wedge_that_stayed_out_is_named(tmp_path):
    jaws = {"ASYMX": (-30, 30), "ASYMY": (-30, 30), "MLCX": [-30] * 80 + [30] * 80}
    points = [control_point(weight, jaws) for weight in (0, 0.6, 0.6, 1)]
    for point, position in zip(points, ("IN", "IN", "OUT", "OUT"), strict=True):
        point.WedgePositionSequence = [item(ReferencedWedgeNumber=1, WedgePosition=position)]
    beam = beam_of("Wedged", points, AGILITY)
    beam.NumberOfWedges = 1
    beam.WedgeSequence = [item(WedgeNumber=1, WedgeType="MOTORIZED", WedgeAngle=60, WedgeOrientation=0)]
    case = LoggedCase(tmp_path, "trf", [beam])
    machine = generic_machine(tmp_path, case.machine)
    machine["beams"] = [next(one for one in machine["beams"] if one["nominal_energy"] == 6)]
    shape = {"distance_mm": 186, "positions_mm": [-150, 150], "thicknesses_mm": [50, 5], "scatter_scale": 0}
    machine["beams"][0]["wedges"] = [{"is_motorised": True, "angle_deg": 60, "material": "lead", **shape}]
    case.machine = tmp_path / "wedged.json"
    case.machine.write_text(json.dumps(machine))
    (logged,) = case.beams()
    case.log([logged], 1)
    logged.actual.wedge_in *= 0
    case.log([logged], 2)
    check = case.check()
    assert faults(check) == ["Wedge of beam 1 in fraction 2"]
    assert check.report["delivery"]["beams"][0]["dose_percent"]["value"] > 25


@pytest.mark.parametrize("kind", FORMATS)
def test_another_plans_log_is_refused(tmp_path, kind):
    case = LoggedCase(tmp_path, kind)
    own = case.plan
    case.plan = copy.deepcopy(own)
    if kind in ("dynalog", "record"):
        case.plan.SOPInstanceUID = uid_of("another")
    beams = case.beams()
    for samples in (beams[1].aimed, beams[1].actual) if kind in ("trajectory", "trf") else ():
        samples.leaves_mm += 6
    case.log(beams)
    assert "is the log of another plan" in case.check().refusal


@pytest.mark.parametrize(
    ("kind", "options", "spoil", "words"),
    [
        ("trajectory", {"version": "6.0"}, None, "versions 2 to 5 are read"),
        ("trajectory", {"version": "4.0", "metadata": "Energy:\t10x\r\n"}, None, "it is of 10 MV, not 6 MV"),
        ("trajectory", {}, lambda path: path.write_bytes(path.read_bytes()[:-100]), "is cut short"),
        ("trajectory", {}, lambda path: path.write_bytes(b""), "is empty or damaged"),
        ("record", {}, lambda path: path.write_bytes(path.read_bytes()[:200]), "damaged"),
        ("trf", {"version": 5}, None, "versions 1 to 4 are read"),
        ("dynalog", {}, lambda path: path.unlink(), "needs B20250101140509_EXAMPLE.dlg beside it"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(tmp_path, kind, options, spoil, words):
    case = LoggedCase(tmp_path, kind)
    case.log(case.beams()[:1], **options)
    if spoil:
        spoil(max(case.logs.iterdir()))
    assert words in case.check().refusal


def real_log(folder, name):
    if not (SHARED / "files/logs").is_dir():
        pytest.skip("the real logs are not there")
    (folder / name).write_bytes(lzma.decompress((SHARED / f"files/logs/{name}.xz").read_bytes()))
    return folder / name


def test_the_real_agility_log_passes_against_its_plan_and_no_other_does(tmp_path):
    def check_of(log):
        flags = ("--phantom", 200, "--voxel", 20, "--histories", 3 * QUIET, "--log", log)
        return Check(tmp_path / "plan", tmp_path / "out", *flags, machine="elekta-agility")

    log = real_log(tmp_path, "agility-imrt.trf")
    (tmp_path / "plan").mkdir()
    shutil.copy(SHARED / "files/plans/monaco-agility-imrt-2-groups.dcm", tmp_path / "plan")
    check = check_of(log)
    assert (check.status, check.report["plan"]["fraction_group"]) == (0, 2), check.printed
    beams = check.report["delivery"]["beams"]
    assert [beam["delivered_mu"] for beam in beams] == approx([185.3, 170.6, 119.7], abs=0.05)
    assert "another plan" in check_of(real_log(tmp_path, "agility-vmat.trf")).refusal


def test_a_real_dynamic_wedge_passes_only_as_its_own_angle(tmp_path):
    log = real_log(tmp_path, "truebeam-v3-edw45-6MV.bin")
    values = np.frombuffer(log.read_bytes(), "<f4", 2 * 137, 1024 + 560)[::2].astype(float)
    leaves_mm = np.concatenate([-10 * values[77:], 10 * values[17:77]])
    positions = {"ASYMX": (-97, 74), "ASYMY": (-43, 61), "MLCX": leaves_mm}
    beam = beam_of("rao", [control_point(0, positions), control_point(1, {})], MILLENNIUM, angles_deg=(315, 100, 15))
    case = LoggedCase(tmp_path, beams=[beam])
    case.plan.FractionGroupSequence[0].ReferencedBeamSequence[0].BeamMeterset = 95
    log.rename(case.logs / log.name)
    for angle_deg, expected in ((45, []), (30, ["Jaw Y2 of beam 1"])):
        beam.NumberOfWedges = 1
        beam.WedgeSequence = [item(WedgeNumber=1, WedgeType="DYNAMIC", WedgeAngle=angle_deg, WedgeOrientation=180)]
        assert faults(case.check()) == expected
