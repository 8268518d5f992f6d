"""Jobs of kinds that no reference covers: the defaults against low cutoffs and short steps."""

import math

import numpy as np

from validation.agreement import AGREEMENT_COLUMNS, CHANGE_COLUMNS, Expected, change_between, judge
from validation.grids import Edges, Json
from validation.jobs import beam, box, job, linac_beam, water
from validation.plots import dose_plot
from validation.report import Report
from validation.runner import Run, Runner

CONVERGED = {"electron_cutoff_mev": 0.015, "photon_cutoff_mev": 0.005, "step_scale": 0.3, "seed": 2}


def tilted(source: Json, angle_deg: float) -> Json:
    return source | {"direction": [math.sin(math.radians(angle_deg)), 0, math.cos(math.radians(angle_deg))]}


def electron_jobs() -> dict[str, Json]:
    def electrons(energy_mev: float, side_mm: float, phantom: Json, angle_deg: float = 0) -> Json:
        return job(phantom, tilted(beam("electron", energy_mev, side_mm), angle_deg), 2e7)

    ribs = [box("lung", (20, 100)), *(box("cortical_bone", (10, 18), (x, x + 12)) for x in (-20, 8))]
    implant = box("steel", (20, 30), (-10, 10), (-10, 10))
    return {
        "electron-2-lead": electrons(2, 20, water((40, 40, 10), (2, 2, 0.5), box("lead", (4, 5)))),
        "electron-3-water": electrons(3, 40, water((72, 72, 20), (2, 2, 1))),
        "electron-4-bone-air": electrons(
            4, 32, water((64, 64, 32), (2, 2, 1), box("cortical_bone", (4, 8)), box("air", (8, 14), (-8, 8)))
        ),
        "electron-6-oblique-60": electrons(6, 40, water((120, 80, 36), (2, 2, 1)), 60),
        "electron-9-ribs": electrons(9, 48, water((120, 120, 120), (2, 2, 2), *ribs)),
        "electron-12-cavity": electrons(12, 40, water((96, 96, 100), (2, 2, 2), box("air", (6, 26), (-4, 4)))),
        "electron-12-oblique-75": electrons(12, 40, water((160, 100, 40), (2, 2, 1)), 75),
        "electron-16-oblique-45": electrons(16, 50, water((200, 120, 90), (2.5, 2.5, 2)), 45),
        "electron-25-steel": electrons(25, 40, water((120, 120, 140), (2.5, 2.5, 2), implant)),
    }


def photon_jobs() -> dict[str, Json]:
    def photons(source: Json, depth_mm: float, *boxes: Json, histories: float = 5e8) -> Json:
        return job(water((64, 64, depth_mm), (2, 2, 1), *boxes), source, histories)

    cavity = box("air", (20, 36), (-16, 16), (-16, 16))
    sinus = [box("cortical_bone", (10, 30)), box("air", (14, 26), (-12, 12), (-12, 12))]
    return {
        "photon-100kev-titanium": photons(
            beam("photon", 0.1, 24), 40, box("titanium", (10, 14)), cavity, histories=2e9
        ),
        "photon-300kev-sinus": photons(beam("photon", 0.3, 24), 40, *sinus, histories=3e9),
        "photon-400kev-lung": photons(beam("photon", 0.4, 16), 40, box("lung", (6, 30))),
        "photon-cobalt-lung": photons(beam("photon", 1.25, 8), 40, box("lung", (8, 30)), histories=2e8),
        "photon-cobalt-sinus": photons(beam("photon", 1.25, 24), 40, *sinus),
        "photon-cobalt-lead": photons(beam("photon", 1.25, 24), 30, box("lead", (10, 12))),
        "photon-6mv-cavity": photons(linac_beam(6, 16), 56, cavity),
        "photon-6mv-cavity-1.5t": photons(linac_beam(6, 16), 56, cavity) | {"magnetic_field_t": [0, 1.5, 0]},
        "photon-6mv-titanium": photons(linac_beam(6, 24), 50, box("titanium", (20, 30))),
        "photon-18mv-steel": photons(linac_beam(18, 24), 60, box("steel", (30, 40)), histories=2e8),
    }


def bins_of(run: Run) -> Edges:
    """Pairs of voxels in x, the middle of the field and its two sides in y, and single voxels in z."""
    x, y, z = run.edges
    inner_mm = y[np.abs(y - run.job["source"]["field_mm"][1] / 3).argmin()]
    return [x[::2], np.array([y[0], -inner_mm, inner_mm, y[-1]]), z]


def against_limit(runner: Runner) -> Report:
    jobs = electron_jobs() | photon_jobs()
    runs = {name: (runner.start(plain), runner.start(plain | CONVERGED)) for name, plain in jobs.items()}
    report = Report(["Job", *AGREEMENT_COLUMNS, *CHANGE_COLUMNS, "Result"])
    for name, futures in runs.items():
        plain_run, converged_run = (future.result() for future in futures)
        bins = bins_of(plain_run)
        found_gy, limit_gy = plain_run.binned_gy(bins), converged_run.binned_gy(bins)
        sigma_gy = np.sqrt(plain_run.least_variance_gy2(bins) + converged_run.least_variance_gy2(bins))
        limit = Expected(bins, limit_gy, sigma_gy)
        agreement = judge(plain_run, limit)
        report.add([name, *agreement.cells(), *change_between(limit_gy, found_gy, bins).cells()], agreement.passed)
        report.plots[f"limit-{name}"] = dose_plot(name, found_gy, limit, ("defaults", "limit"))
    return report
