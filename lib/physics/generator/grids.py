"""The grids that the tables share with the C++ code that reads them."""

import numpy as np
from numpy.typing import NDArray

LOWEST_MEV = 1e-3
HIGHEST_MEV = 100.0


def log_energies(
    knots_per_decade: int, low_mev: float = LOWEST_MEV, high_mev: float = HIGHEST_MEV
) -> NDArray[np.float64]:
    """ln(E / MeV) at even steps, with at least the four knots that a cubic needs."""
    steps = int(np.ceil(knots_per_decade * np.log10(high_mev / low_mev) - 1e-9))
    return np.array(np.linspace(np.log(low_mev), np.log(high_mev), max(steps, 3) + 1))
