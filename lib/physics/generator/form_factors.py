"""EPDL97's form factors, on a grid whose index is the leading bits of a double."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import ATOMIC_NUMBERS, epdl
from .emit import Array, write_arrays

_OFFSET_MEV = 2.0**-11
_OCTAVES = 18
_KNOTS_PER_OCTAVE = 8
_PLANCK_C_MEV_CM = 1.239841984e-10
_ORIGIN = (
    "EPDL97 (Cullen, Hubbell, Kissel, UCRL-50400 vol. 6 rev. 5), from pymca-data 5.8.0, resampled log-log. "
    "Knot 8 e + j lies at a momentum transfer of 2^-11 (2^e (1 + j / 8) - 1) MeV/c."
)


def _resampled(curve: epdl.Curve) -> NDArray[np.float64]:
    octave, step = np.divmod(np.arange(1, _OCTAVES * _KNOTS_PER_OCTAVE + 1), _KNOTS_PER_OCTAVE)
    transfer_mev = _OFFSET_MEV * (2.0**octave * (1 + step / _KNOTS_PER_OCTAVE) - 1)
    log_x = np.log(transfer_mev / (2 * _PLANCK_C_MEV_CM))
    usable = (curve.x_per_cm > 0) & (curve.value > 0)
    log_values = np.interp(log_x, np.log(curve.x_per_cm[usable]), np.log(curve.value[usable]))
    return np.array([curve.value[0], *np.exp(log_values)])


def write(folder: Path) -> None:
    coherent = [_resampled(epdl.form_factor(z)) for z in ATOMIC_NUMBERS]
    incoherent = [_resampled(epdl.scattering_function(z)) for z in ATOMIC_NUMBERS]
    arrays = [
        Array("form_factor", "F: [Z - 1][knot].", coherent, number_format=".5g"),
        Array("scattering_function", "S: [Z - 1][knot].", incoherent, number_format=".5g"),
    ]
    write_arrays(folder / "form_factors.inc", _ORIGIN, arrays)
