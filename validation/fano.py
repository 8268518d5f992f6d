"""Fano's theorem: in one composition, a source that is proportional to mass gives one dose at any density."""

import itertools

import numpy as np

from validation.grids import JOULES_PER_MEV, Json, densities_g_cm3, rebin, volumes_mm3
from validation.plots import panels
from validation.report import Report
from validation.runner import Runner

DENSITIES_G_CM3 = [0.001, 2, 0.01, 1, 0.1, 0.26]
BLOCKS = 4  # along each side of the core, which a wall of one block's thickness surrounds
BLOCK_VOXELS = 3
WALL_G_CM3 = 2  # at a voxel's side of 1 mm for each MeV, the wall is thicker than the range
FIELD_T = [0.5, 1, 1]
ENERGIES_MEV = [1, 6]


def fano_job(energy_mev: int, in_field: bool) -> Json:
    block_mm = BLOCK_VOXELS * energy_mev
    boxes = [
        {
            "min_mm": [block_mm * index for index in (x, y, z)],
            "max_mm": [block_mm * (index + 1) for index in (x, y, z)],
            "material": "water",
            "density_g_cm3": DENSITIES_G_CM3[(x + 2 * y + 3 * z) % len(DENSITIES_G_CM3)],
        }
        for x, y, z in itertools.product(range(1, BLOCKS + 1), repeat=3)
    ]
    grid = {"voxels": [BLOCK_VOXELS * (BLOCKS + 2)] * 3, "voxel_mm": [energy_mev] * 3, "corner_mm": [0, 0, 0]}
    volume = {"min_mm": [0, 0, 0], "max_mm": [block_mm * (BLOCKS + 2)] * 3, "by_mass": True}
    return {
        "phantom": grid | {"material": "water", "density_g_cm3": WALL_G_CM3, "boxes": boxes},
        "source": {"particle": "electron", "energy_mev": energy_mev, "volume": volume},
        "magnetic_field_t": FIELD_T if in_field else [0, 0, 0],
        "histories": 8e8,
    }


def fano_test(runner: Runner) -> Report:
    runs = {setting: runner.start(fano_job(*setting)) for setting in itertools.product(ENERGIES_MEV, (False, True))}
    report = Report(["Electrons", "Mean over emitted", "Worst density", "Worst block", "Tolerance", "Result"])
    figure, axes = panels(1, len(runs), (8, 2.2), sharey=True)
    for ((energy_mev, in_field), future), panel in zip(runs.items(), axes.flat, strict=True):
        run = future.result()
        densities = densities_g_cm3(run.job["phantom"])
        emitted_gy = energy_mev * JOULES_PER_MEV / ((densities * volumes_mm3(run.edges)).sum() * 1e-6)
        blocks = [faces[BLOCK_VOXELS:-1:BLOCK_VOXELS] for faces in run.edges]
        dose_gy, density = run.binned_gy(blocks).ravel(), rebin(densities, run.edges, blocks).ravel()
        excess = dose_gy / dose_gy.mean() - 1
        worst_density = max((excess[np.isclose(density, value)].mean() for value in DENSITIES_G_CM3), key=abs)
        worst_block = max(excess, key=abs)

        name = f"{energy_mev} MeV, {np.linalg.norm(FIELD_T) if in_field else 0:g} T"
        tolerance = 0.005 if in_field else 0.003
        cells = [f"{dose_gy.mean() / emitted_gy:.4f}", f"{worst_density:+.2%}", f"{worst_block:+.2%}"]
        report.add([name, *cells, f"{tolerance:.1%}"], abs(worst_block) <= tolerance)
        panel.axhspan(-100 * tolerance, 100 * tolerance, color="0.9")
        panel.semilogx(density, 100 * excess, ".", markersize=3)
        panel.set(title=name, xlabel="Density (g/cm³)")
    axes[0, 0].set_ylabel("Dose over the mean (%)")
    report.plots["fano"] = figure
    return report
