"""Electrons of 0.5 and 1 MeV on thick targets, against Lockwood and others (SAND79-0414 and SAND80-1968)."""

import csv
import itertools
import math
from pathlib import Path

import numpy as np

from validation.grids import JOULES_PER_MEV, Array, Json, centres, rebin_along
from validation.plots import panels
from validation.report import Report
from validation.runner import Run, Runner

Row = dict[str, str]

LOWEST_MEV = 0.5
LOWERED = {"electron_cutoff_mev": 0.01, "photon_cutoff_mev": 0.005, "variance_reduction": False}
DENSITIES_G_CM3 = {
    "Be": 1.848,
    "C": 1.7,
    "Al": 2.699,
    "Ti": 4.54,
    "Fe": 7.874,
    "Cu": 8.96,
    "Mo": 10.22,
    "Ta": 16.65,
    "U": 18.95,
}
CALORIMETER_G_CM2 = {"Al": 0.00505, "Cu": 0.0219, "Ta": 0.0166}  # the others are not known
LAYER_G_CM2 = 0.002
LAYERS = 400
SIDE_MM = 200
BACKING_MM = 500


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def target_job(row: Row, histories: float) -> Json:
    """Thin layers as far as electrons go, which makes the steps short, then a backing that takes up photons."""
    element, angle = row["material"], math.radians(float(row["incidence_deg"]))
    density = DENSITIES_G_CM3[element]
    across = [-SIDE_MM / 2, SIDE_MM / 2]
    depths = [10 * LAYER_G_CM2 * index / density for index in range(LAYERS + 1)]
    pencil = {"field_mm": [0, 0], "direction": [math.sin(angle), 0, math.cos(angle)]}
    return LOWERED | {
        "materials": {"target": {"density_g_cm3": density, "mass_fractions": {element: 1}}},
        "phantom": {"edges_mm": {"x": across, "y": across, "z": [*depths, BACKING_MM]}, "material": "target"},
        "source": {"particle": "electron", "energy_mev": float(row["energy_mev"])} | pencil,
        "histories": histories,
    }


def setting_of(row: Row) -> str:
    return f"{row['material']}, {row['energy_mev']} MeV, {row['incidence_deg']}°"


def read_by_calorimeter(run: Run, element: str, depths_g_cm2: Array) -> Array:
    """In MeV cm²/g for each electron."""
    faces = LAYER_G_CM2 * np.arange(LAYERS + 1.0)
    layers = run.dose_gy[:LAYERS] / JOULES_PER_MEV * 1e-3 * (SIDE_MM / 10) ** 2
    half = CALORIMETER_G_CM2.get(element, LAYER_G_CM2) / 2
    return np.array([rebin_along(layers, 2, faces, np.array([at - half, at + half])).item() for at in depths_g_cm2])


def depth_doses(runner: Runner, measured: Path) -> Report:
    rows = [row for row in read_rows(measured / "lockwood_depth_dose.csv") if float(row["energy_mev"]) >= LOWEST_MEV]
    curves = {name: list(points) for name, points in itertools.groupby(rows, setting_of)}
    runs = {name: runner.start_small(target_job(points[0], 1e5)) for name, points in curves.items()}
    report = Report(["Target", "Points", "Within 5%", "Mean", "Rms", "Largest", "At share of range"])
    figure, axes = panels(math.ceil(len(curves) / 5), 5, (10, 6.4))
    for panel in axes.flat[len(curves) :]:
        panel.set_visible(False)
    for (name, points), panel in zip(curves.items(), axes.flat, strict=False):
        depths, doses = (np.array([float(row[key]) for row in points]) for key in ("depth_g_cm2", "dose_mev_cm2_g"))
        run, element = runs[name].result(), points[0]["material"]
        excess = (read_by_calorimeter(run, element, depths) - doses) / doses.max()
        worst = int(np.abs(excess).argmax())
        figures = [f"{excess.mean():+.1%}", f"{np.sqrt((excess**2).mean()):.1%}", f"{excess[worst]:+.1%}"]
        counts = [str(len(points)), str((np.abs(excess) <= 0.05).sum())]
        report.rows.append([name, *counts, *figures, points[worst]["fraction_of_range"]])

        line = centres(np.linspace(0, 1.1 * depths.max(), 60))
        panel.plot(line, read_by_calorimeter(run, element, line), label="bitdose")
        panel.plot(depths, doses, "k.", markersize=3, label="measured")
        panel.set_title(name)
    axes[0, 0].legend()
    figure.supxlabel("Depth (g/cm²)")
    figure.supylabel("Energy deposited (MeV cm²/g)")
    report.plots["lockwood-depth-dose"] = figure
    return report


def energy_albedos(runner: Runner, measured: Path) -> Report:
    rows = [
        row
        for row in read_rows(measured / "lockwood_albedo.csv")
        if row["quantity"] == "energy"
        and float(row["energy_mev"]) >= LOWEST_MEV
        and row["incidence_deg"] in ("0", "60")
    ]
    runs = [runner.start_small(target_job(row, 5e4)) for row in rows]
    report = Report(["Target", "bitdose", "Less the measurement", "Relative"])
    for row, run in zip(rows, runs, strict=True):
        ledger = run.result().record["ledger"]
        found, expected = ledger["escaped_mev"] / ledger["emitted_mev"], float(row["backscattered_fraction"])
        report.rows.append(
            [setting_of(row), f"{found:.3f}", f"{found - expected:+.3f}", f"{found / expected - 1:+.0%}"]
        )
    return report
