"""Commissions each set in validation/commissioning, and prints a table of pass rates.

The exit status is 1 if a set misses its pass rate. Flags after -- go to `bitdose commission`.
"""

import argparse
import json
import sys
import time
from pathlib import Path

from validation.grids import ROOT, SHARED, Json, read_json
from validation.markdown import table_head, table_row
from validation.program import call, split_flags

SETS = ROOT / "validation/commissioning"


def parse(arguments: list[str]) -> argparse.Namespace:
    names = sorted(path.stem for path in SETS.glob("*.json"))
    parser = argparse.ArgumentParser(prog="python3 -m validation.commission", description=__doc__)
    parser.add_argument("bitdose", type=Path, help="the program")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for the machine files and reports")
    parser.add_argument("--tank", type=Path, default=SHARED / "files/tank", help="the folder of the scans")
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="SET", help="%(choices)s")
    return parser.parse_args(arguments)


def commission(name: str, options: argparse.Namespace, flags: list[str]) -> Json:
    """Returns the set's report."""
    clinic = options.out / f"{name}.clinic.json"
    clinic.write_text(json.dumps(read_json(SETS / f"{name}.json") | {"folder": str(options.tank.resolve())}))
    call(options.bitdose, "commission", clinic, "--out", options.out / f"{name}.json", *flags)
    return read_json(options.out / f"{name}.report.json")


def rate(count: Json) -> str:
    return f"{count['pass_percent']:.1f}% of {count['points']}" if count["points"] else ""


def main(arguments: list[str]) -> int:
    own, flags = split_flags(arguments)
    options = parse(own)
    if not options.tank.is_dir():
        print(f"skipped: {options.tank} is absent")
        return 0
    options.out.mkdir(parents=True, exist_ok=True)
    print(table_head(["Set", "Fitted points that pass", "Held-out points that pass", "Calibration's noise", "Time"]))
    passes = True
    for name in options.only:
        start = time.monotonic()
        report = commission(name, options, flags)
        passes &= report["passes"]
        for beam in report["beams"]:
            noise = f"{beam['calibration']['sigma_percent']:.2f}%"
            cells = [name, rate(beam["fitted"]), rate(beam["held_out"]), noise, f"{time.monotonic() - start:.0f} s"]
            print(table_row(cells), flush=True)
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
