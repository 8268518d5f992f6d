"""Reads form factors from EPDL97 (Cullen, Hubbell, Kissel, UCRL-50400 vol. 6 rev. 5), in Debian's pymca-data."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PATH = Path("/usr/share/pymca/EPDL97/EPDL97.DAT")

_FORM_FACTORS = 93
_COHERENT = 941
_INCOHERENT = 942
_FIELD = 11
_END_COLUMN = 71


class Curve(NamedTuple):
    """A function of x = sin(theta / 2) / wavelength, which rises from 0. EPDL97 means it to be read log-log."""

    x_per_cm: NDArray[np.float64]
    value: NDArray[np.float64]


def _number(field: str) -> float:
    """The library leaves out the E of an exponent, and may pad it: 1.059784-6, 1.0+ 5."""
    return float(re.sub(r"(?<=[\d.])([+-])", r"e\1", field.replace(" ", "")))


@cache
def _curves() -> dict[tuple[int, int], Curve]:
    curves = {}
    with PATH.open(encoding="ascii") as lines:
        for first_header in lines:
            second_header = next(lines)
            rows = []
            while (row := next(lines))[_END_COLUMN : _END_COLUMN + 1] != "1":
                rows.append(row)
            if int(second_header[:2]) == _FORM_FACTORS:
                table = np.array([(_number(row[:_FIELD]), _number(row[_FIELD : 2 * _FIELD])) for row in rows])
                curves[int(first_header[:3]), int(second_header[2:5])] = Curve(table[:, 0], table[:, 1])
    return curves


def form_factor(atomic_number: int) -> Curve:
    """F(x), which falls from Z."""
    return _curves()[atomic_number, _COHERENT]


def scattering_function(atomic_number: int) -> Curve:
    """S(x), which rises to Z."""
    return _curves()[atomic_number, _INCOHERENT]
