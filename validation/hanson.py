"""Electrons of 15.7 MeV through gold foils, against Hanson and others, Phys. Rev. 84, 634."""

from pathlib import Path

import numpy as np

from validation.grids import Array, Json, centres, volumes_mm3
from validation.jobs import beam, box
from validation.lockwood import read_rows
from validation.plots import panels
from validation.report import Report
from validation.runner import Run, Runner

DISTANCE_MM = 500
WIDEST_DEG = 32
CORE_DEG = 5
RING_EDGES_DEG = 2 * np.sinh(np.linspace(0, np.arcsinh(WIDEST_DEG / 2), 41))


def foil_job(foil_um: float) -> Json:
    """Nearly vacuum, then water: a millimetre that stops slow knock-ons, and a layer whose dose counts electrons."""
    reach_mm = DISTANCE_MM * np.tan(np.radians(WIDEST_DEG))
    across = (reach_mm * np.sinh(np.linspace(-4, 4, 302)) / np.sinh(4)).tolist()
    depths = [0, foil_um / 1000, DISTANCE_MM - 1.1, DISTANCE_MM - 0.1, DISTANCE_MM + 0.1]
    return {
        "materials": {"gold": {"density_g_cm3": 19.3, "mass_fractions": {"Au": 1}}},
        "phantom": {
            "edges_mm": {"x": across, "y": across, "z": depths},
            "material": "air",
            "density_g_cm3": 1e-6,
            "boxes": [box("gold", (0, depths[1])), box("water", (depths[2], depths[4]))],
        },
        "source": beam("electron", 15.7, 0),
        "electron_cutoff_mev": 0.01,
        "step_scale": 0.15,
        "histories": 2e7,
    }


def share_per_square_degree(run: Run) -> tuple[Array, Array]:
    """By ring, with each ring's mean angle. An electron's path in the layer, and so its deposit, goes as 1 / cos."""
    x_mm, y_mm = np.meshgrid(centres(run.edges[0]), centres(run.edges[1]))
    angle = np.arctan(np.hypot(x_mm, y_mm) / DISTANCE_MM)
    area_mm2 = volumes_mm3(run.edges)[-1] / np.diff(run.edges[2])[-1]
    electrons = run.dose_gy[-1] * area_mm2 * np.cos(angle)
    square_deg = area_mm2 * np.cos(angle) ** 3 * np.degrees(1 / DISTANCE_MM) ** 2

    def by_ring(values: Array) -> Array:
        return np.histogram(np.degrees(angle), RING_EDGES_DEG, weights=values)[0]

    rings = by_ring(square_deg)
    return by_ring(square_deg * np.degrees(angle)) / rings, by_ring(electrons) / electrons.sum() / rings


def gold_foils(runner: Runner, measured: Path) -> Report:
    rows = read_rows(measured / "hanson_gold.csv")
    runs = {foil: runner.start(foil_job(float(foil))) for foil in dict.fromkeys(row["foil_um"] for row in rows)}
    report = Report(["Foil", "Reading", f"To {CORE_DEG}°: mean", "Largest", "Beyond: mean", "Largest"])
    figure, axes = panels(2, len(runs), (7, 3.8), sharex=True, sharey="row", gridspec_kw={"height_ratios": [2, 1]})
    for (foil, run), (above, below) in zip(runs.items(), axes.T, strict=True):
        rings_deg, shares = share_per_square_degree(run.result())
        above.semilogy(rings_deg, shares, label="bitdose")
        below.axhspan(-5, 5, color="0.9")
        for reading, style in (("A", "k."), ("B", "C1+")):
            points = [row for row in rows if (row["foil_um"], row["reading"]) == (foil, reading)]
            angles, expected = np.array(
                [[row["angle_deg"], row["fraction_per_square_degree"]] for row in points], float
            ).T
            excess = np.exp(np.interp(angles, rings_deg, np.log(shares.clip(1e-12)))) / expected - 1
            parts = (excess[angles <= CORE_DEG], excess[angles > CORE_DEG])
            figures = [f"{value:+.1%}" for part in parts for value in (part.mean(), max(part, key=abs))]
            report.rows.append([f"{foil} µm", reading, *figures])
            above.plot(angles, expected, style, markersize=4, label=f"measured, reading {reading}")
            below.plot(angles, 100 * excess, style, markersize=4)
        above.set_title(f"{foil} µm of gold")
        below.set_xlabel("Angle (degrees)")
    axes[0, 0].set_ylabel("Share per square degree")
    axes[1, 0].set_ylabel("Excess (%)")
    axes[0, 0].legend()
    report.plots["hanson"] = figure
    return report
