"""Materials, and the voxels that they fill."""

import ctypes as ct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine_c as c
from ._calls import call
from ._structs import copied, fetched, filled, listed, numbers, require_shape, shape_of, text
from ._values import Value, checking
from .errors import refusal

_EDGES = ("x_edges_mm", "y_edges_mm", "z_edges_mm")


@dataclass(frozen=True, kw_only=True)
class Material(Value):
    """A mixture of elements."""

    name: str = ""
    density_g_cm3: float
    """The nominal density. It fixes the density effect, whatever a voxel's own density."""
    mass_fractions: Mapping[int, float]
    """Each element's share of the mass, by its atomic number."""
    mean_excitation_ev: float = 0
    """0: found from the elements, by ICRU 37's rule."""

    @staticmethod
    def named(name: str) -> "Material":
        """A built-in material, such as "water"."""
        return Material._read(fetched(c.Material, c.material_init, c.material_named, text("name", name)))

    @staticmethod
    def built_in() -> list["Material"]:
        """All the built-in materials."""
        return listed(lambda index: Material._read(fetched(c.Material, c.material_init, c.material_at, index)))

    def check(self) -> None:
        """Raises BadInputError if no job would take this material."""
        call(c.material_check, self._raw())

    @checking
    def attenuation_cm2_g(self, energies_mev: ArrayLike) -> NDArray[np.float64]:
        """The mass attenuation coefficient at each energy, without coherent scattering, as in a linac's leaves."""
        energies = numbers("energies_mev", energies_mev, np.float64)
        values = np.empty_like(energies)
        target, source = (array.ctypes.data_as(ct.POINTER(ct.c_double)) for array in (values, energies))
        call(c.material_attenuation, target, self._raw(), energies.size, source)
        return values

    @staticmethod
    def _read(raw: c.Material) -> "Material":
        return Material(
            name=raw.name.decode(),
            density_g_cm3=raw.density_g_cm3,
            mass_fractions={raw.atomic_numbers[i]: raw.mass_fractions[i] for i in range(raw.element_count)},
            mean_excitation_ev=raw.mean_excitation_ev,
        )

    def _raw(self) -> c.Material:
        elements = self.mass_fractions
        fields = vars(self) | {"atomic_numbers": list(elements), "mass_fractions": list(elements.values())}
        return filled(c.Material, c.material_init, element_count=len(elements), **fields)


@dataclass(frozen=True, kw_only=True, eq=False)
class Geometry(Value):
    """Voxels along the coordinate axes. Triples are (x, y, z); arrays are indexed [z, y, x]."""

    voxels: Sequence[int] = ()
    """The number of voxels along x, y and z. By default, as many as the arrays or the edges have."""
    voxel_mm: Sequence[float] | float = (0, 0, 0)
    """A voxel's sides, or one number for cubes."""
    corner_mm: Sequence[float] = (0, 0, 0)
    """The lowest x, y and z of the first voxel."""
    x_edges_mm: ArrayLike | None = None
    """For uneven voxels: the rising faces, in place of that axis's voxel_mm and corner_mm."""
    y_edges_mm: ArrayLike | None = None
    """As x_edges_mm, along y."""
    z_edges_mm: ArrayLike | None = None
    """As x_edges_mm, along z."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._spread("voxel_mm", 3)
        if len(self.voxels) > 0:
            return
        shapes = {name: shape_of(name, value) for name, value in vars(self).items()}
        by_edges = tuple(shapes[name][0] - 1 for name in _EDGES if shapes[name])
        vars(self)["voxels"] = next((shape[::-1] for shape in shapes.values() if len(shape) == 3), by_edges)
        if len(self.voxels) != 3:
            raise refusal("voxels", "is needed, unless an array or all the edges tell it")

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of an array of the voxels: (z, y, x)."""
        return tuple(int(count) for count in self.voxels)[::-1]

    def edges_mm(self) -> list[NDArray[np.float64]]:
        """The voxels' faces along x, y and z."""
        axes = zip(_EDGES, self.corner_mm, np.asarray(self.voxel_mm), self.voxels, strict=True)
        return [
            corner + side * np.arange(count + 1.0) if vars(self)[name] is None else np.array(vars(self)[name], float)
            for name, corner, side, count in axes
        ]

    def centres_mm(self) -> list[NDArray[np.float64]]:
        """The voxels' centres along x, y and z."""
        return [(edges[:-1] + edges[1:]) / 2 for edges in self.edges_mm()]

    def _raw_geometry(self) -> c.Grid:
        raw = filled(c.Grid, c.grid_init, **{name: vars(self)[name] for name in Geometry.__annotations__})
        self._require_shapes(raw)
        return raw

    @staticmethod
    def _fields_of(raw: Any) -> dict[str, Any]:
        triples = {name: tuple(getattr(raw, name)) for name in ("voxels", "voxel_mm", "corner_mm")}
        return triples | {name: copied(getattr(raw, name), raw.voxels[axis] + 1) for axis, name in enumerate(_EDGES)}

    def _require_shapes(self, raw: Any, *voxel_arrays: str) -> None:
        for axis, name in enumerate(_EDGES):
            require_shape(name, getattr(self, name), raw.voxels[axis] + 1)
        for name in voxel_arrays:
            require_shape(name, getattr(self, name), *raw.voxels[::-1])


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid(Geometry):
    """A phantom, for Job.set_grid: voxels with their materials and densities. Around it is vacuum."""

    materials: ArrayLike | None = None
    """Each voxel's number from Job.add_material. None: all 0."""
    densities_g_cm3: ArrayLike | None = None
    """Each voxel's density. None: the nominal density of its material."""

    @staticmethod
    def _read(raw: c.Grid) -> "Grid":
        return Grid(
            **Geometry._fields_of(raw),
            materials=copied(raw.materials, *raw.voxels[::-1]),
            densities_g_cm3=copied(raw.densities_g_cm3, *raw.voxels[::-1]),
        )

    def _raw(self) -> c.Grid:
        raw = filled(c.Grid, c.grid_init, **vars(self))
        self._require_shapes(raw, "materials", "densities_g_cm3")
        return raw
