"""The check of a DICOM plan against its planning system's dose."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _clinic_c as clinic
from .. import _engine_c as c
from .._calls import Handle, call, create
from .._structs import Path, fetched, filled, lines, read, text
from .._values import Value
from ..engine import Engine
from ..errors import BadInputError
from ..run import REPORT_INTERVAL_S, Progress
from ._json import json_text
from .canceller import watched_here
from .dose import Dose


class Verdict(IntEnum):
    """The outcome of a plan check. A plan that could not be compared does not pass."""

    NOT_COMPARED = clinic.QA_NOT_COMPARED
    PASS = clinic.QA_PASS
    FAIL = clinic.QA_FAIL


class Level(IntEnum):
    """How far a check is from its limits. A plan passes only WITHIN_TOLERANCE; one that is not compared has NONE."""

    NONE = clinic.LEVEL_NONE
    WITHIN_TOLERANCE = clinic.LEVEL_WITHIN_TOLERANCE
    OUT_OF_TOLERANCE = clinic.LEVEL_OUT_OF_TOLERANCE
    ACTION = clinic.LEVEL_ACTION


@dataclass(frozen=True)
class QaSummary:
    """A check's verdict and figures."""

    verdict: Verdict
    histories: int
    uncertainty_percent: float
    elapsed_s: float
    fractions: int
    """The number of fractions that every dose of the check is for."""
    check_count: int
    structure_count: int
    level: Level
    """The level of the worst check."""
    beam_count: int
    has_planned_dose: bool


@dataclass(frozen=True)
class QaCheck:
    """One condition of the verdict."""

    name: str
    value_percent: float
    """The same as `value`; if its unit is not percent, in percent of the tolerance."""
    limit_percent: float
    """The tolerance, on the scale of value_percent."""
    is_gamma: bool
    passes: bool
    kind: str
    """What is checked, as in report.json: such as "gamma", "mean_dose" or "beam"."""
    unit: str
    """The unit of value, tolerance, action_limit and sigma."""
    value: float
    """The share of points that pass gamma, a goal's figure, or the excess over the planned dose."""
    tolerance: float
    action_limit: float
    sigma: float
    """The value's standard uncertainty from noise."""
    bound: int
    """0: the limits hold the value's size. -1: they are the least that it may be. 1: they are the most."""
    level: Level


@dataclass(frozen=True)
class QaBeam:
    """One beam's part in the planned dose, which holds fitted_weight times the beam's computed dose."""

    name: str
    number: int
    is_fitted: bool
    """False without a planned dose, and where the fit cannot tell."""
    fitted_weight: float
    fitted_sigma: float


@dataclass(frozen=True, eq=False)
class Dvh(Value):
    """A structure's dose-volume histogram. dNN_gy is the least dose in the hottest NN percent."""

    name: str
    kind: str
    volume_cm3: float
    covered_percent: float
    """The share of the volume that lies inside the dose's grid. The doses are those of that part."""
    mean_gy: float
    min_gy: float
    max_gy: float
    d98_gy: float
    d95_gy: float
    d50_gy: float
    d2_gy: float
    bin_gy: float
    volume_percent: NDArray[np.float64]
    """Item i is the share of the volume that has at least i times bin_gy."""


@dataclass(frozen=True)
class QaOutcome:
    """How one of a folder's checks ended."""

    name: str
    """The name of the check's folder within out_folder."""
    reason: str
    """Why the plan did not pass; empty if it did."""
    status: int
    """0, or the library's status for its refusal or error."""
    verdict: Verdict


class QaList(Handle):
    """The plans in a folder of many patients. Each is checked with the keys of `settings`, which include a machine."""

    def __init__(self, settings: "Qa", folder: Path, out_folder: Path) -> None:
        paths = text("folder", folder), text("out_folder", out_folder)
        self._held = create(clinic.qa_list_read, clinic.qa_list_free, settings._pointer, *paths)

    def __len__(self) -> int:
        return int(clinic.qa_list_count(self._pointer))

    @property
    def is_of_many(self) -> bool:
        """Whether the plans are of several patients, or lie in several exports."""
        return bool(clinic.qa_list_is_of_many(self._pointer))

    def run(self, index: int, engine: Engine) -> QaOutcome:
        """Checks the plan of that index, from 0, and writes summary.csv anew. A Canceller ends the check.

        A plan that is refused raises nothing: its outcome says why.
        """
        arguments = self._pointer, index, engine._pointer, None
        return read(QaOutcome, fetched(clinic.QaOutcome, clinic.qa_outcome_init, clinic.qa_list_run, *arguments))


class Qa(Handle):
    """One plan check: call set(), read() and run(), and then ask what it found.

    One thread at a time may use it, except that any thread may call cancel().
    """

    def __init__(self) -> None:
        self._held = create(clinic.qa_create, clinic.qa_free)

    def set(self, key: str, value: Any) -> None:
        """Sets one of a check's keys, such as "uncertainty_percent". Text is as it would be typed in a settings
        file."""
        call(clinic.qa_set, self._pointer, text("key", key), text("value", json_text(key, value)))

    def read(self, folder: Path, machine: Path | Sequence[Path], out_folder: Path) -> None:
        """Reads the export in `folder`. `machine` is a file or a generic model's name, or several to choose from."""
        if isinstance(machine, Sequence) and not isinstance(machine, str | bytes):
            for one in machine:
                self.set("machine", one)
            machine = ""
        paths = text("folder", folder), text("machine", machine), text("out_folder", out_folder)
        call(clinic.qa_read, self._pointer, *paths)

    def run(
        self,
        engine: Engine,
        *,
        progress: Callable[[Progress], object] | None = None,
        audit_share: float = 0,
        use_every_device: bool = False,
    ) -> QaSummary:
        """Computes the dose, judges it and writes the report. A plan that fails its check raises nothing.

        `progress` is called on this thread. What it raises, or Ctrl-C, cancels the check.
        """
        reports: list[Progress] = []

        def keep(now: Any, _: object) -> None:
            reports.append(read(Progress, now.contents))

        devices = {"audit_share": audit_share, "use_every_device": use_every_device}
        options = filled(c.RunOptions, c.run_options_init, progress=c.ProgressCallback(keep), **devices)
        with ThreadPoolExecutor(1, initializer=clinic.canceller_watch, initargs=(watched_here(),)) as pool:
            try:
                running = pool.submit(call, clinic.qa_run, self._pointer, engine._pointer, options)
                while wait([running], REPORT_INTERVAL_S).not_done or (progress and reports):
                    while progress and reports:
                        progress(reports.pop(0))
            except BaseException:
                self.cancel()
                raise
        running.result()
        return self.summary

    def cancel(self) -> None:
        """Ends the check, from any thread. run() then raises CancelledError."""
        clinic.qa_cancel(self._pointer)

    def dose(self) -> Dose:
        """The dose that run() computed, as dose.dcm holds it, with its uncertainties."""
        return Dose._holding(create(clinic.qa_dose, clinic.dose_free, self._pointer))

    def _described(self) -> str:
        try:
            return self.summary.verdict.name.lower().replace("_", " ")
        except BadInputError:
            return "not run"

    def warnings(self) -> list[str]:
        """The warnings from reading the case, and any that the run has added."""
        return lines(clinic.qa_warning, self._pointer)

    def reasons(self) -> list[str]:
        """The warnings that keep the plan from passing."""
        return lines(clinic.qa_reason, self._pointer)

    def diagnosis(self) -> list[str]:
        """What explains the difference between the doses, the weightiest first."""
        return lines(clinic.qa_diagnosis, self._pointer)

    def undelivered_beams(self) -> list[str]:
        """Each beam that some fraction has no log of, once the case has been read with the key "log"."""
        return lines(clinic.qa_undelivered_beam, self._pointer)

    def not_checked(self) -> list[str]:
        """What could not be checked, and why."""
        return lines(clinic.qa_not_checked, self._pointer)

    @property
    def summary(self) -> QaSummary:
        """The verdict and the run's figures, once the check has run."""
        return read(QaSummary, fetched(clinic.QaSummary, clinic.qa_summary_init, clinic.qa_get_summary, self._pointer))

    def checks(self) -> list[QaCheck]:
        """The conditions of the verdict."""
        qa, indices = self._pointer, range(self.summary.check_count)
        return [
            read(QaCheck, fetched(clinic.QaCheck, clinic.qa_check_init, clinic.qa_get_check, qa, i)) for i in indices
        ]

    def beams(self) -> list[QaBeam]:
        """Each beam's part in the planned dose, by the fit."""
        qa, indices = self._pointer, range(self.summary.beam_count)
        return [read(QaBeam, fetched(clinic.QaBeam, clinic.qa_beam_init, clinic.qa_get_beam, qa, i)) for i in indices]

    def dvhs(self, *, planned: bool = False) -> list[Dvh]:
        """Each structure's histogram, of the computed dose or, with `planned`, of the planning system's."""
        qa, indices = self._pointer, range(self.summary.structure_count)
        found = (fetched(clinic.QaDvh, clinic.qa_dvh_init, clinic.qa_get_dvh, qa, i, planned) for i in indices)
        return [read(Dvh, raw, volume_percent=np.array(raw.volume_percent[: raw.bin_count])) for raw in found]
