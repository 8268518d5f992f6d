"""Holds the generic electron beams against two TrueBeams' factors and depth doses, and an Agility's insert factors.

It needs the Python package. The exit status is 1 if one of the TrueBeams' figures misses its limit. The Agility's
inserts have none.
"""

import argparse
import csv
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from bitdose import clinic

from validation.electron_tables import (
    DepthDose,
    Field,
    means_by_machine,
    numbers_in,
    read_depth_doses,
    read_factors,
)
from validation.electron_tank import AxisDose, ElectronTank
from validation.markdown import table_row

PARTS = ["truebeam", "agility", "depth-doses", "penumbrae"]

Compute = Callable[[Iterable[Field]], dict[Field, AxisDose]]


class Miss(NamedTuple):
    field: Field
    percent: float
    allowed_percent: float = 2


def open_field(field: Field, side_mm: float) -> Field:
    return field._replace(applicator_mm=side_mm, sides_mm=(side_mm, side_mm), is_round=False)


def truebeam_misses(data: Path, compute: Compute) -> dict[str, list[Miss]]:
    readings = read_factors(data)
    by_field = defaultdict(list)
    for reading in readings:
        by_field[reading.field].append(reading)
    doses = compute(by_field)
    groups: dict[str, list[Miss]] = defaultdict(list)
    for field, _, depth_mm, factor in readings:
        percent = 100 * (doses[field].at(depth_mm) / doses[open_field(field, 100)].at(depth_mm) / factor - 1)
        means = means_by_machine(by_field[field])
        allowed_percent = max(2, 100 * (max(means) / min(means) - 1))
        if field == open_field(field, 100):
            groups["The reference field"].append(Miss(field, percent, 1))
        elif field.is_open and field.ssd_mm == 1000:
            groups["Applicators, fitted"].append(Miss(field, percent, 1))
        else:
            name = "Cutouts at SSD 1000 mm" if field.ssd_mm == 1000 else "All fields at SSD 1100 mm"
            groups[name].append(Miss(field, percent, allowed_percent))
    with (data / "electron/truebeam-ssd110-factors.csv").open() as file:
        for row in csv.DictReader(file):
            near = Field(float(row["Energy"].split()[0]), 100, (100, 100))
            far, depth_mm = near._replace(ssd_mm=1100), by_field[near][0].depth_mm
            ratio = doses[far].at(depth_mm) / doses[near].at(depth_mm)
            groups["SSD 1100 over 1000 mm"].append(Miss(far, 100 * (ratio / float(row["Correction"]) - 1)))
    return groups


def agility_misses(data: Path, compute: Compute) -> dict[str, list[Miss]]:
    """Each insert is published as the ellipse that is equivalent to it, and each dose is taken at its own maximum."""
    with (data / "electron/agility-insert-factors.csv").open() as file:
        rows = [[float(cell) for cell in row] for row in list(csv.reader(file))[1:]]
    inverses = [
        (Field(energy_mev, round(applicator_cm / 0.095, 1), (10 * width_cm, 10 * length_cm), True), inverse)
        for width_cm, length_cm, energy_mev, applicator_cm, _, inverse in rows
    ]
    doses = compute(one for field, _ in inverses for one in (field, open_field(field, field.applicator_mm)))
    maxima = {field: dose.maximum() for field, dose in doses.items()}
    misses = [
        Miss(field, 100 * (inverse * maxima[field] / maxima[open_field(field, field.applicator_mm)] - 1))
        for field, inverse in inverses
    ]
    return {"The Agility's inserts": misses}


def highest_gamma(measured: DepthDose, computed: AxisDose) -> float:
    """By 2% of the maximum and 2 mm, over every measured point."""
    depths_mm = np.arange(0, measured.depths_mm[-1] + 2, 0.05)
    doses = np.interp(depths_mm, computed.depths_mm, computed.doses_gy) / computed.maximum()
    gammas = np.hypot((measured.doses[:, None] - doses) / 0.02, (measured.depths_mm[:, None] - depths_mm) / 2)
    return float(gammas.min(axis=1).max())


def depth_dose_gammas(data: Path, compute: Compute) -> dict[str, list[float]]:
    curves = {
        Field(one.energy_mev, 60 if one.side_mm <= 60 else 100, (one.side_mm, one.side_mm), False, one.ssd_mm): one
        for one in read_depth_doses(data)
    }
    doses = compute(curves)
    groups = defaultdict(list)
    for field, curve in curves.items():
        is_fitted = curve.holds_for_larger_fields and curve.ssd_mm == 1000
        name = f"SSD {curve.ssd_mm:g} mm, {'fitted' if is_fitted else 'predicted'}"
        groups[name].append(highest_gamma(curve, doses[field]))
    return groups


def print_penumbrae(data: Path, tank: ElectronTank, machine: clinic.Machine) -> None:
    """From 80 to 20%, at a depth of 10 mm in the open 100 mm applicator. The detector's own blur is not modelled."""
    measured_mm: dict[Field, list[float]] = defaultdict(list)
    with (data / "electron/truebeam-profile-parameters.csv").open() as file:
        for row in csv.DictReader(file):
            setup = row["Applicator"], row["Field size inline"], row["Start position [De]"]
            if setup == ("10x10", "10.00 cm", "1.00 cm"):
                field = Field(numbers_in(row["Energy"])[0], 100, (100, 100), False, 10 * numbers_in(row["SSD"])[0])
                measured_mm[field] += [10 * side_cm for side_cm in numbers_in(row["Penumbra"])]
    print("| MeV | SSD, mm | Measured penumbra, mm | Computed |\n|-|-|-|-|")
    for field in sorted(measured_mm):
        cells = [f"{field.energy_mev:g}", f"{field.ssd_mm:g}", f"{np.mean(measured_mm[field]):.1f}"]
        print(table_row([*cells, f"{tank.penumbra_mm(machine, field, 10):.1f}"]), flush=True)


def print_factors(groups: dict[str, list[Miss]]) -> bool:
    print("| Factors | Readings | Within 2% | Within their limit | Mean | Rms | Worst |\n|-|-|-|-|-|-|-|")
    passes = True
    for name, misses in groups.items():
        percents = np.array([miss.percent for miss in misses])
        within = np.mean(np.abs(percents) <= [miss.allowed_percent for miss in misses])
        has_limit = "Agility" not in name
        passes &= not has_limit or bool(within >= (1 if "fitted" in name else 0.95))
        cells = [name, str(len(misses)), f"{np.mean(np.abs(percents) <= 2):.1%}", f"{within:.1%}" * has_limit]
        rms = np.sqrt(np.mean(percents**2))
        cells += [f"{percents.mean():+.2f}%", f"{rms:.2f}%", f"{max(percents, key=abs):+.1f}%"]
        print(table_row(cells), flush=True)
    return passes


def print_depth_doses(gammas: dict[str, list[float]]) -> bool:
    print("\n| Depth doses | Curves | With every point within 2%/2 mm | Highest gamma |\n|-|-|-|-|")
    for name, own in gammas.items():
        print(f"| {name} | {len(own)} | {sum(gamma <= 1 for gamma in own)} | {max(own):.2f} |", flush=True)
    return all(max(own) <= 1 for own in gammas.values())


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m validation.electrons", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds electron/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help="%(choices)s")
    parser.add_argument("--varian", default="varian-millennium", metavar="MACHINE")
    parser.add_argument("--elekta", default="elekta-agility", metavar="MACHINE")
    parser.add_argument("--histories", type=float, default=4e5, help="aimed at the axis's voxels, in each field")
    parser.add_argument("--devices", default="all")
    parser.add_argument("--jobs", type=int, default=1, help="fields at once")
    parser.add_argument("--out", type=Path, metavar="FILE.json", help="for each reading's miss")
    return parser.parse_args(arguments)


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    if not (options.data / "electron").is_dir():
        print(f"skipped: {options.data / 'electron'} is absent")
        return 0
    tank = ElectronTank(options.devices, options.histories)
    if "penumbrae" in options.only:
        print_penumbrae(options.data, tank, clinic.Machine(options.varian))
    noises: list[float] = []
    with ThreadPoolExecutor(options.jobs) as pool:

        def on(name: str, effort: float = 1) -> Compute:
            machine = clinic.Machine(name)

            def compute(fields: Iterable[Field]) -> dict[Field, AxisDose]:
                unique = list(dict.fromkeys(fields))
                doses = list(pool.map(lambda one: tank.axis_dose(machine, one, 8 if one.is_open else effort), unique))
                noises.extend(dose.noise() for dose in doses)
                return dict(zip(unique, doses, strict=True))

            return compute

        groups: dict[str, list[Miss]] = {}
        if "truebeam" in options.only:
            groups |= truebeam_misses(options.data, on(options.varian))
        if "agility" in options.only:
            groups |= agility_misses(options.data, on(options.elekta))
        gammas = depth_dose_gammas(options.data, on(options.varian, 2)) if "depth-doses" in options.only else {}
    passes = (not groups or print_factors(groups)) & (not gammas or print_depth_doses(gammas))
    if noises:
        print(f"\nThe median noise of a field is {np.median(noises):.2%}.")
    if options.out:
        options.out.write_text(json.dumps(groups))
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
