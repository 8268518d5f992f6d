"""Commissions real photon beams, with some of their measurements held out, and prints how they agree at 1%/1 mm.

docs/methods/measurements.md says where the data are from. A set whose files are absent is skipped. Flags after -- go to
`bitdose commission`.
"""

import argparse
import csv
import json
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from validation.grids import ROOT, Json, read_json
from validation.program import call, split_flags

CRITERIA = {"dose_percent": 1, "distance_mm": 1}
ARTISTE_COLLIMATORS = {"isocentre_mm": 1000, "jaw_distances_mm": [345, 345], "largest_field_mm": [400, 400]}


@dataclass(frozen=True)
class Commissioner:
    program: Path
    folder: Path
    flags: list[str]

    def report(self, name: str, clinic: Json) -> Json:
        """Of the clinic's only beam."""
        path, out = self.folder / f"{name}.clinic.json", self.folder / f"{name}.json"
        path.write_text(json.dumps({"version": 1, "name": name, "criteria": CRITERIA} | clinic, indent=1))
        out.unlink(missing_ok=True)
        call(self.program, "commission", path, "--out", out, *self.flags)
        beam: Json = read_json(out.with_suffix(".report.json"))["beams"][0]
        return beam


def curve_row(curves: list[Json]) -> str:
    """The points that pass, and those of the worst curve."""
    if not curves:
        return " | "
    points, passed = (sum(curve["gamma"][key] for curve in curves) for key in ("points", "passed"))
    return f"{100 * passed / points:.1f}% of {points} | {min(curve['gamma']['pass_percent'] for curve in curves):.1f}%"


def output_row(readings: list[Json]) -> str:
    """The largest difference."""
    percents = [100 * (reading["computed"] / reading["measured"] - 1) for reading in readings]
    return f"{max(percents, key=abs):+.1f}% among {len(percents)}" if percents else ""


def factor_set(ssd_mm: float, depth_mm: float, factors: dict[float, float]) -> Json:
    listed = [{"field_mm": side, "factor": factor} for side, factor in factors.items()]
    return {"reference_mm": 100, "ssd_mm": ssd_mm, "depth_mm": depth_mm, "factors": listed}


def truebeam(name: str, data: Path, _work: Path) -> Json:
    """It starts from Elekta's beam. Half of the fields are held out, and of the output factors all but six."""
    folder = data / "TrueBeamGBD" / f"{name} Beam Data"
    table = folder / "Open field Output Factors.csv"
    rows = [[float(cell) for cell in row[1:]] for row in csv.reader(table.read_text().splitlines()[7:16])]
    squares = {10 * row[0]: row[index + 1] for index, row in enumerate(rows) if row[0] in (3, 5, 15, 40)}
    fitted = factor_set(950, 50, squares)
    fitted["factors"] += [
        {"field_mm": [400, 30], "factor": rows[0][-1]},
        {"field_mm": [30, 400], "factor": rows[-1][1]},
    ]
    scans: list[Json] = [{"file": str(folder / "Open Field Depth Dose.csv")}]
    scans += [{"file": str(path), "kind": "crossplane"} for path in sorted(folder.glob("Open Field Profiles*"))]
    scans += [{"file": str(folder / "Diagonal Profiles.csv"), "kind": "diagonal"}]
    beam = {
        "radiation": "photon",
        "energy": int(name.rstrip("MVF")),
        "filter_free": name.endswith("FFF"),
        "scans": [scan | {"detector_mm": 6} for scan in scans],
        "output_factors": [fitted, {"file": str(table), "held_out": True}],
        "hold_out": {"fields_mm": [40, 80, 200, 300]},
    }
    collimators = read_json(ROOT / "validation/commissioning/varian-6MV-held-out.json")["collimators"]
    return {"start": "elekta-agility", "collimators": collimators, "beams": [beam]}


def artiste(held_out_mm: tuple[float, float], data: Path, work: Path) -> Json:
    """Its tissue-phantom ratios give the depth doses of wide fields, and small fields' outputs at other depths."""
    folder = data / "tank/artiste-6MV"
    sides_mm, outputs = np.loadtxt(folder / "of.dat").T
    table = np.loadtxt(folder / "tpr.dat")
    depths_mm, ratios = table[1:, 0], table[1:, 1:]

    def tpr(depth_mm: float, side_mm: float) -> float:
        return float(np.interp(side_mm, table[0, 1:], [np.interp(depth_mm, depths_mm, column) for column in ratios.T]))

    def output(side_mm: float) -> float:
        return float(np.interp(side_mm, sides_mm, outputs))

    # The water's part in the change of output is taken as half, as in the tables of AAPM's TG-71 at this depth.
    at_mm = depths_mm[(depths_mm >= 10) & (depths_mm <= 280)]
    scans = []
    for side_mm in (50, 100, 200):
        doses = [
            tpr(mm, side_mm * spread) * output(side_mm * spread) ** 0.5 / spread**2
            for mm, spread in zip(at_mm, 1 + at_mm / 1000, strict=True)
        ]
        path = work / f"artiste-{held_out_mm[0]:g}-{side_mm}.csv"
        np.savetxt(path, np.column_stack([at_mm, doses]), "%.5f", ",", header="Depth (mm),Dose", comments="")
        scans.append({"file": str(path), "field_mm": side_mm, "ssd_mm": 1000, "detector_mm": 0})
    deeper = [
        factor_set(1000 - mm, mm, {side: output(side) * tpr(mm, side) / tpr(mm, 100) for side in (10.1112, 19.8299)})
        | {"held_out": True}
        for mm in (100, 200)
    ]
    own = {"file": str(folder / "of.dat"), "length_unit": "mm", "ssd_mm": 950, "depth_mm": 50}
    held_out = {"fields_mm": [side for side in sides_mm if held_out_mm[0] <= side <= held_out_mm[1]]}
    beam = {
        "radiation": "photon",
        "energy": 6,
        "scans": scans,
        "output_factors": [own, *deeper] if held_out_mm[1] else own,
        "hold_out": held_out,
    }
    return {"start": "elekta-agility", "collimators": ARTISTE_COLLIMATORS, "beams": [beam]}


def agility(data: Path, work: Path) -> Json:
    """The depth dose of 10 mm is another Elekta's, by a diamond. Its file gives no SSD, and 1000 mm is assumed."""
    rows = csv.DictReader((data / "small-field-pdd-1x1/PDD_1x1_combined.csv").read_text().splitlines())
    points = [f"{row['depth_mm']},{row['microDiamond_dose_raw']}" for row in rows if row["microDiamond_dose_raw"]]
    (work / "elekta-10mm.csv").write_text("\n".join(["Depth (mm),Dose", *points]))
    scans: list[Json] = [{"file": str(data / f"tank/agility-6MV-{size}.mcc")} for size in ("5x5", "10x10")]
    small = {"field_mm": 10, "ssd_mm": 1000, "detector_mm": 2.2, "held_out": True}
    scans.append({"file": str(work / "elekta-10mm.csv")} | small)
    return {"start": "elekta-agility", "beams": [{"radiation": "photon", "energy": 6, "scans": scans}]}


SETS: dict[str, Callable[[Path, Path], Json]] = {
    **{f"truebeam-{name}": partial(truebeam, name) for name in ("6MV", "15MV", "6FFF", "10FFF")},
    "artiste": partial(artiste, (0, 0)),
    "artiste-without-10-to-30mm": partial(artiste, (10, 30)),
    "artiste-without-small-fields": partial(artiste, (1, 30)),
    "agility": agility,
}


def rows_of(name: str, data: Path, commissioner: Commissioner) -> str:
    try:
        report = commissioner.report(name, SETS[name](data, commissioner.folder))
    except FileNotFoundError as absent:
        return f"| {name} | skipped: {absent} |"
    fitted = {reading["name"] for reading in report["readings"] if not reading["held_out"]}
    report["readings"] = [item for item in report["readings"] if not (item["held_out"] and item["name"] in fitted)]
    rows = []
    for role, is_held_out in (("fitted", False), ("held out", True)):
        curves, readings = (
            [item for item in report[key] if item["held_out"] == is_held_out] for key in ("curves", "readings")
        )
        rows.append(f"| {name}, {role} | {curve_row(curves)} | {output_row(readings)} |")
    return "\n".join(rows)


def main(arguments: list[str]) -> None:
    own, flags = split_flags(arguments)
    parser = argparse.ArgumentParser(prog="python3 -m validation.photons", description=__doc__)
    parser.add_argument("bitdose", type=Path, help="the program")
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER", help="of the published measurements")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="for the machine files and reports")
    parser.add_argument("--only", nargs="+", choices=SETS, default=list(SETS), metavar="SET", help="%(choices)s")
    parser.add_argument("--jobs", type=int, default=1, help="sets at once")
    options = parser.parse_args(own)
    options.out.mkdir(parents=True, exist_ok=True)
    commissioner = Commissioner(options.bitdose, options.out.resolve(), flags)
    print("| Set | Points that pass | In the worst curve | Worst output factor |\n|-|-|-|-|")
    with ThreadPoolExecutor(options.jobs) as pool:
        for rows in pool.map(partial(rows_of, data=options.data.resolve(), commissioner=commissioner), options.only):
            print(rows, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
