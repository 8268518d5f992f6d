"""A patient, a plan and a machine together, to compute or to check."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from .. import _clinic_c as clinic
from .._calls import call, create, snapshot
from .._structs import Path, filled, text
from .._values import Value, checking
from ..engine import Engine
from ..run import Progress
from ._json import json_text
from .files import JobFile
from .machine import Machine
from .patient import Patient
from .plan import Plan
from .qa import Qa


@dataclass(frozen=True, kw_only=True, eq=False)
class Case(Value):
    """A patient, a plan and a machine together, to compute or to check. Each may be left out.

    A job or a check copies them as they are at that moment, and gets the same bits as from their files.
    """

    patient: Patient | None = None
    plan: Plan | None = None
    machine: Machine | None = None

    @staticmethod
    @checking
    def read(folder: Path, machine: Machine | Path, *, plan: Path = "") -> "Case":
        """Reads a planning system's export. `plan` is the file, label or UID of one plan among several."""
        chosen = Plan.read(folder, plan)
        model = machine if isinstance(machine, Machine) else Machine(machine)
        return Case(patient=Patient.read(folder, chosen), plan=chosen, machine=model)

    @checking
    def job(self, keys: str | Mapping[str, Any] = "{}", folder: Path = ".") -> JobFile:
        """A job of these JSON keys, whose paths start from `folder`.

        The patient stands for "ct" and "structures" of "phantom", and the plan and the machine for those of "source".
        """
        written, taken = json_text("", keys), snapshot(self)
        arguments = text("keys", written), text("folder", folder), taken._raw()
        pointer = create(clinic.job_file_parse, clinic.job_file_free, *arguments)
        return JobFile._holding(pointer, partial(taken.job, written, os.path.abspath(folder)))

    @checking
    def qa(self, out_folder: Path | None = None, **settings: Any) -> Qa:
        """A plan check that is ready to run. `settings` are a check's keys, such as `uncertainty_percent=1`.

        The check writes its report to `out_folder`; without one, it writes nothing.
        """
        qa = Qa()
        for key, value in settings.items():
            qa.set(key, value)
        call(clinic.qa_take, qa._pointer, self._raw(), None if out_folder is None else text("out_folder", out_folder))
        return qa

    @checking
    def check(
        self,
        engine: Engine,
        out_folder: Path | None = None,
        *,
        progress: Callable[[Progress], object] | None = None,
        **settings: Any,
    ) -> Qa:
        """Makes a check as qa() does, runs it, and returns it."""
        qa = self.qa(out_folder, **settings)
        qa.run(engine, progress=progress)
        return qa

    def _raw(self) -> clinic.Case:
        return filled(clinic.Case, clinic.case_init, **{name: one and one._pointer for name, one in vars(self).items()})
