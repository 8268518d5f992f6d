"""The look that all plots share, and the plot of one dose against another."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from validation.agreement import Expected
from validation.grids import Array, centres

matplotlib.rcParams.update({"font.size": 8, "axes.titlesize": 8, "lines.linewidth": 1, "legend.frameon": False})


def panels(rows: int, columns: int, inches: tuple[float, float], **options: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=inches, layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def dose_plot(title: str, found_gy: Array, reference: Expected, labels: tuple[str, str]) -> Figure:
    """Along the beam and across it, through the bin whose line along the beam has the most dose."""
    percent = 100 / reference.dose_gy.max()
    depth_mm = np.diff(reference.bins[2])
    y, x = np.unravel_index(np.tensordot(depth_mm, reference.dose_gy, 1).argmax(), found_gy.shape[1:])
    along = reference.dose_gy[:, y, x]
    z = np.flatnonzero(along > 0.6 * along.max())[-1]
    x_mm, z_mm = centres(reference.bins[0])[x], centres(reference.bins[2])[z]
    cuts: list[tuple[Any, Array, str]] = [
        (np.s_[:, y, x], reference.bins[2], f"z (mm), at x = {x_mm:g}"),
        (np.s_[z, y, :], reference.bins[0], f"x (mm), at z = {z_mm:g}"),
    ]

    figure, axes = panels(2, 2, (5.4, 3), sharex="col", sharey="row", gridspec_kw={"height_ratios": [2, 1]})
    for (cut, faces, label), (above, below) in zip(cuts, axes.T, strict=True):
        expected, found, sigma = (dose[cut] * percent for dose in (reference.dose_gy, found_gy, reference.sigma_gy))
        above.stairs(found, faces, baseline=None, label=labels[0])
        above.plot(centres(faces), expected, "k.", markersize=2.5, label=labels[1])
        below.stairs(2 * sigma, faces, baseline=-2 * sigma, fill=True, color="0.85")
        below.plot(centres(faces), found - expected, ".-", markersize=2)
        below.set_xlabel(label)
    axes[0, 0].set_ylabel("Dose (% of maximum)")
    axes[1, 0].set_ylabel("Difference")
    axes[0, 0].legend()
    figure.suptitle(title)
    return figure
