"""Delivery logs: real ones against plans, and how much of the noise their doses share.

python3 -m validation.logs real BITDOSE FILES WORK [FLAG...]     FILES holds logs/ and plans/
python3 -m validation.logs noise BITDOSE EXPORT WORK [FLAG...]   EXPORT is a case with Millennium leaves; FLAGs go to qa
"""

import json
import lzma
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pydicom
from dicom_objects import save
from made_up_logs import logged_beams, trajectory_log
from rt_plans import MILLENNIUM, beam_of, control_point, plan_of

from validation.trajectory_log import (
    COLLIMATOR,
    COUCH,
    GANTRY,
    LEAVES,
    MONITOR_UNITS,
    X1,
    X2,
    Y1,
    Y2,
    read_trajectory_log,
)

HD120 = {"MLCX": [*range(-110, -40, 5), *np.arange(-40, 40, 2.5).tolist(), *range(40, 111, 5)]}
AGILITY = {"MLCX": list(range(-200, 201, 5))}
SEEDS = range(1, 9)

Aims = Any
"""A row for each sample of one beam: MU, gantry, collimator, couch, X1, X2, Y1, Y2, and the leaves as in a plan."""


def trajectory_aims(data: bytes) -> tuple[list[Aims], dict[str, Any]]:
    log = read_trajectory_log(data)
    aims = log.expected
    sides_cm = [-aims[X1], aims[X2], -aims[Y1], aims[Y2], -aims[LEAVES][:, 62:], aims[LEAVES][:, 2:62]]
    angles_deg = [180 - aims[axis] for axis in (GANTRY, COLLIMATOR, COUCH)]
    rows = np.hstack([aims[MONITOR_UNITS], *angles_deg, *(10 * side_cm for side_cm in sides_cm)])
    ends = np.cumsum(log.beams_mu)
    moving = np.diff(rows[:, 0], prepend=0, append=ends[-1]) > 0
    rows = rows[moving[:-1] | moving[1:]]
    beams = np.split(rows, np.searchsorted(rows[:, 0], ends[:-1]) + 1)
    return beams, HD120 if log.has_hd120 else MILLENNIUM


def dynalog_aims(bank_a: Path) -> tuple[list[Aims], dict[str, Any]]:
    """Of 100 MU. The tips are taken for the edges, as the planning system's figures are not known."""
    a, b = (np.loadtxt(bank_a.with_name(bank + bank_a.name[1:]), delimiter=",", skiprows=6) for bank in "AB")
    rows = np.unique(a[:, 1], return_index=True)[1]
    rows = rows[a[rows, 5] >= 0]  # past the end, the next dose index overflows
    a, b = np.repeat(a[rows], 2, axis=0), np.repeat(b[rows], 2, axis=0)
    is_end = np.arange(len(a)) % 2 == 1  # each row holds the control points before and after it
    index = np.where(is_end, a[:, 5], a[:, 4])
    progress = np.abs(index - index[0])
    gantry = index if np.array_equal(a[:, 0], a[:, 6]) else a[:, 6]
    x1, x2 = (np.where(is_end[:, None], bank[:, 17::4], bank[:, 16::4]) / 51 for bank in (b, a))
    angles = [180 - gantry / 10, 180 - a[:, 7] / 10, 0 * progress]
    sides = [-a[:, 10], a[:, 11], -a[:, 8], a[:, 9], -x1, x2]
    return [np.column_stack([100 * progress / progress[-1], *angles, *sides])], MILLENNIUM


def trf_aims(log: bytes) -> tuple[list[Aims], dict[str, Any]]:
    start = 0
    for _ in range(4):
        start += 1 + log[start]
    version, count = struct.unpack_from("<ii", log, start + 8)
    names = map(tuple, np.frombuffer(log, "<i2", 2 * count, start + 16).reshape(-1, 2).tolist())
    values = np.frombuffer(log, "<i2", offset=start + 16 + 4 * count).reshape(-1, count + (4 if version > 1 else 0))
    column = dict(zip(names, values[:, -count:].T / 10, strict=True))
    leaves = [first + leaf for first in (2380, 2460) for leaf in range(79, -1, -1)]
    gantry, collimator, couch, y1, y2, *tips = (
        column[key, 129] + column[key, 220] for key in (2224, 2225, 2226, 2061, 2060, *leaves)
    )
    dose = column[2238, 111]
    rows = np.column_stack([dose, gantry, collimator, 10 * couch, 0 * y1 - 200, 0 * y1 + 200, -y1, y2, *tips])
    rows = rows[np.isclose(column[2543, 111], 4.2)]
    return np.split(rows, np.flatnonzero(np.diff(rows[:, 0]) < 0) + 1), AGILITY


def write_plan_of_aims(beams: Sequence[Aims], leaves: dict[str, Any], path: Path, uid: str) -> None:
    made = []
    for rows in beams:
        shares = (rows[:, 0] - rows[0, 0]) / np.ptp(rows[:, 0])
        points = [
            control_point(
                share,
                {"ASYMX": row[4:6], "ASYMY": row[6:8], "MLCX": row[8:]},
                GantryAngle=round(row[1] % 360, 3),
            )
            for share, row in zip(shares.tolist(), rows, strict=True)
        ]
        gantry, collimator, couch = np.round(rows[0, 1:4] % 360, 3).tolist()
        made.append(beam_of("Logged", points, leaves, angles_deg=(gantry, collimator, couch)))
    plan = plan_of(made)
    plan.SOPInstanceUID, plan.PatientID = uid or plan.SOPInstanceUID, ""
    for reference, rows in zip(plan.FractionGroupSequence[0].ReferencedBeamSequence, beams, strict=True):
        reference.BeamMeterset = round(np.ptp(rows[:, 0]), 3)
    save(plan, path)


def report_of(bitdose: str, export: Path, out: Path, *flags: object) -> dict[str, Any]:
    shutil.rmtree(out, ignore_errors=True)
    done = subprocess.run([*map(str, (bitdose, "qa", export, "--out", out, *flags))], capture_output=True, text=True)
    if done.returncode > 1:
        return {"verdict": done.stderr.strip().splitlines()[-1]}
    return dict(json.loads((out / "report.json").read_text()))


def summary_of(report: dict[str, Any]) -> str:
    if "checks" not in report:
        return str(report["verdict"])
    checks = [f"{one['name']} {one['value']:.2f}" for one in report["checks"] if one["kind"] in ("delivery", "beam")]
    return "; ".join([report["verdict"], *checks, *report["delivery"]["sentences"]])


def unpacked_logs(files: Path, work: Path) -> Iterator[Path]:
    for path in sorted((files / "logs").rglob("*.*")):
        is_packed = path.suffix == ".xz"
        unpacked = work / (path.stem if is_packed else path.name)
        unpacked.write_bytes(lzma.decompress(path.read_bytes()) if is_packed else path.read_bytes())
        if unpacked.suffix in (".bin", ".trf") or unpacked.match("A*.dlg"):
            yield unpacked


def check_real_logs(bitdose: str, files: Path, work: Path, *flags: str) -> None:
    """One log's plan is known. The others' are made of what the machine aimed at, and so lack any motorised wedge."""
    for log in list(unpacked_logs(files, work)):
        export, uid = work / (log.stem + "-plan"), ""
        if log.suffix == ".dlg":
            beams, leaves = dynalog_aims(log)
            uid = log.read_text().splitlines()[2].split(",")[0]
        else:
            beams, leaves = (trf_aims if log.suffix == ".trf" else trajectory_aims)(log.read_bytes())
        if not beams[0].size:
            continue
        write_plan_of_aims(beams, leaves, export / "RP.dcm", uid)
        if log.name == "agility-imrt.trf":
            shutil.copyfile(files / "plans/monaco-agility-imrt-2-groups.dcm", export / "RP.dcm")
        machine = "elekta-agility" if leaves is AGILITY else "varian-hd120" if leaves is HD120 else "varian-millennium"
        case = ("--machine", machine, "--phantom", 200, "--log", log)
        print(f"{log.name}: {summary_of(report_of(bitdose, export, work / 'out', *case, *flags))}", flush=True)


def measure_noise(bitdose: str, export: Path, work: Path, *flags: str) -> None:
    """Each leaf errs at random by 0.1 mm, and one bank is out. The spread between seeds tests the stated noise."""
    headers = (pydicom.dcmread(path, force=True, stop_before_pixels=True) for path in export.rglob("*.dcm"))
    plan = next(header for header in headers if header.get("Modality") == "RTPLAN")
    for bank_mm in (0, 0.2, 1):
        beams = logged_beams(plan, 500)
        random = np.random.default_rng(1)
        for beam in beams:
            beam.actual.leaves_mm += random.normal(0, 0.1, beam.actual.leaves_mm.shape[1:])
            beam.actual.leaves_mm[:, 1] += bank_mm
            beam.actual.angles_deg[:, 0] += 0.1
        (work / "made-up.bin").write_bytes(trajectory_log(beams))
        case = ("--machine", "varian-millennium", "--dose", "none", "--log", work / "made-up.bin", *flags)
        reports = [report_of(bitdose, export, work / "out", *case, "--seed", seed) for seed in SEEDS]
        if "delivery" not in reports[0]:
            sys.exit(reports[0]["verdict"])
        high = np.array([list(report["delivery"]["high_dose_percent"].values()) for report in reports])
        first = reports[0]
        print(
            f"bank {bank_mm} mm: {first['verdict']}; a voxel {first['uncertainty_percent']:.2f}%, its difference "
            f"{first['delivery']['difference_noise_percent']:.2f}%; high dose {high[:, 0].mean():+.3f}%, stated "
            f"± {high[:, 1].mean():.3f}, between seeds ± {high[:, 0].std(ddof=1):.3f}; {first['elapsed_s']:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) < 5 or sys.argv[1] not in ("real", "noise"):
        sys.exit(__doc__)
    Path(sys.argv[4]).mkdir(parents=True, exist_ok=True)
    study = check_real_logs if sys.argv[1] == "real" else measure_noise
    study(sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]), *sys.argv[5:])
