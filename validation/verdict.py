"""Plants errors in one beam of four plans, and tabulates what `bitdose qa` catches and names, and its false alarms.

    python3 -m validation.verdict BITDOSE [-- FLAGS]

The planned dose is bitdose's own, from another seed. The flags go to `bitdose qa`. It needs pydicom and SciPy. The exit
status is 1 for a false alarm, or where the largest size of an error passes.
"""

import argparse
import itertools
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pydicom
from pydicom.dataset import Dataset
from scipy.ndimage import gaussian_filter

from validation.dicom_files import dose_gy
from validation.grids import SHARED, Array, Json, read_json
from validation.markdown import table_head, table_row
from validation.planted_errors import ERRORS
from validation.program import call, split_flags
from validation.verdict_cases import PLANS

PLANNING_SEED = 1001
BLUR_MM = 1.5


class Study:
    """One plan, with the dose that stands for its planning system's. It holds only paths, so processes share it."""

    def __init__(self, export: Path, command: Sequence[str]) -> None:
        self._export, self._command = export, command
        self._doses = self._planned("--beam-doses")

    @property
    def plan(self) -> Dataset:
        return pydicom.dcmread(self._export / "RP.dcm")

    @property
    def dose(self) -> Dataset:
        return pydicom.dcmread(self._doses / "dose.dcm")

    def _planned(self, *flags: str, plan: Dataset | None = None) -> Path:
        folder = self._copy(Path(tempfile.mkdtemp(dir=self._export.parent)), plan)
        self._qa(folder, folder.parent, "--seed", str(PLANNING_SEED), "--no-causes", *flags)
        return folder.parent

    def _copy(self, scratch: Path, plan: Dataset | None, dose: Dataset | None = None) -> Path:
        folder = scratch / "export"
        shutil.copytree(self._export, folder, copy_function=os.link)
        for name, dataset in (("RP.dcm", plan), ("RD.dcm", dose)):
            if dataset:
                (folder / name).unlink(missing_ok=True)
                dataset.save_as(folder / name)
        return folder

    def _qa(self, folder: Path, out: Path, *flags: str) -> Json:
        program, *common = self._command
        call(program, "qa", folder, "--machine", "varian-millennium", "--out", out, *flags, *common)
        return read_json(out / "report.json")

    def check(self, *flags: str, plan: Dataset | None = None, planned_gy: Array | None = None) -> Json:
        """The report, with another plan or planned dose in the place of the right one."""
        dose = self.dose
        if planned_gy is not None:
            dose.DoseGridScaling = float(f"{planned_gy.max() / 2 ** (dose.BitsAllocated - 2):.4g}")
            dose.PixelData = np.rint(planned_gy / dose.DoseGridScaling).astype(f"<u{dose.BitsAllocated // 8}").tobytes()
        with tempfile.TemporaryDirectory(dir=self._export.parent) as scratch:
            return self._qa(self._copy(Path(scratch), plan, dose), Path(scratch, "out"), *flags)

    def with_error(self, name: str, index: int, size: float, *, is_blurred: bool = False) -> Json:
        plan = self.plan
        ERRORS[name].plant(plan, index, size)
        is_in_dose = ERRORS[name].is_in_dose
        planned_gy = dose_gy(pydicom.dcmread(self._planned(plan=plan) / "dose.dcm") if is_in_dose else self.dose)
        return self.check(
            plan=None if is_in_dose else plan, planned_gy=self.blurred_gy(planned_gy) if is_blurred else planned_gy
        )

    def weighted_gy(self, *percents: float) -> Array:
        """The beams take the percentages in turn."""
        beams_gy = [dose_gy(pydicom.dcmread(path)) for path in sorted(self._doses.glob("dose-beam-*.dcm"))]
        pairs = zip(beams_gy, itertools.cycle(percents))
        return sum((beam_gy * (1 + percent / 100) for beam_gy, percent in pairs), np.zeros_like(beams_gy[0]))

    def blurred_gy(self, values_gy: Array) -> Array:
        dose = self.dose
        voxel_mm = [abs(dose.GridFrameOffsetVector[1] - dose.GridFrameOffsetVector[0]), *dose.PixelSpacing]
        blurred: Array = gaussian_filter(values_gy, BLUR_MM / np.array(voxel_mm, float))
        return blurred

    def in_water(self) -> Json:
        flags = ("--dose-to", "water")
        return self.check(*flags, planned_gy=dose_gy(pydicom.dcmread(self._planned(*flags) / "dose.dcm")))


HARMLESS: dict[str, Callable[[Study], Json]] = {
    "Another seed": Study.check,
    "+1.5% overall": lambda study: study.check("--seed", "2", planned_gy=study.weighted_gy(1.5)),
    "−1.5% overall": lambda study: study.check("--seed", "3", planned_gy=study.weighted_gy(-1.5)),
    "±2% by beam": lambda study: study.check("--seed", "4", planned_gy=study.weighted_gy(2, -2)),
    "A blur of 1.5 mm": lambda study: study.check("--seed", "5", planned_gy=study.blurred_gy(study.weighted_gy(0))),
    "The blur, with −2, −2 and +2% by beam": lambda study: study.check(
        "--seed", "6", planned_gy=study.blurred_gy(study.weighted_gy(-2, -2, 2))
    ),
    "Dose to water, declared": Study.in_water,
}


class Trial(NamedTuple):
    plan: str
    row: str
    size: float | None = None  # none for what is harmless


def study_of(name: str, scratch: Path, files: Path, command: Sequence[str]) -> Study:
    PLANS[name](scratch / name / "export", files)
    return Study(scratch / name / "export", command)


def outcome_of(study: Study, trial: Trial, beam: int, is_blurred: bool) -> Json:
    """Also printed, as one line on the standard error."""
    if trial.size is None:
        report = HARMLESS[trial.row](study)
        is_named = bool(report["diagnosis"]["causes"])
    else:
        report = study.with_error(trial.row, beam - 1, trial.size, is_blurred=is_blurred)
        is_named = ERRORS[trial.row].is_named(report, int(study.plan.BeamSequence[beam - 1].BeamNumber))
    failed = [f"{check['name']} {check['value']:.3g}" for check in report["checks"] if not check["passes"]]
    kept = ("verdict", "level", "reasons", "diagnosis", "histories", "stages_s")
    outcome = trial._asdict() | {"is_named": is_named, "failed": failed} | {key: report[key] for key in kept}
    sys.stderr.write(json.dumps(outcome) + "\n")
    return outcome


def smallest_in_words(outcomes: Sequence[Json], holds: Callable[[Json], bool]) -> str:
    """The size from which it holds for all larger ones."""
    held = list(itertools.takewhile(holds, sorted(outcomes, key=lambda outcome: -abs(outcome["size"]))))
    if not held:
        return "no"
    unit = ERRORS[held[-1]["row"]].unit
    return f"{abs(held[-1]['size']):g}{unit}" if unit else "yes"


def cell_of(outcomes: Sequence[Json]) -> str:
    if outcomes[0]["size"] is None:
        return str(outcomes[0]["verdict"]) + (", with a cause" if outcomes[0]["is_named"] else "")
    caught = smallest_in_words(outcomes, lambda outcome: outcome["verdict"] == "fail")
    return f"{caught} / {smallest_in_words(outcomes, lambda outcome: outcome['is_named'])}"


def run_study(options: argparse.Namespace, flags: list[str]) -> dict[Trial, Json]:
    trials = [
        Trial(plan, row, size)
        for row in options.rows
        for size in ([None] if row in HARMLESS else [options.sign * size for size in ERRORS[row].sizes])
        for plan in options.plans
    ]
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        prepare = partial(study_of, scratch=Path(scratch), files=options.files, command=[str(options.bitdose), *flags])
        studies = dict(zip(options.plans, pool.map(prepare, options.plans), strict=True))
        outcome = partial(outcome_of, beam=options.beam, is_blurred=options.blurred)
        futures = {trial: pool.submit(outcome, studies[trial.plan], trial) for trial in trials}
        return {trial: future.result() for trial, future in futures.items()}


def main(arguments: list[str]) -> int:
    own, flags = split_flags(arguments)
    parser = argparse.ArgumentParser(
        prog="python3 -m validation.verdict", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("bitdose", type=Path, help="the program")
    parser.add_argument("--files", type=Path, default=SHARED / "files", metavar="FOLDER")
    parser.add_argument("--plans", nargs="+", choices=PLANS, default=list(PLANS), metavar="PLAN", help="%(choices)s")
    parser.add_argument("--rows", nargs="+", default=[*HARMLESS, *ERRORS], metavar="ROW", help="as in the table")
    parser.add_argument("--beam", type=int, default=2, help="the one that is wrong, counted from 1")
    parser.add_argument("--sign", type=int, choices=(1, -1), default=1, help="of the errors")
    parser.add_argument("--blurred", action="store_true", help="hold the errors against a blurred planned dose")
    parser.add_argument("--jobs", type=int, default=4, help="checks at once")
    options = parser.parse_args(own)
    outcomes = run_study(options, flags)
    print(table_head(["", *options.plans]))
    holds = True
    for row in options.rows:
        cells = [cell_of([outcomes[one] for one in outcomes if one[:2] == (plan, row)]) for plan in options.plans]
        print(table_row([row, *cells]))
        holds = holds and all(cell == "pass" if row in HARMLESS else not cell.startswith("no") for cell in cells)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
