"""Doses from files or arrays, and their comparison."""

import hashlib
import os
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _clinic_c as clinic
from .._calls import Pointer, Unchanging, call, create, snapshot
from .._structs import Path, copied, fetched, filled, numbers, read, require_shape, text
from .._values import Value
from ..errors import refusal
from ..phantom import Geometry
from ..result import Result
from .image import Image

_NOTES = "ITK_FileNotes"  # the one key that both NIfTI and NRRD keep


class Unit(IntEnum):
    """A dose's unit. An argument may also give it by name, such as "gray", or as a Result's dose_unit."""

    UNKNOWN = clinic.UNIT_UNKNOWN
    GRAY = GY = clinic.UNIT_GRAY
    GRAY_PER_HISTORY = GY_PER_HISTORY = clinic.UNIT_GRAY_PER_HISTORY
    RELATIVE = clinic.UNIT_RELATIVE


@dataclass(frozen=True, kw_only=True, eq=False)
class DoseGrid(Geometry):
    """A dose's arrays, and where they lie."""

    values: NDArray[np.float32]
    """The dose, indexed [z, y, x]."""
    sigmas: NDArray[np.float32] | None = None
    """Each value's standard uncertainty, where it is known."""
    unit: Unit | str = Unit.UNKNOWN
    frame_of_reference: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class GammaOptions(Value):
    """The criteria of a gamma comparison, for Dose.compare."""

    dose_percent: float = 3
    distance_mm: float = 2
    threshold_percent: float = 10
    """Reference voxels below this percentage of the normalisation are left out."""
    normalisation: float = 0
    """The dose that percentages are of. 0: the reference's maximum within the mask, leaving out marker pixels."""
    max_gamma: float = 2
    """The search stops at this gamma, and higher values are given as this."""
    mask: ArrayLike | None = None
    """For each of the reference's voxels, False to leave it out."""
    local: bool = False
    """True: dose_percent is of each voxel's reference dose, and not of the normalisation."""
    force: bool = False
    """True: doses of different units give a warning, and are not refused."""
    threads: int = 0


@dataclass(frozen=True)
class Comparison:
    """What Dose.compare found. Differences are evaluated less reference, in percent of the normalisation."""

    points: int
    """The number of reference voxels that gamma was found for."""
    passed: int
    """The number of points whose gamma is at most 1."""
    points_outside: int
    """The voxels that the evaluated dose's grid does not reach. They count as failing in pass_percent."""
    pass_percent: float
    mean_gamma: float
    max_gamma: float
    normalisation: float
    mean_difference_percent: float
    rms_difference_percent: float
    largest_difference_percent: float
    largest_difference_at_mm: tuple[float, float, float]
    high_dose_difference_percent: float
    """The difference of the means above half the normalisation, in percent of the reference's mean."""
    warnings: list[str]
    gamma: "Dose"
    """Gamma on the reference's grid, with -1 where a voxel was left out."""


class Dose(Unchanging):
    """A dose to compare, plot or save, made from a DoseGrid, a Result, or an Image and its `unit`.

    A dose never changes, so threads may share it.
    """

    def __init__(self, grid: DoseGrid | Result | Image, unit: Unit | str | None = None) -> None:
        if isinstance(grid, Image):
            code = numbers("unit", unit or Unit.UNKNOWN, np.int32).item()
            self._held = create(clinic.dose_of_image, clinic.dose_free, grid._raw(), code)
        elif unit is not None:
            raise refusal("unit", f"a {type(grid).__name__} has its own")
        elif isinstance(grid, Result):
            self._held = create(clinic.dose_of_result, clinic.dose_free, grid._pointer)
        else:
            raw = filled(clinic.DoseGrid, clinic.dose_grid_init, **vars(grid))
            grid._require_shapes(raw, "values", "sigmas")
            self._held = create(clinic.dose_create, clinic.dose_free, raw)
        if isinstance(grid, Image) and grid.slice_origins_mm is not None:  # a grid has no place for uneven centres
            self._maker = partial(Dose, snapshot(grid), unit)

    @staticmethod
    def read(path: Path) -> "Dose":
        """Reads an RTDOSE, a MetaImage or a .3ddose file."""
        pointer = create(clinic.dose_read, clinic.dose_free, text("path", path))
        return Dose._holding(pointer, partial(Dose.read, os.path.abspath(path)))

    @staticmethod
    def from_sitk(image: Any, unit: Unit | str | None = None) -> "Dose":
        """From a SimpleITK image along the patient's axes. By default, the unit is the one that to_sitk noted."""
        arrays = Image.from_sitk(image)
        note = image.GetMetaData(_NOTES) if image.HasMetaDataKey(_NOTES) else ""
        noted = next((one for one in Unit if note == _note_of(one)), Unit.UNKNOWN)
        return Dose(arrays, noted if unit is None else unit)

    def to_sitk(self, *, sigmas: bool = False) -> Any:
        """The dose, or its standard uncertainty, as a SimpleITK image. Its voxels must be even."""
        grid = self.grid()
        values = grid.sigmas if sigmas else grid.values
        if values is None:
            raise refusal("sigmas", "this dose has none")
        image = Image.on(grid, values).to_sitk()
        image.SetMetaData(_NOTES, _note_of(cast(Unit, grid.unit)))
        return image

    def __reduce__(self) -> tuple[Any, ...]:
        return super().__reduce__() if self._maker else (Dose, (self.grid(),))

    def _fingerprint(self) -> object:
        grid = self.grid()
        return hashlib.sha256(grid.values.tobytes() + np.hstack(grid.edges_mm()).tobytes()).digest()

    def _described(self) -> str:
        grid = self.grid()
        unit = cast(Unit, grid.unit).name.lower().replace("_", " ")
        return f"{' x '.join(map(str, grid.voxels))} voxels, up to {grid.values.max():.4g} ({unit})"

    def grid(self) -> DoseGrid:
        """A copy of the dose's arrays, along rising x, y and z."""
        dose = self._pointer
        raw = _arrays_of(dose)
        return DoseGrid(
            **Geometry._fields_of(raw),
            values=copied(raw.values, *raw.voxels[::-1]),
            sigmas=copied(raw.sigmas, *raw.voxels[::-1]),
            unit=Unit(raw.unit),
            frame_of_reference=(raw.frame_of_reference or b"").decode(errors="replace"),
        )

    def save(self, path: Path, *, template_path: Path | None = None, bits: int = 0) -> None:
        """Writes NAME.dcm, NAME.mha or NAME.3ddose. An RTDOSE takes the template's patient, and has 16 or 32 bits."""
        template = None if template_path is None else text("template_path", template_path)
        call(clinic.dose_save, text("path", path), self._pointer, template, numbers("bits", bits, np.uint32).item())

    def compare(self, evaluated: "Dose", options: GammaOptions | None = None) -> Comparison:
        """Finds gamma at each voxel of this dose, which is the reference."""
        options = options or GammaOptions()
        require_shape("mask", options.mask, *_arrays_of(self._pointer).voxels[::-1])
        wanted = filled(clinic.GammaOptions, clinic.gamma_options_init, **vars(options))
        gamma = Pointer()
        gamma.free = clinic.dose_free
        arguments = (gamma, self._pointer, evaluated._pointer, wanted)
        raw = fetched(clinic.Comparison, clinic.comparison_init, clinic.dose_compare, *arguments)
        warnings = raw.warnings.decode(errors="replace").splitlines()
        return read(Comparison, raw, warnings=warnings, gamma=Dose._holding(gamma))


def _note_of(unit: Unit) -> str:
    return f"bitdose unit: {unit.name.lower()}"


def _arrays_of(dose: Pointer) -> clinic.DoseGrid:
    return fetched(clinic.DoseGrid, clinic.dose_grid_init, clinic.dose_describe, dose)
