"""How far the dose moves when the step is halved, or the voxels are ten times finer."""

from validation.agreement import CHANGE_COLUMNS, change_between
from validation.grids import Array, Edges
from validation.jobs import beam, box, job, linac_beam, water
from validation.references import read_cases
from validation.report import Report
from validation.runner import Runner

TOLERANCE = 0.003
COLUMNS = ["Case", "Mean", "Rms", *CHANGE_COLUMNS, "Result"]
HALVED_CASES = [
    "electron-2-water",
    "electron-6-water",
    "electron-10-lead-backscatter",
    "electron-12-water-1.5t",
    "electron-15-air-bone-bars",
    "electron-20-titanium",
    "photon-6mv-lung-1.5t",
    "photon-18mv-iccr",
]


def add_change(report: Report, name: str, first_gy: Array, second_gy: Array, bins: Edges) -> None:
    high = first_gy > first_gy.max() / 2
    mean = second_gy[high].sum() / first_gy[high].sum() - 1
    change = change_between(first_gy, second_gy, bins)
    report.add([name, f"{mean:+.2%}", f"{change.rms:.2%}", *change.cells()], abs(change.largest) < TOLERANCE)


def halved_step(runner: Runner) -> Report:
    cases = read_cases()
    jobs = {name: cases[name].full_job() for name in HALVED_CASES}
    runs = {name: (runner.start(whole), runner.start(whole | {"step_scale": 0.5})) for name, whole in jobs.items()}
    report = Report(COLUMNS)
    for name, (whole_run, halved_run) in runs.items():
        bins = cases[name].expected.bins
        add_change(report, name, whole_run.result().binned_gy(bins), halved_run.result().binned_gy(bins), bins)
    return report


def finer_voxels(runner: Runner) -> Report:
    inserts = [box("cortical_bone", (10, 20), (0, 30)), box("lung", (20, 40)), box("air", (10, 20), (-10, 0))]
    coarse, fine = (water((50, 50, 70), [side_mm] * 3, *inserts) for side_mm in (5, 0.5))
    sources = {"12 MeV electrons": (beam("electron", 12, 20), 1e8), "6 MV photons": (linac_beam(6, 20), 3e9)}
    runs = {
        name: [runner.start(job(phantom, *source)) for phantom in (coarse, fine)] for name, source in sources.items()
    }
    report = Report(COLUMNS)
    for name, futures in runs.items():
        coarse_run, fine_run = (future.result() for future in futures)
        add_change(report, name, coarse_run.dose_gy, fine_run.binned_gy(coarse_run.edges), coarse_run.edges)
    return report
