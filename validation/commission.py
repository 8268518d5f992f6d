"""Commissions each set in validation/commissioning, and prints a table of pass rates.

The exit status is 1 if a set misses its pass rate. Flags after -- go to `bitdose commission`.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from validation.grids import ROOT, Json, read_json

SETS = ROOT / "validation/commissioning"


def parse(arguments: list[str]) -> argparse.Namespace:
    names = sorted(path.stem for path in SETS.glob("*.json"))
    parser = argparse.ArgumentParser(prog="python3 -m validation.commission", description=__doc__)
    parser.add_argument("bitdose", type=Path, help="the program")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for the machine files and reports")
    parser.add_argument("--tank", type=Path, default=ROOT.parent / "shared/files/tank", help="the folder of the scans")
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="SET", help="%(choices)s")
    return parser.parse_args(arguments)


def commission(name: str, options: argparse.Namespace, flags: list[str]) -> Json:
    """Returns the set's report."""
    clinic = options.out / f"{name}.clinic.json"
    clinic.write_text(json.dumps(read_json(SETS / f"{name}.json") | {"folder": str(options.tank.resolve())}))
    command = [str(options.bitdose), "commission", str(clinic), "--out", str(options.out / f"{name}.json"), *flags]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return read_json(options.out / f"{name}.report.json")


def rate(count: Json) -> str:
    return f"{count['pass_percent']:.1f}% of {count['points']}" if count["points"] else ""


def main(arguments: list[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parse(arguments[:split])
    if not options.tank.is_dir():
        print(f"skipped: {options.tank} is absent")
        return 0
    options.out.mkdir(parents=True, exist_ok=True)
    print("| Set | Fitted points that pass | Held-out points that pass | Calibration's noise | Time |\n|-|-|-|-|-|")
    passes = True
    for name in options.only:
        start = time.monotonic()
        report = commission(name, options, arguments[split + 1 :])
        passes &= report["passes"]
        for beam in report["beams"]:
            noise = f"{beam['calibration']['sigma_percent']:.2f}%"
            cells = [name, rate(beam["fitted"]), rate(beam["held_out"]), noise, f"{time.monotonic() - start:.0f} s"]
            print("| " + " | ".join(cells) + " |", flush=True)
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
