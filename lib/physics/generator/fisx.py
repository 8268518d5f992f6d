"""Reads XCOM and EADL97 from Debian's python-fisx-common."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FOLDER = Path("/usr/share/fisx")

_LEAST_JUMP = 1.0001  # some energies repeat with no edge


class Xcom(NamedTuple):
    """One element's cross sections in cm2/g, from 1 keV. Energies repeat at edges."""

    energy_mev: NDArray[np.float64]
    rayleigh: NDArray[np.float64]
    compton: NDArray[np.float64]
    photoelectric: NDArray[np.float64]
    pair: NDArray[np.float64]

    def rows_above_edges(self) -> NDArray[np.intp]:
        jumps = self.photoelectric[1:] > _LEAST_JUMP * self.photoelectric[:-1]
        return np.flatnonzero((np.diff(self.energy_mev) == 0) & jumps) + 1


@cache
def _xcom_blocks() -> list[str]:
    return (FOLDER / "XCOM_CrossSections.dat").read_text(encoding="ascii").split("#S ")


@cache
def xcom(atomic_number: int) -> Xcom:
    table = np.loadtxt(_xcom_blocks()[atomic_number].splitlines()[1:])
    energy_kev, rayleigh, compton, _, photoelectric, pair, _ = table[table[:, 0] >= 1].T
    return Xcom(energy_kev / 1000, rayleigh, compton, photoelectric, pair)


@cache
def _eadl_table(name: str) -> NDArray[np.float64]:
    return np.loadtxt(FOLDER / f"EADL97_{name}.dat")


def eadl_row(name: str, atomic_number: int) -> NDArray[np.float64]:
    """The columns that follow Z."""
    table = _eadl_table(name)
    return np.array(table[table[:, 0] == atomic_number][0, 1:])
