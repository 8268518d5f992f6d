"""Voxels as a planning system or an image library holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _clinic_c as clinic
from .._structs import filled, numbers, require_shape, shape_of
from .._values import Value, checking
from ..errors import refusal, wrong_type
from ..phantom import Geometry


def simple_itk() -> Any:
    """The module, which is an optional extra."""
    try:
        import SimpleITK
    except ImportError as failure:
        raise ImportError("SimpleITK is missing: pip install 'bitdose[simpleitk]'") from failure
    return SimpleITK


@dataclass(frozen=True, kw_only=True, eq=False)
class Image(Value):
    """CT numbers, densities, a mask or a dose, in DICOM patient coordinates. Triples are by column, row and slice."""

    values: ArrayLike
    """Indexed [slice, row, column]."""
    voxel_mm: Sequence[float] | float
    """The distance from one centre to the next. With slice_origins_mm, the last is the thickest slice's."""
    origin_mm: Sequence[float] = (0, 0, 0)
    """The centre of the first voxel."""
    directions: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    """A row for each of the three indices: the unit vector along which it grows."""
    slice_origins_mm: ArrayLike | None = None
    """In the place of origin_mm, a row for each slice: its ImagePositionPatient."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._spread("voxel_mm", 3)

    @staticmethod
    @checking
    def on(geometry: Geometry, values: ArrayLike) -> "Image":
        """An image of values that are indexed [z, y, x], on the voxels of `geometry`, which must be even."""
        require_shape("values", values, *geometry.shape)
        sides_mm = [np.diff(edges) for edges in geometry.edges_mm()]
        for axis, sides in zip("xyz", sides_mm, strict=True):
            if not np.allclose(sides, sides[0], rtol=1e-6, atol=0):
                raise refusal("geometry", f"an image cannot hold voxels that are uneven along {axis}")
        stated_mm = np.asarray(geometry.voxel_mm).tolist()
        return Image(
            values=values,
            voxel_mm=[
                side if np.isclose(side, sides[0]) else sides[0]
                for side, sides in zip(stated_mm, sides_mm, strict=True)
            ],
            origin_mm=[centres[0] for centres in geometry.centres_mm()],
        )

    @staticmethod
    def from_sitk(image: Any) -> "Image":
        """From a SimpleITK image, which is in DICOM patient coordinates whatever file it was read from."""
        sitk = simple_itk()
        if not isinstance(image, sitk.Image):
            raise wrong_type("image", "a SimpleITK image", image)
        if image.GetDimension() != 3 or image.GetNumberOfComponentsPerPixel() != 1:
            raise refusal("image", "expected three dimensions, and one number in each voxel")
        return Image(
            values=sitk.GetArrayFromImage(image),
            voxel_mm=image.GetSpacing(),
            origin_mm=image.GetOrigin(),
            directions=np.reshape(image.GetDirection(), (3, 3)).T,  # ITK has a column for each index
        )

    def to_sitk(self) -> Any:
        """A SimpleITK image, which sitk.WriteImage saves as NIfTI, NRRD and others."""
        if self.slice_origins_mm is not None:
            raise refusal("slice_origins_mm", "a SimpleITK image has one origin, and even slices")
        raw, values = self._raw(), np.asarray(self.values)
        image = simple_itk().GetImageFromArray(values.astype(np.uint8) if values.dtype == bool else values, False)
        image.SetSpacing(list(raw.voxel_mm))
        image.SetOrigin(list(raw.origin_mm))
        image.SetDirection(np.reshape(raw.directions, (3, 3)).T.ravel().tolist())
        return image

    def _raw(self) -> clinic.Image:
        shape = shape_of("values", self.values)
        if len(shape) != 3:
            raise refusal("values", f"expected three dimensions, not the shape {shape}")
        require_shape("directions", self.directions, 3, 3)
        require_shape("slice_origins_mm", self.slice_origins_mm, shape[0], 3)
        given = {"voxels": shape[::-1], "directions": numbers("directions", self.directions, float).ravel()}
        return filled(clinic.Image, clinic.image_init, **vars(self) | given)
