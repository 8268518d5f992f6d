"""Models of linacs, and their fit to a clinic's measurements."""

import ctypes as ct
import logging
from typing import Any

from .. import _clinic_c as clinic
from .. import _engine_c as c
from .._calls import call
from .._structs import Path, filled, lines, text
from .._values import checking
from ..engine import Engine


def _logger(level: int) -> Any:
    return c.LogCallback(lambda line, _: logging.getLogger("bitdose").log(level, line.decode(errors="replace")))


def generic_machines() -> list[str]:
    """The names of the models that are built in."""
    return lines(clinic.generic_machine)


def write_machine(path: Path, machine: Path) -> None:
    """Writes a generic model, or another machine file, in this release's format."""
    call(clinic.machine_write, text("path", path), text("machine", machine))


def check_commission(machine_path: Path, clinic_path: Path) -> None:
    """Raises any fault in the clinic's file, its scans or the output that would stop commission(). Needs no engine."""
    call(clinic.commission_check, text("machine_path", machine_path), text("clinic_path", clinic_path))


@checking
def commission(
    machine_path: Path,
    clinic_path: Path,
    engine: Engine,
    *,
    seed: int = 1,
    effort: float = 1,
    threads: int = 0,
    audit_share: float = 0,
    use_every_device: bool = False,
) -> bool:
    """Fits a machine to the measurements that the file `clinic_path` lists. Returns whether every beam passes.

    It writes the machine file `machine_path` and its reports. The histories are in proportion to `effort`. The fit
    takes minutes, and a Canceller ends it. Its steps go to the logger "bitdose".
    """
    options = filled(
        clinic.CommissionOptions,
        clinic.commission_options_init,
        seed=seed,
        effort=effort,
        threads=threads,
        audit_share=audit_share,
        use_every_device=use_every_device,
        log=_logger(logging.INFO),
        warn=_logger(logging.WARNING),
    )
    passes = ct.c_int32()
    paths = text("machine_path", machine_path), text("clinic_path", clinic_path)
    call(clinic.commission, passes, *paths, engine._pointer, options)
    return bool(passes.value)
