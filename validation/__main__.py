"""Runs the studies, and writes their tables and plots into docs/methods/validation.md.

The exit status is 1 if a row fails. Flags after -- go to `bitdose run`.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from validation import fano, hanson, limit, lockwood, references, refinement, uncertainty
from validation.grids import SHARED
from validation.program import split_flags
from validation.report import Report, publish
from validation.runner import Runner

COMPUTED: dict[str, Callable[[Runner], Report]] = {
    "references": references.against_egsnrc,
    "limit": limit.against_limit,
    "fano": fano.fano_test,
    "step": refinement.halved_step,
    "voxels": refinement.finer_voxels,
    "sigma": uncertainty.sigma_between_seeds,
}
MEASURED: dict[str, Callable[[Runner, Path], Report]] = {
    "depth-doses": lockwood.depth_doses,
    "albedos": lockwood.energy_albedos,
    "foils": hanson.gold_foils,
}


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m validation", description=__doc__)
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("bitdose", nargs="?", type=Path, help="the program")
    action.add_argument("--publish", type=Path, metavar="FOLDER", help="only move what --out wrote into docs/")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="write there, and leave docs/ alone")
    parser.add_argument("--quick", action="store_true", help="only the references, with few histories; write nothing")
    parser.add_argument("--only", nargs="+", choices=[*COMPUTED, *MEASURED], metavar="STUDY", help="%(choices)s")
    parser.add_argument("--scale", type=float, default=1, help="a factor on all histories")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="the most one-core runs at a time")
    parser.add_argument("--measured", type=Path, default=SHARED / "physics/measured", metavar="FOLDER")
    return parser.parse_args(arguments)


def chosen_studies(options: argparse.Namespace, runner: Runner) -> dict[str, Callable[[], Report]]:
    if options.quick:
        return {"references": partial(references.against_egsnrc, runner, quick=True)}
    studies: dict[str, Callable[[], Report]] = {}
    for name in options.only or [*COMPUTED, *MEASURED]:
        if name in COMPUTED:
            studies[name] = partial(COMPUTED[name], runner)
        elif options.measured.is_dir():
            studies[name] = partial(MEASURED[name], runner, options.measured)
        else:
            print(f"skipped {name}: {options.measured} is absent")
    return studies


def provenance(runner: Runner, seconds: float) -> str:
    records = [run.record for run in runner.finished()]
    devices = sorted({device["name"] for record in records for device in record["devices"] if device["histories"]})
    return (
        f"bitdose {records[0]['release']}, physics version {records[0]['physics_version']}: {len(records)} runs of "
        f"{sum(record['histories'] for record in records):.2g} histories in all, in {seconds:.0f} s\n"
        f"on {' and '.join(devices)}.\n"
    )


def validate(options: argparse.Namespace, flags: list[str], folder: Path) -> list[str]:
    """Returns the rows that failed."""
    start = time.monotonic()
    runner = Runner(options.bitdose.resolve(), flags, options.scale, options.workers)
    failed = []
    with ThreadPoolExecutor(len(COMPUTED) + len(MEASURED)) as pool:
        reports = {name: pool.submit(study) for name, study in chosen_studies(options, runner).items()}
        for name, future in reports.items():
            report = future.result()
            print(f"\n{name}\n{report.table()}", flush=True)
            report.save(name, folder)
            failed += [f"{name}: {row}" for row in report.failed]
    if not options.only:
        (folder / "provenance.md").write_text(provenance(runner, time.monotonic() - start))
    return failed


def main(arguments: list[str]) -> int:
    own, flags = split_flags(arguments)
    options = parse(own)
    if options.publish:
        publish(options.publish)
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        failed = validate(options, flags, options.out or Path(scratch))
        if not (options.out or options.quick) and any(Path(scratch).iterdir()):
            publish(Path(scratch))
    print(f"\n{len(failed)} failed", *failed, sep="\n")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
