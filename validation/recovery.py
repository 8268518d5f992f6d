"""Commissions a made-up linac from its own computed measurements, and compares the fitted model's dose with its own.

python3 -m validation.recovery --program build/bin/bitdose --out FOLDER [--scale SHARE] [-- DEVICE FLAGS]

It is meant for a GPU: at a scale of 1 it runs about 8e10 histories. The status is 1 if a plan is not recovered.
"""

import argparse
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from validation.grids import Json, read_json
from validation.known_machine import known_machine
from validation.made_up_plans import Beam, modulated_arc, write_plan
from validation.made_up_tank import MadeUpTank
from validation.program import call
from validation.runner import LARGE_RUNS_AT_ONCE, Runner

TOLERANCE_PERCENT = 1.0
LEAST_PASS_PERCENT = 99.0  # at 1%/1 mm
COMMISSION_EFFORT = 4.0


@dataclass(frozen=True)
class Trial:
    """A plan that is not among the measurements, on a box of water about the origin."""

    name: str
    beams: list[Beam]
    sides_mm: tuple[int, int, int]
    voxel_mm: int
    histories: float

    def job(self, plan: Path, machine: str, scale: float) -> Json:
        phantom = {
            "voxels": [side // self.voxel_mm for side in self.sides_mm],
            "voxel_mm": [self.voxel_mm] * 3,
            "corner_mm": [-side / 2 for side in self.sides_mm],
            "material": "water",
        }
        source = {"plan": str(plan), "machine": machine}
        return {"phantom": phantom, "source": source, "histories": round(self.histories * scale), "seed": 12}


TRIALS = (
    Trial("vmat", [modulated_arc(30), modulated_arc(330)], (256, 192, 192), 8, 1e10),
    Trial("vmat-wide-jaws", [modulated_arc(10, (200, 240))], (260, 200, 300), 10, 1e10),
    Trial("40x40-ssd-1000", [Beam((40, 40), -150)], (200, 300, 200), 4, 6e8),
    Trial("70x250-ssd-850", [Beam((70, 250))], (240, 300, 400), 5, 4e9),
    Trial("350x350-ssd-1000", [Beam((350, 350), -150)], (520, 300, 520), 10, 4e9),
)


class Recovery:
    def __init__(self, program: Path, flags: list[str], scale: float, folder: Path) -> None:
        self._program = program
        self._flags = flags
        self._scale = scale
        self._folder = folder
        self._known = folder / "known.json"
        self._fitted = folder / "fitted.json"

    def measure_and_commission(self) -> None:
        generic = self._folder / "generic.json"
        call(self._program, "machine", "varian-millennium", "--out", generic)
        self._known.write_text(json.dumps(known_machine(read_json(generic))))
        tank = self._folder / "tank"
        tank.mkdir(exist_ok=True)
        runner = Runner(self._program, self._flags, self._scale, LARGE_RUNS_AT_ONCE)
        clinic = MadeUpTank(runner, self._known, tank).write_clinic_file()
        effort = max(COMMISSION_EFFORT * self._scale, 0.001)
        call(self._program, "commission", clinic, "--out", self._fitted, "--effort", effort, *self._flags)

    def compare(self, trial: Trial) -> Json:
        """The starting model's dose is compared too, to show how far the fit had to go."""
        plan = self._folder / f"{trial.name}.dcm"
        write_plan(plan, trial.beams)
        known = self._dose(trial, plan, str(self._known), 1)
        doses = {
            "fitted": self._dose(trial, plan, str(self._fitted), 1),
            "start": self._dose(trial, plan, "varian-millennium", 0.1),
        }
        flags = ("--gamma", "1%/1mm", "--json")
        return {name: json.loads(call(self._program, "compare", known, dose, *flags)) for name, dose in doses.items()}

    def _dose(self, trial: Trial, plan: Path, machine: str, share: float) -> Path:
        job = self._folder / f"{trial.name}.{Path(machine).stem}.json"
        job.write_text(json.dumps(trial.job(plan, machine, share * self._scale)))
        dose = job.with_suffix(".mha")
        call(self._program, "run", job, "--out", dose, *self._flags)
        return dose


def is_recovered(trial: Trial, comparison: Json) -> bool:
    """The edges of open fields are judged by gamma. An arc has to agree in every voxel."""
    differences = comparison["differences"]
    judged = ["high_dose_percent", "largest_percent"] if trial.beams[0].leaves_mm else ["high_dose_percent"]
    is_close = all(abs(differences[key]) <= TOLERANCE_PERCENT for key in judged)
    return is_close and bool(comparison["pass_percent"] >= LEAST_PASS_PERCENT)


def trial_row(trial: Trial, model: str, comparison: Json) -> str:
    found = comparison["differences"]
    return (
        f"| {trial.name} | {model} | {found['high_dose_percent']:+.2f} | {found['rms_percent']:.2f} "
        f"| {found['largest_percent']:+.2f} | {comparison['pass_percent']:.1f} "
        f"| {'yes' if is_recovered(trial, comparison) else 'no'} |"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, required=True, help="the bitdose program")
    parser.add_argument("--out", type=Path, required=True, help="the folder for all files")
    parser.add_argument("--scale", type=float, default=1, help="the share of the histories to run")
    parser.add_argument("flags", nargs="*", help="device flags for the program, after --")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    began = time.monotonic()
    recovery = Recovery(options.program.resolve(), options.flags, options.scale, options.out.resolve())
    recovery.measure_and_commission()
    print(f"commissioned after {time.monotonic() - began:.0f} s", file=sys.stderr)
    with ThreadPoolExecutor(LARGE_RUNS_AT_ONCE) as pool:
        found = list(zip(TRIALS, pool.map(recovery.compare, TRIALS), strict=True))
    (options.out / "recovery.json").write_text(json.dumps({trial.name: models for trial, models in found}, indent=1))
    print("| Plan | Model | High dose, % | Rms, % | Largest, % | 1%/1 mm, % | Recovered |\n|-|-|-|-|-|-|-|")
    for trial, models in found:
        for model, comparison in models.items():
            print(trial_row(trial, model, comparison))
    return 0 if all(is_recovered(trial, models["fitted"]) for trial, models in found) else 1


if __name__ == "__main__":
    sys.exit(main())
