"""K fluorescence: edges and jumps from XCOM, yields and lines from EADL97."""

from pathlib import Path

import numpy as np

from . import ATOMIC_NUMBERS, fisx
from .emit import Array, write_arrays

_LAST_WITH_ALL_RATES = 86  # beyond radon the file lacks K beta lines
_ORIGIN = "EADL97 (Cullen and others, UCRL-50400 vol. 30) and XCOM (NIST), from python-fisx-common 1.2.0."


def _k_shell(atomic_number: int) -> tuple[float, float]:
    table = fisx.xcom(atomic_number)
    edges = table.rows_above_edges()
    if edges.size == 0:
        return 0, 0
    k_share = 1 - table.photoelectric[edges[-1] - 1] / table.photoelectric[edges[-1]]
    rates = fisx.eadl_row("KShellRadiativeRates", min(atomic_number, _LAST_WITH_ALL_RATES))[1:]
    outer_binding_mev = fisx.eadl_row("BindingEnergies", atomic_number)[1:] / 1000
    fluorescence_yield = fisx.eadl_row("KShellConstants", atomic_number)[0]
    return k_share * fluorescence_yield, table.energy_mev[edges[-1]] - np.average(outer_binding_mev, weights=rates)


def write(folder: Path) -> None:
    photons, lines_mev = zip(*map(_k_shell, ATOMIC_NUMBERS), strict=True)
    arrays = [
        Array("k_photons_per_absorption", "By Z - 1, above the K edge; 0 where that is under 1 keV.", photons),
        Array("k_line_mev", "By Z - 1: the mean of the K lines.", lines_mev),
    ]
    write_arrays(folder / "fluorescence.inc", _ORIGIN, arrays)
