"""A patient: a CT and its structures. bitdose/clinic/patient.h gives each field's meaning and limits."""

import ctypes as ct
import os
import pickle
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _clinic_c as clinic
from .. import _engine_c as c
from .._calls import Handle, call, create, recorded, snapshot
from .._structs import Path, fetched, filled, frozen, numbers, read, require_shape, text
from .._values import Value
from ..errors import refusal
from ..phantom import Geometry
from ..result import Result
from .dose import Dose
from .image import Image
from .plan import Plan
from .qa import Dvh

_DVH_BINS = 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class Structure(Value):
    """A structure of a patient. It has contours or a mask, or is not drawn."""

    name: str
    kind: str = ""
    """DICOM's interpreted type, such as "EXTERNAL", "PTV", "ORGAN", "BOLUS" or "SUPPORT"."""
    number: int | None = None
    """The number by which a beam names its bolus. None: that of the structure of this name, or else a new number."""
    contours: Sequence[ArrayLike] = ()
    """Closed contours, each with a row of x, y and z for each point. Those on one plane combine by the even-odd
    rule."""
    mask: Image | ArrayLike | None = None
    """An Image, or an array on the patient's voxels. A voxel whose value is 0.5 or more is inside."""
    density_g_cm3: float | None = None
    """A density that takes the place of the CT's numbers within the structure."""
    relative_electron_density: float | None = None
    """Such a density, given as that of electrons relative to water's."""
    colour: Sequence[int] = (160, 160, 160)
    """Red, green and blue, from 0 to 255."""
    fault: str = ""
    """Why a file's contours could not be read."""

    def _raw(self, shape: tuple[int, ...]) -> clinic.Structure:
        contours = [numbers(f"contours[{i}]", contour, np.float64) for i, contour in enumerate(self.contours)]
        for index, contour in enumerate(contours):
            if contour.ndim != 2 or contour.shape[1] != 3:
                raise refusal(f"contours[{index}]", f"expected the shape (points, 3), not {contour.shape}")
        fields = {name: value for name, value in vars(self).items() if name != "contours"}
        fields |= {"contour_count": len(contours), "point_counts": [len(contour) for contour in contours]}
        fields |= {"points_mm": np.vstack(contours) if contours else None}
        if isinstance(self.mask, Image):
            fields |= {"mask": None, "mask_image": ct.pointer(self.mask._raw())}
        else:
            require_shape("mask", self.mask, *shape)
        return filled(clinic.Structure, clinic.structure_init, **fields)

    @staticmethod
    def _read(raw: clinic.Structure) -> "Structure":
        ends = np.cumsum(raw.point_counts[: raw.contour_count] if raw.contour_count else [], dtype=int)
        stated = {name: getattr(raw, name) for name in ("density_g_cm3", "relative_electron_density")}
        return read(
            Structure,
            raw,
            contours=tuple(np.split(frozen(raw.points_mm, ends[-1], 3), ends[:-1])) if len(ends) else (),
            mask=None,
            **{name: value if value >= 0 else None for name, value in stated.items()},
        )


@dataclass(frozen=True, kw_only=True)
class PatientInfo(Value):
    """What is known of a patient beside the voxels."""

    patient_position: str = ""
    """How the patient lay in the scanner, such as "HFS"."""
    patient_id: str = ""
    patient_name: str = ""
    frame_of_reference: str = ""
    has_densities: bool = False
    """The image's values are g/cm3, not CT numbers. Such a patient can be computed on, but not checked."""


class Patient(Handle):
    """A CT and its structures. One thread at a time may change a patient.

    Patient(image, patient_position="HFS") takes the fields of a PatientInfo, and has no structures yet.
    """

    _replacing = ("set_values",)

    def __init__(self, image: Image, **info: Any) -> None:
        raw = filled(clinic.PatientInfo, clinic.patient_info_init, **vars(PatientInfo(**info)))
        self._held = create(clinic.patient_create, clinic.patient_free, image._raw(), raw)
        self._maker = partial(Patient, snapshot(image), **info)

    @staticmethod
    def read(folder: Path, plan: Plan | None = None) -> "Patient":
        """Reads the CT and any RTSTRUCT in a folder. Where there are several, it takes those of `plan`."""
        pointer = create(clinic.patient_read, clinic.patient_free, text("folder", folder), plan and plan._pointer)
        return Patient._holding(pointer, partial(Patient.read, os.path.abspath(folder), snapshot(plan)))

    def __copy__(self) -> Self:
        return self._twin(create(clinic.patient_copy, clinic.patient_free, self._pointer))

    def _raw_info(self) -> clinic.PatientInfo:
        return fetched(clinic.PatientInfo, clinic.patient_info_init, clinic.patient_describe, self._pointer)

    def _fingerprint(self) -> object:
        return self._raw_info().files_hash

    def _described(self) -> str:
        voxels = " x ".join(map(str, self.geometry.voxels))
        return f"{self.info.patient_id or 'no ID'}, {voxels} voxels, {self._raw_info().structure_count} structures"

    @property
    def info(self) -> PatientInfo:
        """The patient's ID, name, position and frame of reference."""
        return read(PatientInfo, self._raw_info())

    @property
    def geometry(self) -> Geometry:
        """The patient's voxels, along rising x, y and z."""
        return Geometry(**Geometry._fields_of(fetched(c.Grid, c.grid_init, clinic.patient_grid, self._pointer)))

    def values(self) -> NDArray[np.float32]:
        """A new array of the CT numbers, or the densities, indexed [z, y, x]."""
        return _voxels(clinic.patient_values, self.geometry, self._pointer)

    @recorded
    def set_values(self, values: ArrayLike) -> None:
        """Replaces the CT numbers, or the densities, and keeps the structures."""
        require_shape("values", values, *self.geometry.shape)
        array = numbers("values", values, np.float32)
        call(clinic.patient_set_values, self._pointer, array.ctypes.data_as(ct.POINTER(ct.c_float)), array.size)

    def _raw_structures(self) -> list[clinic.Structure]:
        get = partial(fetched, clinic.Structure, clinic.structure_init, clinic.patient_structure, self._pointer)
        return [get(index) for index in range(self._raw_info().structure_count)]

    @property
    def structures(self) -> tuple[Structure, ...]:
        """Copies of the structures. One that was given as a mask has that mask's outlines as its contours."""
        return tuple(Structure._read(raw) for raw in self._raw_structures())

    def structure(self, name: str) -> Structure:
        """A copy of the structure of that name, in any letter case."""
        named = [(raw.name.decode(errors="replace"), raw) for raw in self._raw_structures()]
        found = [raw for own, raw in named if own == name] or [raw for own, raw in named if own.lower() == name.lower()]
        if len(found) != 1:
            raise refusal("name", f'{len(found) or "no"} structures are "{name}", among {[own for own, _ in named]}')
        return Structure._read(found[0])

    def set_structure(self, structure: Structure | str, /, **changes: Any) -> None:
        """Adds a structure, or replaces the one of its number.

        Given a name and fields, it changes that structure: set_structure("PTV", density_g_cm3=1).
        """
        given = self.structure(structure) if isinstance(structure, str) else structure
        if changes.keys() & {"contours", "mask"}:
            given = replace(given, contours=(), mask=None)
        if changes.keys() & {"density_g_cm3", "relative_electron_density"}:
            given = replace(given, density_g_cm3=None, relative_electron_density=None)
        given = replace(given, **changes)
        call(clinic.patient_set_structure, self._pointer, given._raw(self.geometry.shape))
        self._record("_set_packed", zlib.compress(pickle.dumps(snapshot(given)), 1))  # a mask is as large as the CT

    def _set_packed(self, packed: bytes) -> None:
        self.set_structure(pickle.loads(zlib.decompress(packed)))

    @recorded
    def remove_structure(self, name: str) -> None:
        """Removes the structure of that name, in any letter case."""
        call(clinic.patient_remove_structure, self._pointer, text("name", name))

    def mask(self, name: str, geometry: Geometry | None = None) -> NDArray[np.float32]:
        """The share, from 0 to 1, that a structure fills of each voxel of `geometry`, or of the patient's own."""
        geometry = geometry or self.geometry
        return _voxels(clinic.patient_mask, geometry, self._pointer, text("name", name), geometry._raw_geometry())

    def dvh(self, name: str, dose: Dose | Result) -> Dvh:
        """A structure's histogram, in the dose's own unit, over its part within the dose's grid."""
        curve = (ct.c_double * (_DVH_BINS + 2))()
        arguments = self._pointer, text("name", name), (Dose(dose) if isinstance(dose, Result) else dose)._pointer
        raw = fetched(clinic.QaDvh, clinic.qa_dvh_init, clinic.patient_dvh, curve, len(curve), *arguments)
        return read(Dvh, raw, volume_percent=np.array(curve[: raw.bin_count]))


def _voxels(function: Callable[..., int], geometry: Geometry, *arguments: Any) -> NDArray[np.float32]:
    values = np.empty(geometry.shape, np.float32)
    call(function, values.ctypes.data_as(ct.POINTER(ct.c_float)), values.size, *arguments)
    return values
