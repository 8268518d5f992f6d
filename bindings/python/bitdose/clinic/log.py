"""Delivery logs, and the plan that each is of. A check takes them by its key "log"."""

import ctypes
import json
from enum import IntEnum
from typing import Any

from .. import _clinic_c as clinic
from .._calls import Handle, call, create
from .._structs import Path, text
from ..errors import MismatchError
from .plan import Plan


class LogFormat(IntEnum):
    """A delivery log's format. A COMPANION is read with another file: a Dynalog's bank B, or a trajectory log's
    text."""

    NONE = clinic.LOG_NONE
    TRAJECTORY = clinic.LOG_TRAJECTORY
    DYNALOG = clinic.LOG_DYNALOG
    TRF = clinic.LOG_TRF
    TREATMENT_RECORD = clinic.LOG_TREATMENT_RECORD
    COMPANION = clinic.LOG_COMPANION


def log_format(path: Path) -> LogFormat:
    """The format of a delivery log, by the file's first bytes; NONE if it is no log."""
    found = ctypes.c_int32()
    call(clinic.log_format, ctypes.byref(found), text("path", path))
    return LogFormat(found.value)


def log_facts(path: Path, name: Path | None = None) -> dict[str, Any]:
    """What a log's name and first bytes tell, with the keys that the manual's page on delivery logs lists.

    `name` is the name that the file came under, if that is not `path`.
    """
    names = text("path", path), text("name", path if name is None else name)
    facts = create(clinic.log_facts_read, clinic.file_facts_free, *names)
    return dict(json.loads(clinic.file_facts_text(facts)))


class DeliveryLog(Handle):
    """One delivery log, read with its companion file. A check takes logs by their paths, in its key "log"."""

    def __init__(self, path: Path) -> None:
        self._held = create(clinic.log_read, clinic.log_free, text("path", path))

    @property
    def plan_uid(self) -> str:
        """The UID of the plan that the log names; empty if it names none."""
        return str(clinic.log_plan_uid(self._pointer).decode(errors="replace"))

    @property
    def gives_dose(self) -> bool:
        """False if no monitor units were given, as in a cone-beam scan."""
        return bool(clinic.log_gives_dose(self._pointer))

    def why_not_of(self, plan: Plan) -> str | None:
        """Why the log is not of that plan; None if a check of the plan would take the log."""
        try:
            call(clinic.log_match, self._pointer, plan._pointer)
        except MismatchError as mismatch:
            return str(mismatch)
        return None

    def _described(self) -> str:
        return self.plan_uid or "names no plan"
