"""Slices, depth doses and profiles of doses, as pictures or tables."""

from collections.abc import Sequence
from enum import IntEnum
from math import nan

from .. import _clinic_c as clinic
from .._calls import Handle, call, create
from .._structs import Path, filled, text
from .dose import Dose


class PlotKind(IntEnum):
    """What is drawn."""

    SLICE = clinic.PLOT_SLICE
    DEPTH_DOSE = clinic.PLOT_DEPTH_DOSE
    PROFILE = clinic.PLOT_PROFILE


class Axis(IntEnum):
    """An axis of the patient. With USUAL, a depth dose runs along z, a profile along x, and a picture has all
    slices."""

    USUAL = clinic.AXIS_USUAL
    X = clinic.AXIS_X
    Y = clinic.AXIS_Y
    Z = clinic.AXIS_Z


class Plot(Handle):
    """A slice, a depth dose or a profile of one or more doses. One thread at a time may use it.

    `axis` is a line's direction, or a slice's normal. The plot passes through `point_mm`, and a coordinate that is NaN
    is found from the first dose. `ct_folder` is a CT to draw under slices. With `relative`, each dose is in percent of
    its own maximum in the plot.
    """

    def __init__(
        self,
        kind: PlotKind = PlotKind.SLICE,
        *,
        axis: Axis = Axis.USUAL,
        point_mm: Sequence[float] = (nan, nan, nan),
        ct_folder: Path | None = None,
        relative: bool = False,
    ) -> None:
        fields = {"kind": kind, "axis": axis, "point_mm": point_mm, "ct_folder": ct_folder, "relative": relative}
        options = filled(clinic.PlotOptions, clinic.plot_options_init, **fields)
        self._held = create(clinic.plot_create, clinic.plot_free, options)

    def add(self, dose: Dose, label: str) -> None:
        """Adds a dose to the plot. The first dose decides where the plot lies."""
        call(clinic.plot_add, self._pointer, dose._pointer, text("label", label))

    def write(self, path: Path) -> None:
        """Writes NAME.png, NAME.svg or NAME.csv."""
        call(clinic.plot_write, text("path", path), self._pointer)
