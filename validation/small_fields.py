"""Commissions a made-up linac down to fields of 10 mm, and prints how its small fields agree at 1%/1 mm.

The linac's spot is no Gaussian, a diode scans its fields of up to 40 mm, and a chamber that of 100 mm.
Flags after -- go to `bitdose run` and `bitdose commission`.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

from validation.grids import Array, Json, read_json
from validation.known_machine import known_machine
from validation.made_up_plans import Beam, write_plan
from validation.made_up_tank import SSD_MM, TankRun, tank_job, write_scan
from validation.photons import Commissioner, curve_row, output_row
from validation.program import call, split_flags
from validation.runner import LARGE_RUNS_AT_ONCE, Runner

HISTORIES = {10: 2e8, 20: 5e8, 40: 1e9, 100: 2e9}  # by the field's side
CHAMBER: Json = {"detector_mm": 6}
CHAMBER_SIGMA_MM = 2.4  # Looe et al., Phys. Med. Biol. 58, 8259


def write_machine(program: Path, path: Path) -> None:
    """A tenth of the primary photons come from a halo three times as wide as the spot."""
    call(program, "machine", "varian-millennium", "--out", path)
    machine = known_machine(read_json(path))
    emitters = machine["beams"][0]["emitters"]
    primary = emitters[0] | {"sigma_mm": [0.45, 0.6]}
    halo = {"name": "halo", "sigma_mm": [1.5, 1.8], "fluence_per_mm2_gy": primary["fluence_per_mm2_gy"] / 9}
    emitters[:1] = [primary, primary | halo]
    path.write_text(json.dumps(machine))


def job_of(folder: Path, side_mm: int) -> Json:
    plan = folder / f"{side_mm}.dcm"
    write_plan(plan, [Beam((side_mm, side_mm), 1000 - SSD_MM)])
    even_mm = np.arange(0, 0.6 * side_mm + 25, 0.5 if side_mm < 100 else 1)
    return tank_job(plan, folder / "known.json", even_mm, [10, 30, 60, 120, 220], HISTORIES[side_mm])


def write_scans(folder: Path, run: TankRun, side_mm: int) -> list[Json]:
    half_strip_mm, is_by_chamber = side_mm / 20, side_mm >= 100
    profiles = [one for depth_mm in (15, 100, 200) for one in run.profiles(depth_mm, False, half_strip_mm)]
    if is_by_chamber:
        profiles = [one._replace(doses=as_by_chamber(one.doses)) for one in profiles]
    detector = CHAMBER if is_by_chamber else {"detector_mm": 0.6}
    return [write_scan(folder, side_mm, curve) | detector for curve in (run.depth_dose(half_strip_mm), *profiles)]


def as_by_chamber(doses: Array) -> Array:
    """Of points 1 mm apart."""
    weights = np.exp(-0.5 * (np.arange(-8, 9) / CHAMBER_SIGMA_MM) ** 2)
    blurred: Array = np.convolve(np.pad(doses, 8, mode="edge"), weights / weights.sum(), "valid")
    return blurred


def measure(program: Path, folder: Path, flags: list[str], scale: float) -> Json:
    """The beam of a clinic's file."""
    write_machine(program, folder / "known.json")
    runner = Runner(program, flags, scale, LARGE_RUNS_AT_ONCE)
    started = {side: runner.start(job_of(folder, side)) for side in HISTORIES}
    runs = {side: TankRun(future.result()) for side, future in started.items()}
    gy = {side: run.reading_gy(side / 20) for side, run in runs.items()}
    factors = [{"field_mm": side, "factor": gy[side] / gy[100]} for side in runs]
    return {
        "radiation": "photon",
        "energy": 6,
        "scans": [scan for side, run in runs.items() for scan in write_scans(folder, run, side)],
        "output_factors": {"reference_mm": 100, "ssd_mm": SSD_MM, "depth_mm": 100, "factors": factors},
    }


def main(arguments: list[str]) -> None:
    own, flags = split_flags(arguments)
    parser = argparse.ArgumentParser(prog="python3 -m validation.small_fields", description=__doc__)
    parser.add_argument("bitdose", type=Path, help="the program")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for the scans and the reports")
    parser.add_argument("--scale", type=float, default=1, help="of the scans' histories")
    options = parser.parse_args(own)
    folder = options.out.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    beam = measure(options.bitdose, folder, flags, options.scale)
    commissioner = Commissioner(options.bitdose, folder, flags)
    for name, held_out in (("fitted", []), ("predicted", [10, 20])):
        clinic = {"start": "varian-millennium", "beams": [beam | {"hold_out": {"fields_mm": held_out}}]}
        report = commissioner.report(name, clinic)
        for side_mm in (10, 20):
            curves = [curve for curve in report["curves"] if curve["field_mm"][0] == side_mm]
            outputs = [reading for reading in report["readings"] if f" {side_mm} x " in reading["name"]]
            print(f"| {side_mm} mm, {name} | {curve_row(curves)} | {output_row(outputs)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
