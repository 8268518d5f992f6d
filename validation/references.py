"""The cases in cases/, against EGSnrc."""

from dataclasses import dataclass

import numpy as np

from validation.agreement import AGREEMENT_COLUMNS, Expected, judge
from validation.grids import ROOT, Json, read_json
from validation.plots import dose_plot
from validation.report import Report
from validation.runner import Runner

FULL_FACTOR = 100  # times the job's own histories, which give about 0.3% in a bin
MOST_HISTORIES = {"electron": 3e8, "positron": 3e8, "photon": 1.5e9}
QUICK_HISTORIES = {"electron": 3e6, "positron": 3e6, "photon": 3e7}


@dataclass(frozen=True)
class Case:
    job: Json
    expected: Expected

    def full_job(self) -> Json:
        return self._capped(FULL_FACTOR * self.job["histories"], MOST_HISTORIES)

    def quick_job(self) -> Json:
        return self._capped(self.job["histories"], QUICK_HISTORIES)

    def _capped(self, histories: float, most: dict[str, float]) -> Json:
        return self.job | {"histories": min(histories, most[self.job["source"]["particle"]])}


def read_cases() -> dict[str, Case]:
    cases = {}
    for path in sorted(ROOT.glob("cases/*/*/reference.json"), key=lambda path: path.parent.name):
        reference = read_json(path)
        bins = [np.array(reference["edges_mm"][axis], float) for axis in "xyz"]
        shape = [len(faces) - 1 for faces in reversed(bins)]
        dose_gy, sigma_gy = (np.reshape(reference[f"{key}_gy_per_history"], shape) for key in ("dose", "sigma"))
        cases[path.parent.name] = Case(read_json(path.with_name("job.json")), Expected(bins, dose_gy, sigma_gy))
    return cases


def against_egsnrc(runner: Runner, quick: bool = False) -> Report:
    cases = read_cases()
    runs = {name: runner.start(case.quick_job() if quick else case.full_job()) for name, case in cases.items()}
    report = Report(["Case", "Histories", *AGREEMENT_COLUMNS, "Result"])
    for name, case in cases.items():
        run = runs[name].result()
        agreement = judge(run, case.expected)
        report.add([name, f"{run.job['histories'] / 1e6:g} M", *agreement.cells()], agreement.passed)
        if not quick:
            found_gy = run.binned_gy(case.expected.bins)
            report.plots[name] = dose_plot(name, found_gy, case.expected, ("bitdose", "EGSnrc"))
    return report
