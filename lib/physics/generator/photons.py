"""XCOM's cross sections, resampled so that a cubic in ln E reads them with no exponential."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline, PchipInterpolator

from . import ATOMIC_NUMBERS, fisx
from .emit import Array, write_arrays
from .grids import HIGHEST_MEV, log_energies

_KNOTS_PER_DECADE = 16
_PAIR_THRESHOLD_MEV = 2 * 0.51099895
# Between rows that are closer in ln E, rounding and the structure at edges set the slope, and a curve would ring.
_LEAST_SPLINE_STEP = 0.025
_LEAST_MONOTONE_STEP = 0.003
_ORIGIN = "XCOM (Berger, Hubbell and others, NIST), from python-fisx-common 1.2.0. Changed: resampled by splines."


def _spaced_logs(
    energy_mev: NDArray[np.float64], values: NDArray[np.float64], least_step: float
) -> NDArray[np.float64]:
    """Of two rows that are too close, keeps the upper."""
    spaced = np.diff(np.log(energy_mev), append=np.inf) > least_step
    return np.array(np.log([energy_mev[spaced], values[spaced]]))


def _resampled(
    energy_mev: NDArray[np.float64], values: NDArray[np.float64], at: NDArray[np.float64]
) -> NDArray[np.float64]:
    return np.array(np.exp(CubicSpline(*_spaced_logs(energy_mev, values, _LEAST_SPLINE_STEP))(at)))


def _reduced_pair(table: fisx.Xcom, at: NDArray[np.float64]) -> NDArray[np.float64]:
    """Without its threshold factor the cross section is smooth. Knots that no cubic reaches are 0."""
    open_rows = table.pair > 0
    energy_mev = table.energy_mev[open_rows]
    reduced = table.pair[open_rows] / (1 - _PAIR_THRESHOLD_MEV / energy_mev) ** 3
    reached = at > np.log(_PAIR_THRESHOLD_MEV) - 2 * (at[1] - at[0])
    result = np.zeros_like(at)
    result[reached] = _resampled(energy_mev, reduced, at[reached])
    return result


def _smooth_processes(table: fisx.Xcom) -> NDArray[np.float64]:
    at = log_energies(_KNOTS_PER_DECADE)
    compton = _resampled(table.energy_mev, table.compton, at)
    rayleigh = _resampled(table.energy_mev, table.rayleigh * table.energy_mev, at)
    return np.array([compton, _reduced_pair(table, at), rayleigh])


def _photoelectric_spans(table: fisx.Xcom) -> list[tuple[float, NDArray[np.float64]]]:
    """For each span between edges, from the highest down: its lowest energy and its knots."""
    spans = []
    for first, end in pairwise([0, *table.rows_above_edges(), len(table.energy_mev)]):
        energy_mev = table.energy_mev[first:end]
        at = log_energies(_KNOTS_PER_DECADE, energy_mev[0], min(energy_mev[-1], HIGHEST_MEV))
        values = table.photoelectric[first:end] * energy_mev**2
        if end == len(table.energy_mev):
            knots = _resampled(energy_mev, values, at)
        else:  # under the K edge rows are few, and some spans have humps
            knots = np.exp(PchipInterpolator(*_spaced_logs(energy_mev, values, _LEAST_MONOTONE_STEP))(at))
        spans.append((float(energy_mev[0]), knots))
    return spans[::-1]


def _photoelectric_arrays() -> list[Array]:
    by_element = [_photoelectric_spans(fisx.xcom(z)) for z in ATOMIC_NUMBERS]
    spans = [span for element in by_element for span in element]
    first_spans = np.cumsum([0] + [len(element) for element in by_element[:-1]])
    first_knots = np.cumsum([0] + [len(knots) for _, knots in spans])
    log_lows = [np.log(low_mev) for low_mev, _ in spans]
    return [
        Array(
            "first_span", "By Z - 1. An element's spans lie between its edges, highest first.", first_spans, "unsigned"
        ),
        Array("span_log_low", "ln(E / MeV) at which each span begins.", log_lows, number_format=".9f"),
        Array("span_first_knot", "Each span's knots are even in ln E, ends included.", first_knots, "unsigned"),
        Array("photoelectric_knots", "cm2/g times (E / MeV)^2.", np.concatenate([knots for _, knots in spans])),
    ]


def write(folder: Path) -> None:
    smooth = Array(
        "smooth_knots",
        "[Z - 1][process][ln E, even from 1 keV to 100 MeV], in cm2/g: "
        "Compton; pair and triplet over (1 - 2 m / E)^3; Rayleigh times E / MeV.",
        [_smooth_processes(fisx.xcom(z)) for z in ATOMIC_NUMBERS],
    )
    write_arrays(folder / "attenuation.inc", _ORIGIN, [smooth, *_photoelectric_arrays()])
