"""Measures a machine as a clinic would, with the engine in the place of the water tank, and writes its CLINIC.json."""

import json
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

import numpy as np

from validation.grids import Array, Json, centres
from validation.made_up_plans import Beam, straight_gap_mm, write_plan
from validation.runner import Run, Runner

SSD_MM = 900
REFERENCE_MM = 100  # the side of the reference field, and the depth of all single readings
PROFILE_DEPTHS_MM = (15, 48, 100, 200, 300)  # the middles of layers
SCAN_HISTORIES = {30: 3e8, 60: 6e8, 100: 2e9, 200: 3e9, 300: 4e9, 400: 7e9}  # by the field's side
GAPS_MM = (2, 6, 10, 20)
TRAVEL_MM = 120
LEAF_HISTORIES = 3e8
HALF_STRIP_MM = 4  # scans are means over this much on either side

DEPTH_FACES_MM = np.array([*range(10), *range(10, 22, 2), *range(22, 342, 4), 360, 390, 450], float)


class Curve(NamedTuple):
    kind: str
    depth_mm: float
    positions_mm: Array
    doses: Array


def _mirrored(values: Array) -> Array:
    return np.concatenate([values[::-1], values])


def tank_job(plan: Path, machine: Path, even_mm: Array, margins_mm: list[float], histories: float) -> Json:
    """Across the beam, the voxels' faces are `even_mm` from the axis, and then `margins_mm` beyond the last."""
    half_mm = np.concatenate([even_mm, even_mm[-1] + margins_mm])
    across_mm = [*-half_mm[:0:-1], *half_mm]
    phantom = {"edges_mm": {"x": across_mm, "y": DEPTH_FACES_MM.tolist(), "z": across_mm}, "material": "water"}
    source = {"plan": str(plan), "machine": str(machine)}
    return {"phantom": phantom, "source": source, "histories": histories, "seed": 11}


def write_scan(folder: Path, side_mm: int, curve: Curve) -> Json:
    """Gives its item of a CLINIC.json, without a detector."""
    name = f"{side_mm}-{curve.kind}-{curve.depth_mm:g}.csv"
    np.savetxt(folder / name, np.column_stack([curve.positions_mm, 100 * curve.doses / curve.doses.max()]), "%.4f", ",")
    scan = {"file": name, "kind": curve.kind, "field_mm": side_mm, "ssd_mm": SSD_MM, "length_unit": "mm"}
    return scan if curve.kind == "depth_dose" else scan | {"depth_mm": curve.depth_mm}


class TankRun:
    """The dose of a symmetric field, folded into one quadrant and indexed [depth, Y, X]."""

    def __init__(self, run: Run) -> None:
        half = len(run.edges[0]) // 2
        dose = run.dose_gy.transpose(1, 0, 2)
        dose = dose + dose[:, ::-1]
        self.dose_gy = (dose + dose[:, :, ::-1])[:, half:, half:] / 4
        self.voxel_mm = float(run.edges[0][half + 1])
        self.across_mm = centres(run.edges[0][half:])
        self.depths_mm = centres(run.edges[1])

    def depth_dose_gy(self, half_strip_mm: float = HALF_STRIP_MM) -> Array:
        count = round(half_strip_mm / self.voxel_mm)
        doses: Array = self.dose_gy[:, :count, :count].mean(axis=(1, 2))
        return doses

    def reading_gy(self, half_strip_mm: float = HALF_STRIP_MM) -> float:
        """At the reference depth, from a parabola through the logarithm of the depth dose."""
        offsets_mm = self.depths_mm - REFERENCE_MM
        near = abs(offsets_mm) < 50
        return float(np.exp(np.polyfit(offsets_mm[near], np.log(self.depth_dose_gy(half_strip_mm)[near]), 2)[-1]))

    def depth_dose(self, half_strip_mm: float = HALF_STRIP_MM) -> Curve:
        even = self.depths_mm < 340
        return Curve("depth_dose", 0, self.depths_mm[even], self.depth_dose_gy(half_strip_mm)[even])

    def profiles(self, depth_mm: float, has_diagonal: bool, half_strip_mm: float = HALF_STRIP_MM) -> Iterator[Curve]:
        layer = int(abs(self.depths_mm - depth_mm).argmin())
        even = int(np.isclose(np.gradient(self.across_mm), self.voxel_mm).sum())
        plane = self.dose_gy[layer, :even, :even]
        count = round(half_strip_mm / self.voxel_mm)
        positions_mm = np.concatenate([-self.across_mm[:even][::-1], self.across_mm[:even]])
        depth_mm = float(self.depths_mm[layer])
        yield Curve("crossplane", depth_mm, positions_mm, _mirrored(plane[:count].mean(axis=0)))
        yield Curve("inplane", depth_mm, positions_mm, _mirrored(plane[:, :count].mean(axis=1)))
        if has_diagonal:
            across = np.pad(plane, 1, mode="edge")
            diagonal = (np.diag(plane) + np.diag(across[2:, :-2]) + np.diag(across[:-2, 2:])) / 3
            yield Curve("diagonal", depth_mm, positions_mm * np.sqrt(2), _mirrored(diagonal))


class MadeUpTank:
    def __init__(self, runner: Runner, machine: Path, folder: Path) -> None:
        self._runner = runner
        self._machine = machine
        self._folder = folder

    def write_clinic_file(self) -> Path:
        fields = {side: self._start_open_field(side) for side in SCAN_HISTORIES}
        gaps = {gap: self._start_gap(gap) for gap in (0, *GAPS_MM)}
        scans = []
        readings_gy = {}
        for side_mm, future in fields.items():
            run = TankRun(future.result())
            scans += self._write_scans(run, side_mm)
            readings_gy[side_mm] = run.reading_gy()
        # Leaves are read across several of them.
        open_gy = TankRun(fields[REFERENCE_MM].result()).reading_gy(10)
        ratios = {gap_mm: TankRun(future.result()).reading_gy(10) / open_gy for gap_mm, future in gaps.items()}

        setup = {"ssd_mm": SSD_MM, "depth_mm": REFERENCE_MM}
        factors = [{"field_mm": side, "factor": gy / readings_gy[REFERENCE_MM]} for side, gy in readings_gy.items()]
        sweeps = [{"gap_mm": gap_mm, "ratio": ratios[gap_mm]} for gap_mm in GAPS_MM]
        leaves = {"field_mm": REFERENCE_MM, "transmission": ratios[0], "travel_mm": TRAVEL_MM, "sweeping_gaps": sweeps}
        beam = {
            "radiation": "photon",
            "energy": 6,
            "scans": scans,
            "output_factors": setup | {"reference_mm": REFERENCE_MM, "factors": factors},
            "leaf_readings": setup | leaves,
            "calibration": setup | {"field_mm": REFERENCE_MM, "gy_per_mu": readings_gy[REFERENCE_MM]},
        }
        path = self._folder / "CLINIC.json"
        clinic = {"version": 1, "name": "Recovered", "start": "varian-millennium", "beams": [beam]}
        path.write_text(json.dumps(clinic, indent=1))
        return path

    def _start(self, name: str, beam: Beam, voxel_mm: float, histories: float) -> Future[Run]:
        plan = self._folder / f"{name}.dcm"
        write_plan(plan, [beam])
        even_mm = np.arange(0, beam.field_mm[0] / 2 * 1.2 + 50, voxel_mm)
        return self._runner.start(tank_job(plan, self._machine, even_mm, [10, 30, 60, 120], histories))

    def _start_open_field(self, side_mm: int) -> Future[Run]:
        beam = Beam((side_mm, side_mm), 1000 - SSD_MM)
        return self._start(f"open-{side_mm}", beam, 1 if side_mm <= 100 else 2, SCAN_HISTORIES[side_mm])

    def _start_gap(self, gap_mm: float) -> Future[Run]:
        """A gap of 0 stands behind a jaw."""
        ends_mm = (-TRAVEL_MM / 2, TRAVEL_MM / 2) if gap_mm > 0 else (REFERENCE_MM, REFERENCE_MM)
        beam = Beam((REFERENCE_MM, REFERENCE_MM), 1000 - SSD_MM, [straight_gap_mm(end, gap_mm) for end in ends_mm])
        return self._start(f"gap-{gap_mm}", beam, 5, LEAF_HISTORIES)

    def _write_scans(self, run: TankRun, side_mm: int) -> list[Json]:
        curves = [run.depth_dose()]
        for depth_mm in PROFILE_DEPTHS_MM:
            curves += run.profiles(depth_mm, has_diagonal=side_mm == max(SCAN_HISTORIES))
        # The disc that blurs an edge as much as a voxel does.
        detector = {"detector_mm": run.voxel_mm * 4 / np.sqrt(12), "centre": False}
        return [write_scan(self._folder, side_mm, curve) | detector for curve in curves]
