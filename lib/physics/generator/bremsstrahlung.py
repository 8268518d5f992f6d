"""Seltzer and Berger's bremsstrahlung spectra, resampled evenly in ln T."""

from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from . import ATOMIC_NUMBERS
from .emit import Array, write_arrays
from .grids import log_energies

_KNOTS_PER_DECADE = 8
_TITLE_LINES = 4
_ORIGIN = (
    "Seltzer and Berger, At. Data Nucl. Data Tables 35, 345 (NBS), from BREMX.DAT in OpenMC 0.15.3. "
    "Changed: resampled by splines."
)


def write(folder: Path, openmc_data: Path) -> None:
    text = (openmc_data / "BREMX.DAT").read_text(encoding="ascii").partition("\x1a")[0]
    numbers = np.array(text.split("\n", _TITLE_LINES)[-1].split(), dtype=np.float64)
    energy_count, share_count = numbers[:2].astype(int)
    energies_mev, shares, values = np.split(numbers[2:], [energy_count, energy_count + share_count])
    table = values.reshape(-1, energy_count, share_count)[: len(ATOMIC_NUMBERS)]
    resampled = np.exp(CubicSpline(np.log(energies_mev), np.log(table), axis=1)(log_energies(_KNOTS_PER_DECADE)))
    about = "(beta / Z)^2 k dsigma/dk in millibarn: [Z - 1][ln T, even from 1 keV to 100 MeV][share]."
    arrays = [
        Array("shares", "The photon's share of the kinetic energy, k / T.", shares),
        Array("scaled_millibarn", about, resampled, "float", ".4g"),
    ]
    write_arrays(folder / "bremsstrahlung.inc", _ORIGIN, arrays)
