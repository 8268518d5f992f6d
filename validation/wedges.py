"""Holds the wedges against real logs, scans and a real plan, and prints the tables of docs/methods/measurements.md.

The exit status is 1 if a figure misses its limit. Flags after -- go to `bitdose run` and `bitdose commission`.
"""

import argparse
import json
import lzma
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pydicom

from validation.dicom_files import dose_gy, read_dicom
from validation.grids import Array, Json, read_json, read_metaimage
from validation.markdown import table_row
from validation.program import call, split_flags
from validation.trajectory_log import MONITOR_UNITS, Y1, Y2, read_trajectory_log

# Logs hold neither the angle nor the energy, so these are the ones that fit.
LOGS = {"truebeam-v3-edw45-6MV": (45, 6), "truebeam-v3-edw45-10MV": (45, 10), "truebeam-v3-edw10-6MV": (10, 6)}
WEDGED_SCANS = {150: "wedge/agility-6MV-15x15-wedge.mcc", 50: "tank/agility-6MV-5x5-wedge.mcc"}
TRANSMISSION, SMALL_FIELD_OUTPUT = 0.2625, 0.889  # tank/agility-{wedge-transmission,output-factors}.csv


@dataclass(frozen=True)
class Bench:
    program: Path
    data: Path
    out: Path
    flags: list[str]
    effort: float

    def run(self, job: Json, out: str) -> Path:
        path = self.out / f"{out}.job.json"
        path.write_text(json.dumps(job))
        call(self.program, "run", path, "--out", self.out / out, *self.flags)
        return self.out / out


def planned_sweep(bench: Bench, name: str, jaws_mm: list[float], moves_y1: bool) -> tuple[Array, Array]:
    """The jaw's positions and the shares of the monitor units, as the channels of a plan with that wedge name them."""
    angle, energy = LOGS[name]
    plan = pydicom.dcmread(bench.data / "wedge/eclipse-w60-RP.dcm")
    wedge, first = plan.BeamSequence[0].WedgeSequence[0], plan.BeamSequence[0].ControlPointSequence[0]
    wedge.WedgeType, wedge.WedgeID = "DYNAMIC", f"EDW{angle}{'IN' if moves_y1 else 'OUT'}"
    wedge.WedgeAngle, wedge.WedgeOrientation = angle, 0 if moves_y1 else 180
    first.NominalBeamEnergy, first.BeamLimitingDevicePositionSequence[1].LeafJawPositions = energy, jaws_mm
    plan.save_as(bench.out / f"{name}.dcm")
    job = {
        "phantom": {"voxels": [1, 1, 1], "voxel_mm": [9, 9, 9], "corner_mm": [0, -150, 0], "material": "water"},
        "source": {"plan": f"{name}.dcm", "machine": "varian-millennium"},
        "channels": {"by": "control_point"},
        "histories": 10_000,
    }
    names = " ".join(map(str, np.load(bench.run(job, f"{name}.npz"))["names"]))
    positions_mm, percents = np.array(re.findall(r"Y[12] at (\S+) mm after (\S+)%", names), float).T
    return positions_mm, percents / 100


def dynamic_wedges(bench: Bench) -> bool:
    """A real jaw cannot start at once: it gathers speed during the last monitor units of the open field."""
    print("| Log | Jaw | Open share | The jaw's head start | Largest difference, after the first mm | Within it |")
    print("|-|-|-|-|-|-|")
    passes = True
    for name, (angle, energy) in LOGS.items():
        log = read_trajectory_log(lzma.decompress((bench.data / f"logs/{name}.bin.xz").read_bytes()))
        axes = {axis: values[:, 0] for axis, values in log.actual.items()}
        y1_mm, y2_mm, shares = -10 * axes[Y1], 10 * axes[Y2], axes[MONITOR_UNITS] / axes[MONITOR_UNITS][-1]
        moves_y1 = bool(np.ptp(y1_mm) > np.ptp(y2_mm))
        jaw_mm = y1_mm if moves_y1 else y2_mm
        positions_mm, planned = planned_sweep(bench, name, [round(y1_mm[0], 1), round(y2_mm[0], 1)], moves_y1)
        moved_mm, order = np.abs(jaw_mm - jaw_mm[0]), np.argsort(positions_mm)
        misses = np.abs(np.interp(jaw_mm, positions_mm[order], planned[order]) - shares)
        later, early = misses[moved_mm > 1].max(), misses[(moved_mm > 0.1) & (moved_mm <= 1)].max()
        head_start_mm = moved_mm[shares <= planned[0]].max()
        passes &= bool(later <= 0.002 and head_start_mm <= 1)
        print(
            f"| {angle}°, {energy} MV | Y{1 if moves_y1 else 2} from {jaw_mm[0]:.0f} to {jaw_mm[-1]:.0f} mm "
            f"| {planned[0]:.1%} | {head_start_mm:.1f} mm | {later:.2%} of the MU | {early:.2%} |"
        )
    return passes


def agility_report(bench: Bench, fitted_mm: int) -> Json:
    """The start has no wedge, since the generic one has seen both fields."""
    start_path = bench.out / f"agility-{fitted_mm}.start.json"
    call(bench.program, "machine", "elekta-agility", "--out", start_path)
    start = read_json(start_path)
    for beam in start["beams"]:
        beam.pop("wedges", None)
    start_path.write_text(json.dumps(start))
    setup = {"ssd_mm": 900, "depth_mm": 100}
    small = {"field_mm": 50, "factor": SMALL_FIELD_OUTPUT, "held_out": fitted_mm != 50}
    wedge = {
        "type": "motorised",
        "scans": [{"file": file, "held_out": side_mm != fitted_mm} for side_mm, file in WEDGED_SCANS.items()],
        "wedge_factors": setup | {"factors": [{"field_mm": 100, "factor": TRANSMISSION}]},
        "output_factors": setup | {"reference_mm": 100, "factors": [small]},
    }
    beam = {
        "radiation": "photon",
        "energy": 6,
        "scans": ["tank/agility-6MV-5x5.mcc", "tank/agility-6MV-10x10.mcc"],
        "output_factors": setup | {"reference_mm": 100, "factors": [{"field_mm": 50, "factor": 0.906}]},
        "wedges": [wedge],
    }
    clinic = {"version": 1, "name": "M2619", "other_names": ["M2694"], "start": start_path.name, "beams": [beam]}
    path = bench.out / f"agility-{fitted_mm}.clinic.json"
    path.write_text(json.dumps(clinic | {"folder": str(bench.data)}))
    machine = bench.out / f"agility-{fitted_mm}.json"
    call(bench.program, "commission", path, "--out", machine, "--effort", str(bench.effort), *bench.flags)
    return read_json(max(bench.out.glob(f"agility-{fitted_mm}.*report.json"), key=lambda one: one.stat().st_mtime))


def motorised_wedge(bench: Bench) -> bool:
    print("| Fitted field | Its points | Predicted field | Its points | Worst curve | Transmission | 50 mm output |")
    print("|-|-|-|-|-|-|-|")
    passes = True
    for fitted_mm, other_mm in ((150, 50), (50, 150)):
        (beam,) = agility_report(bench, fitted_mm)["beams"]
        curves = [curve for curve in beam["curves"] if "wedge" in curve]
        cells = []
        for side_mm in (fitted_mm, other_mm):
            counts = [curve["gamma"] for curve in curves if curve["field_mm"][0] == side_mm]
            points = sum(count["points"] for count in counts)
            rate = sum(count["passed"] for count in counts) / points
            passes &= rate >= 0.95
            cells += [f"{side_mm} mm", f"{rate:.1%} of {points}"]
        cells.append(f"{min(curve['gamma']['pass_percent'] for curve in curves):.1f}%")
        for reading in (one for one in beam["readings"] if "wedge" in one["name"]):
            miss = reading["computed"] / reading["measured"] - 1
            passes &= abs(miss) <= 0.01
            cells.append(f"{miss:+.1%}")
        print(table_row(cells))
    return passes


def eclipse_plan(bench: Bench) -> bool:
    """In a cube of water on Eclipse's own voxels. The slope is that of the dose's logarithm along x."""
    planned = read_dicom(bench.data / "wedge/eclipse-w60-RD.dcm.xz")
    planned_gy = dose_gy(planned)
    voxel_mm = np.array([*planned.PixelSpacing, planned.GridFrameOffsetVector[1]], float)
    counts, first_mm = planned_gy.shape[::-1], np.array(planned.ImagePositionPatient, float)
    x_mm, y_mm, z_mm = (first + side * np.arange(n) for first, side, n in zip(first_mm, voxel_mm, counts, strict=True))
    plan = bench.data / "wedge/eclipse-w60-RP.dcm"
    axis_x_mm, surface_mm, axis_z_mm = pydicom.dcmread(plan).BeamSequence[0].ControlPointSequence[0].IsocenterPosition
    edges_mm = {
        name: [*(centres - side / 2), centres[-1] + side / 2]
        for name, centres, side in zip("xyz", (x_mm, y_mm, z_mm), voxel_mm, strict=True)
    }
    edges_mm["y"][0] = float(surface_mm)
    job = {
        "phantom": {"edges_mm": edges_mm, "material": "water"},
        "source": {"plan": str(plan), "machine": "varian-millennium"},
        "histories": round(2e7 * bench.effort),
    }
    computed_gy = read_metaimage(bench.run(job, "eclipse-w60.mha"))
    print("| Depth | Level | Slope: Eclipse, bitdose | Their difference | Largest in the shape |\n|-|-|-|-|-|")
    passes = True
    for wanted_mm in (15, 50, 100, 200):
        row = int(np.argmin(np.abs(y_mm - surface_mm - wanted_mm)))
        depth_mm = y_mm[row] - surface_mm
        inside = np.abs(x_mm - axis_x_mm) <= 0.85 * 75 * (1 + depth_mm / 1000)
        theirs, ours = (gy[np.abs(z_mm - axis_z_mm) <= 30, row][:, inside].mean(0) for gy in (planned_gy, computed_gy))
        level = np.mean(ours / theirs)
        slopes = [np.polyfit(x_mm[inside], np.log(gy), 1)[0] for gy in (theirs, ours)]
        passes &= bool(abs(level - 1) <= 0.08 and abs(slopes[1] / slopes[0] - 1) <= 0.05)
        print(
            f"| {depth_mm:.0f} mm | {level - 1:+.1%} | {10 * slopes[0]:.2%}, {10 * slopes[1]:.2%} a centimetre "
            f"| {slopes[1] / slopes[0] - 1:+.1%} | {np.abs(ours / theirs / level - 1).max():.1%} |"
        )
    return passes


STUDIES = {"dynamic": dynamic_wedges, "motorised": motorised_wedge, "physical": eclipse_plan}


def main(arguments: list[str]) -> int:
    own, flags = split_flags(arguments)
    parser = argparse.ArgumentParser(prog="python3 -m validation.wedges", description=__doc__)
    parser.add_argument("bitdose", type=Path, help="the program")
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER", help="with logs/, tank/ and wedge/")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for the doses and reports")
    parser.add_argument("--only", nargs="+", choices=STUDIES, default=STUDIES, metavar="STUDY", help="%(choices)s")
    parser.add_argument("--effort", type=float, default=4, help="scales the histories")
    options = parser.parse_args(own)
    options.out.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.bitdose, options.data.resolve(), options.out, flags, options.effort)
    passes = True
    for name in options.only:
        passes &= STUDIES[name](bench)
        print(flush=True)
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
