"""Checks `bitdose qa` on real plans, and prints a line for each run. The exit status is 1 if one is wrong.

python3 -m validation.clinic prepare FOLDER                 needs pydicom and the shared files
python3 -m validation.clinic run FOLDER BITDOSE [-- FLAGS]  needs neither; the flags go to `bitdose qa`
"""

import argparse
import json
import lzma
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from validation.grids import SHARED, Json
from validation.program import split_flags

MOST_HIGH_DOSE_PERCENT = 5  # of a generic model from the planning system
BAD_INPUT = 2

Row = tuple[bool, str]


@dataclass(frozen=True)
class Outcome:
    status: int
    report: Json  # empty for a refusal
    message: str
    wall_s: float
    peak_mb: float
    out: Path

    @property
    def means_percent(self) -> list[float]:
        """The high-dose region's, the targets', and the low, even dose's."""
        return [check["value_percent"] for check in self.report["checks"] if check["kind"] == "mean_dose"]

    def figures(self) -> str:
        if not self.report:
            return f"status {self.status}: {self.message}"
        line = f"{self.report['verdict']}; "
        if self.report["gamma"]:
            means = " ".join(f"{percent:+.2f}%" for percent in self.means_percent)
            line += f"gamma {self.report['gamma']['pass_percent']:.1f}%; means {means}; "
        line += f"{self.report['histories']:.3g} histories for {self.report['uncertainty_percent']:.2f}%; "
        line += f"{self.report['stages_s']['transport']:.2f} s of {self.wall_s:.2f} s; {self.peak_mb:.0f} MB"
        return "; ".join([line, *self.report["reasons"]])

    def stages(self) -> str:
        return ", ".join(f"{name} {seconds:.2f}" for name, seconds in self.report.get("stages_s", {}).items())

    def point_doses(self) -> str:
        compared = [beam for beam in self.report.get("beams", []) if beam["computed_gy"] and beam["planned_gy"]]
        return ", ".join(
            f"{beam['energy']} {100 * (beam['computed_gy'] / beam['planned_gy'] - 1):+.1f}%"
            f" +- {100 * beam['sigma_gy'] / beam['planned_gy']:.1f}%"
            for beam in compared
        )


def unpack(source: Path, folder: Path) -> None:
    """A file or a folder, with whatever it holds as .tar.xz or .xz."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in source.iterdir() if source.is_dir() else [source]:
        if path.is_dir():
            unpack(path, folder / path.name)
        elif path.name.endswith(".tar.xz"):
            with tarfile.open(path) as archive:
                archive.extractall(folder)
        elif path.suffix == ".xz":
            (folder / path.stem).write_bytes(lzma.decompress(path.read_bytes()))
        else:
            shutil.copyfile(path, folder / path.name)


def generic_machine_for(plan_name: str) -> str:
    if "hd120" in plan_name:
        return "varian-hd120"
    if "40pair" in plan_name:
        return "elekta-mlci"
    return "elekta-agility" if plan_name.startswith(("monaco", "pinnacle")) else "varian-millennium"


class Studies:
    def __init__(self, options: argparse.Namespace, flags: list[str], scratch: Path) -> None:
        self._input: Path = options.folder
        self._program: Path = options.bitdose
        self._machine: str = options.machine
        self._keep: Path | None = options.out
        self._flags = flags
        self._scratch = scratch
        self._case = scratch / "case"
        unpack(self._input / "case", self._case)

    def _qa(self, name: str, folder: Path, *flags: str, machine: str = "", keeps_page: bool = False) -> Outcome:
        out = self._scratch / "out" / name
        command = [str(self._program), "qa", str(folder), "--machine", machine or self._machine, "--out", str(out)]
        start_s = time.perf_counter()
        with tempfile.TemporaryFile("w+") as log:
            process = subprocess.Popen([*command, *flags, *self._flags], stdout=subprocess.DEVNULL, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            wall_s = time.perf_counter() - start_s
            process.returncode = os.waitstatus_to_exitcode(status)
            log.seek(0)
            message = " ".join(log.read().rpartition("bitdose: ")[2].replace(f"{folder}: ", "").split())
        report = json.loads((out / "report.json").read_text()) if process.returncode in (0, 1) else {}
        if report and keeps_page and self._keep:
            self._keep.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(out / "report.html", self._keep / f"{name}.html")
        return Outcome(process.returncode, report, message, wall_s, usage.ru_maxrss / 1024, out)

    def _case_with(self, name: str, plan: Path, dose: Path | None) -> Path:
        folder = self._scratch / name
        shutil.copytree(self._case, folder, copy_function=os.link, ignore=shutil.ignore_patterns("RP.dcm", "RD.dcm"))
        shutil.copyfile(plan, folder / "RP.dcm")
        if dose:
            shutil.copyfile(dose, folder / "RD.dcm")
        return folder

    def system(self) -> Iterator[Row]:
        """The case against its planning system's dose. The first run may have to compile the kernels."""
        for name in ("first", "second", "third"):
            outcome = self._qa("system", self._case, keeps_page=True)
            is_near = bool(outcome.report) and abs(outcome.means_percent[0]) <= MOST_HIGH_DOSE_PERCENT
            yield is_near, f"{name} run: {outcome.figures()}\n       {outcome.stages()}"
        yield True, "as dose to water: " + self._qa("water", self._case, "--dose-to", "water").figures()

    def errors(self) -> Iterator[Row]:
        """Against bitdose's own dose from another seed, the plan must pass and each planted error fail."""
        own = self._qa("own", self._case, "--seed", "1001", "--no-point-doses")
        for plan in [self._case / "RP.dcm", *sorted((self._input / "errors").iterdir())]:
            name = "no error" if plan.parent == self._case else plan.stem
            folder = self._case_with(name, plan, own.out / "dose.dcm")
            outcome = self._qa(name, folder, "--no-point-doses", keeps_page=name == "leaf-bank")
            verdict = "pass" if name == "no error" else "fail"
            yield outcome.report.get("verdict") == verdict, f"{name}: {outcome.figures()}"

    def vmat(self) -> Iterator[Row]:
        """A VMAT plan of four arcs, moved onto the case's CT."""
        folder = self._case_with("vmat", self._input / "vmat.dcm", None)
        outcome = self._qa("vmat", folder, "--dose", "none", machine="varian-millennium", keeps_page=True)
        yield outcome.status == 0, f"{outcome.figures()}\n       {outcome.stages()}"

    def cube(self) -> Iterator[Row]:
        """The water cube against its system's doses, summed and by beam."""
        folder = self._scratch / "cube"
        unpack(self._input / "cube", folder)
        for beams in ("1,2,3", "1", "2", "3"):
            flags = ("--phantom", "200", "--ssd", "1000", "--beams", beams)
            outcome = self._qa("cube", folder, *flags, machine="varian-millennium", keeps_page=beams == "1,2,3")
            yield outcome.status in (0, 1), f"beams {beams}: {outcome.figures()}; {outcome.point_doses()}"

    def plans(self) -> Iterator[Row]:
        """Each plan must run on a water phantom, or be refused with its cause."""
        for plan in sorted((self._input / "plans").iterdir()):
            folder = self._scratch / "plans" / plan.name
            unpack(plan, folder)
            flags = ("--phantom", "water", "--fraction-group", "all", "--dose", "none")
            outcome = self._qa(plan.name, folder, *flags, machine=generic_machine_for(plan.name))
            yield outcome.status in (0, BAD_INPUT), f"{plan.name}: {outcome.figures()}"


STUDIES: dict[str, Callable[[Studies], Iterator[Row]]] = {
    study.__name__: study for study in (Studies.system, Studies.errors, Studies.vmat, Studies.cube, Studies.plans)
}


def run_studies(options: argparse.Namespace, flags: list[str]) -> bool:
    all_hold = True
    with tempfile.TemporaryDirectory() as scratch:
        studies = Studies(options, flags, Path(scratch))
        for name in options.only:
            print(f"\n{STUDIES[name].__doc__}", flush=True)
            for holds, line in STUDIES[name](studies):
                print(f"{'ok' if holds else 'WRONG':<6} {line}", flush=True)
                all_hold = all_hold and holds
    return all_hold


def parse_steps(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m validation.clinic", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    steps = parser.add_subparsers(dest="step", required=True)
    prepare = steps.add_parser("prepare")
    prepare.add_argument("folder", type=Path, help="a new one")
    prepare.add_argument("--files", type=Path, default=SHARED / "files", metavar="FOLDER")
    prepare.add_argument("--case", type=Path, metavar="FOLDER", help="with RP.dcm, RS.dcm and RD.dcm; else the breast")
    run = steps.add_parser("run")
    run.add_argument("folder", type=Path, help="from prepare")
    run.add_argument("bitdose", type=Path, help="the program")
    run.add_argument("--machine", default="varian-millennium", help="for the case")
    run.add_argument("--only", nargs="+", choices=STUDIES, default=list(STUDIES), metavar="STUDY", help="%(choices)s")
    run.add_argument("--out", type=Path, metavar="FOLDER", help="keep four of the reports there")
    return parser.parse_args(arguments)


def main(arguments: list[str]) -> int:
    own, flags = split_flags(arguments)
    options = parse_steps(own)
    if options.step == "run":
        return 0 if run_studies(options, flags) else 1
    from validation.clinic_cases import prepare

    prepare(options.folder, options.case or options.files / "case-breast-imrt", options.files)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
