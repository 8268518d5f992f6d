"""Derives the screening momenta of elastic scattering, and fits the Mott ratio. See docs/methods/scattering.md."""

from pathlib import Path

import numpy as np
from numpy.polynomial import chebyshev, legendre
from numpy.typing import NDArray
from scipy.special import loggamma

from . import emit, epdl

Reals = NDArray[np.float64]
Complexes = NDArray[np.complex128]

_FINE_STRUCTURE = 7.2973525693e-3
_REDUCED_COMPTON_WAVELENGTH_CM = 3.8615926796e-11
_LAST_ELEMENT = 92
_PARTIAL_WAVES = 1200

# The shape of the fit, which elastic.cpp repeats.
_LEAST_BETA = 0.19
_ELEMENT_TERMS = 10
_SPEED_TERMS = 10
_ANGLE_TERMS = 16


def screening_momentum(atomic_number: int) -> float:
    """Moliere's q in units of mc: ln q = ln Q - 1/2 - (the integral of (1 - F/Z)^2 d ln q up to a large Q)."""
    x_per_cm, form_factor = epdl.form_factor(atomic_number)
    usable = (x_per_cm > 0) & (form_factor > 0)
    log_q = np.log(4 * np.pi * _REDUCED_COMPTON_WAVELENGTH_CM * x_per_cm[usable])
    edges = np.linspace(log_q[0], log_q[-1], 20001)
    screened = np.exp(np.interp((edges[1:] + edges[:-1]) / 2, log_q, np.log(form_factor[usable] / atomic_number)))
    return float(np.exp(edges[-1] - 0.5 - np.sum((1 - screened) ** 2 * np.diff(edges))))


def _legendre_sum(terms: Complexes, s: Reals) -> Complexes:
    """Sums (i/2) (-1)^k terms[k] P_k. It converges once multiplied by (1 - cos)^2 (Yennie, Ravenhall, Wilson)."""
    series = terms * (-1.0) ** np.arange(terms.shape[1])
    for _ in range(2):
        k = np.arange(series.shape[1] - 1)
        before = np.pad(series[:, :-2], ((0, 0), (1, 0)))
        series = series[:, :-1] - series[:, 1:] * (k + 1) / (2 * k + 3) - before * k / (2 * k - 1)
    total: Complexes = 0.5j * series @ legendre.legvander(1 - 2 * s**2, series.shape[1] - 1).T / (2 * s**2) ** 2
    return total


def mott_parts(attraction: float, beta: Reals, s: Reals) -> tuple[Reals, Reals]:
    """The terms of R = (1 - beta^2) s^2 first + second / (1 - s^2), by beta and s = sin(theta / 2).

    This is Mott's series in the form of Sherman, Phys. Rev. 103, 1601. The attraction is Z, or -Z for a positron.
    """
    coupling = _FINE_STRUCTURE * attraction
    q = coupling / beta[:, np.newaxis]

    def wave(x: Reals) -> Complexes:
        value: Complexes = np.exp(-1j * np.pi * (x % 2) + loggamma(x - 1j * q) - loggamma(x + 1j * q)) / (x + 1j * q)
        return value

    k = np.arange(_PARTIAL_WAVES + 2.0)
    k_d = k * np.pad(wave(k[1:]) - wave(np.sqrt(k[1:] ** 2 - coupling**2)), ((0, 0), (1, 0)))
    f0 = 0.5j * np.exp(1j * q * np.log(s**2) + loggamma(1 - 1j * q) - loggamma(1 + 1j * q))
    f = f0 + _legendre_sum(k_d[:, :-1] + k_d[:, 1:], s)
    g = -1j * q * f0 * (1 - s**2) / s**2 - _legendre_sum(np.diff(k * k_d), s)
    return 4 * np.abs(f) ** 2, 4 * s**4 / q**2 * np.abs(g) ** 2


def _fit_angles(attraction: float, beta: Reals) -> Reals:
    """By beta: A, then the Chebyshev terms of B(s), in R = (1 - beta^2) s^2 A + (1 - s^2) (1 + s B(s))."""
    s = np.sin(np.radians(np.concatenate([np.arange(1, 20, 0.5), np.arange(20, 179, 2), [180]])) / 2)
    first, second = mott_parts(attraction, beta, s)
    backward = first[:, -1:]
    s, first, second = s[:-1], first[:, :-1], second[:, :-1]
    rest = (1 - beta[:, np.newaxis] ** 2) * s**2 * (first - backward) + second / (1 - s**2)
    basis = s[:, np.newaxis] * chebyshev.chebvander(2 * s - 1, _ANGLE_TERMS - 1)
    terms = np.linalg.lstsq(basis, (rest / (1 - s**2) - 1).T, rcond=None)[0]
    return np.hstack([backward, terms.T])


def _fit(sign: int) -> Reals:
    """Interpolates the angle fits between Chebyshev points in Z and in log beta."""
    element_points, speed_points = chebyshev.chebpts1(_ELEMENT_TERMS), chebyshev.chebpts1(_SPEED_TERMS)
    beta = _LEAST_BETA ** ((1 - speed_points) / 2)
    values = np.array([_fit_angles(sign * _LAST_ELEMENT * (1 + point) / 2, beta) for point in element_points])
    by_element, by_speed = (np.linalg.inv(chebyshev.chebvander(p, p.size - 1)) for p in (element_points, speed_points))
    terms: Reals = np.einsum("ia,jb,abk->ijk", by_element, by_speed, values)
    return terms


def write(folder: Path) -> None:
    emit.write_arrays(
        folder / "elastic.inc",
        "Screening momenta from the form factors of EPDL97 (Cullen, Hubbell, Kissel), and a fit to Mott's series.",
        [
            emit.Array(
                "screening_momenta",
                "In units of mc, from Z = 1.",
                [screening_momentum(atomic_number) for atomic_number in range(1, _LAST_ELEMENT + 1)],
            ),
            emit.Array(
                "mott_millionths",
                "Chebyshev terms, by [electron, positron][term in Z][term in log beta][A, then B's terms in s].",
                np.rint(1e6 * np.array([_fit(1), _fit(-1)])).astype(int),
                "int",
                ".0f",
            ),
        ],
    )
