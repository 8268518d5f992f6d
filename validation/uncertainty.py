"""The sigma that a run reports, against the spread between seeds."""

import numpy as np

from validation.jobs import beam, box, job, linac_beam, water
from validation.report import Report
from validation.runner import Runner

SEEDS = range(1, 9)
TOLERANCE = 0.1


def sigma_between_seeds(runner: Runner) -> Report:
    phantom = water((60, 60, 80), (3, 3, 2), box("cortical_bone", (10, 20), (0, 30)), box("lung", (20, 40)))
    electrons = beam("electron", 12, 40)
    jobs = {
        "12 MeV electrons": job(phantom, electrons, 5e5),
        "12 MeV electrons, to a target of 1%": job(phantom, electrons, 1e9) | {"uncertainty_percent": 1},
        "6 MV photons": job(phantom, linac_beam(6, 40), 5e6),
        "100 keV photons": job(phantom, beam("photon", 0.1, 40), 3e6),
    }
    runs = {name: [runner.start_small(each | {"seed": seed}) for seed in SEEDS] for name, each in jobs.items()}
    report = Report(["Job", "Voxels", "Reported", "Between seeds", "Ratio", "Result"])
    for name, futures in runs.items():
        doses = np.array([future.result().dose_gy for future in futures])
        sigmas = np.array([future.result().sigma_gy for future in futures])
        mean = doses.mean(axis=0)
        high = mean > mean.max() / 2
        reported = np.sqrt(((sigmas[:, high] / mean[high]) ** 2).mean())
        spread = np.sqrt((doses[:, high] / mean[high]).var(axis=0, ddof=1).mean())
        cells = [name, str(high.sum()), f"{reported:.2%}", f"{spread:.2%}", f"{reported / spread:.3f}"]
        report.add(cells, abs(reported / spread - 1) <= TOLERANCE)
    return report
