"""How far the dose moves when the step is halved, or the voxels are ten times finer."""

from validation.agreement import CHANGE_COLUMNS, change_between
from validation.grids import Array, Edges
from validation.jobs import beam, box, job, linac_beam, water
from validation.references import read_cases
from validation.report import Report
from validation.runner import Runner

TOLERANCE = 0.003
BEHIND_AIR_TOLERANCE = 0.004  # the price of the default steps; see "Finer voxels" in docs/methods/validation.md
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


def add_change(report: Report, name: str, doses_gy: tuple[Array, Array], bins: Edges, tolerance: float) -> None:
    first_gy, second_gy = doses_gy
    high = first_gy > first_gy.max() / 2
    mean = second_gy[high].sum() / first_gy[high].sum() - 1
    change = change_between(first_gy, second_gy, bins)
    report.add([name, f"{mean:+.2%}", f"{change.rms:.2%}", *change.cells()], abs(change.largest) < tolerance)


def halved_step(runner: Runner) -> Report:
    cases = read_cases()
    jobs = {name: cases[name].full_job() for name in HALVED_CASES}
    runs = {name: (runner.start(whole), runner.start(whole | {"step_scale": 0.5})) for name, whole in jobs.items()}
    report = Report(COLUMNS)
    for name, (whole_run, halved_run) in runs.items():
        bins = cases[name].expected.bins
        whole_gy, halved_gy = (run.result().binned_gy(bins) for run in (whole_run, halved_run))
        add_change(report, name, (whole_gy, halved_gy), bins, TOLERANCE)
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
        tolerance = BEHIND_AIR_TOLERANCE if name == "12 MeV electrons" else TOLERANCE
        bins = coarse_run.edges
        add_change(report, name, (coarse_run.dose_gy, fine_run.binned_gy(bins)), bins, tolerance)
    return report
