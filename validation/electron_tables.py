"""The electron measurements of one clinic's two TrueBeams, as published in GregSal/ElectronCutout @ee5783bc07."""

import csv
import lzma
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from validation.grids import Array


class Field(NamedTuple):
    energy_mev: float
    applicator_mm: float
    sides_mm: tuple[float, float]
    is_round: bool = False
    ssd_mm: float = 1000

    @property
    def is_open(self) -> bool:
        return self.sides_mm == (self.applicator_mm, self.applicator_mm) and not self.is_round


class Reading(NamedTuple):
    field: Field
    machine: str
    depth_mm: float
    factor: float  # over the open 100 mm applicator at the same distance


class DepthDose(NamedTuple):
    energy_mev: float
    ssd_mm: float
    side_mm: float
    holds_for_larger_fields: bool
    depths_mm: Array
    doses: Array  # 1 at the maximum


def numbers_in(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"\d+\.?\d*", text)]


def read_factors(data: Path) -> list[Reading]:
    readings = []
    with (data / "electron/truebeam-output-factors.csv").open() as file:
        for row in csv.DictReader(file):
            sides_mm = sorted(10 * side_cm for side_cm in numbers_in(row["FieldSize"]))
            energy_mev, ssd_mm = numbers_in(row["Energy"])[0], 10 * numbers_in(row["SSD"])[0]
            field = Field(
                energy_mev, 10 * float(row["Applicator"]), (sides_mm[0], sides_mm[-1]), len(sides_mm) == 1, ssd_mm
            )
            readings.append(Reading(field, row["Linac"], 10 * float(row["Depth"]), float(row["Measured RDF"])))
    return readings


def means_by_machine(readings: Iterable[Reading]) -> list[float]:
    factors = defaultdict(list)
    for reading in readings:
        factors[reading.machine].append(reading.factor)
    return [float(np.mean(own)) for own in factors.values()]


def before_any_jump(curve: list[tuple[float, float]]) -> Array:
    """Three curves of 12 MeV end in another energy's tail: at 120 mm, they jump from 2% to 5%."""
    points = np.array(sorted(curve))
    jumps = np.flatnonzero((np.diff(points[:, 1]) > 0.01) & (points[:-1, 1] < 0.1))
    return points[: jumps[0] + 1] if jumps.size else points


def read_depth_doses(data: Path) -> list[DepthDose]:
    points = defaultdict(list)
    with lzma.open(data / "electron/truebeam-depth-doses.csv.xz", "rt") as file:
        for row in csv.DictReader(file):
            key = float(row["energy_mev"]), float(row["ssd_mm"]), row["field_cm"]
            points[key].append((float(row["depth_mm"]), float(row["relative_dose"])))
    return [
        DepthDose(energy_mev, ssd_mm, 10 * numbers_in(size)[0], size.endswith("+"), *before_any_jump(curve).T)
        for (energy_mev, ssd_mm, size), curve in points.items()
    ]
