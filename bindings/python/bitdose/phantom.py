"""Materials, and the voxels that they fill."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _engine_c as c
from ._structs import fetched, filled, listed, require_shape, text


@dataclass(frozen=True, kw_only=True)
class Material:
    name: str = ""
    density_g_cm3: float
    """Nominal: it fixes the density effect, whatever a voxel's density."""
    mass_fractions: Mapping[int, float]
    """By atomic number."""
    mean_excitation_ev: float = 0
    """0: from the elements."""

    @staticmethod
    def named(name: str) -> "Material":
        """A built-in material, such as "water"."""
        return Material._read(fetched(c.Material, c.material_init, c.material_named, text("name", name)))

    @staticmethod
    def built_in() -> list["Material"]:
        return listed(lambda index: Material._read(fetched(c.Material, c.material_init, c.material_at, index)))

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
class Grid:
    """Voxels along the coordinate axes, in vacuum. Triples are (x, y, z); arrays are indexed [z, y, x]."""

    voxels: Sequence[int]
    voxel_mm: Sequence[float] = (0, 0, 0)
    corner_mm: Sequence[float] = (0, 0, 0)
    """The lowest x, y and z of the first voxel."""
    x_edges_mm: ArrayLike | None = None
    """For uneven voxels: the rising faces, in place of that axis's voxel_mm and corner_mm."""
    y_edges_mm: ArrayLike | None = None
    z_edges_mm: ArrayLike | None = None
    materials: ArrayLike | None = None
    """Each voxel's number from Job.add_material. None: all 0."""
    densities_g_cm3: ArrayLike | None = None
    """None: each material's own."""

    @staticmethod
    def _read(raw: c.Grid) -> "Grid":
        def copy(pointer: Any, *shape: int) -> ArrayLike | None:
            return np.ctypeslib.as_array(pointer, shape).copy() if pointer else None

        x, y, z = raw.voxels
        return Grid(
            voxels=(x, y, z),
            voxel_mm=tuple(raw.voxel_mm),
            corner_mm=tuple(raw.corner_mm),
            x_edges_mm=copy(raw.x_edges_mm, x + 1),
            y_edges_mm=copy(raw.y_edges_mm, y + 1),
            z_edges_mm=copy(raw.z_edges_mm, z + 1),
            materials=copy(raw.materials, z, y, x),
            densities_g_cm3=copy(raw.densities_g_cm3, z, y, x),
        )

    def _raw(self) -> c.Grid:
        raw = filled(c.Grid, c.grid_init, **vars(self))
        x, y, z = raw.voxels
        require_shape("x_edges_mm", self.x_edges_mm, x + 1)
        require_shape("y_edges_mm", self.y_edges_mm, y + 1)
        require_shape("z_edges_mm", self.z_edges_mm, z + 1)
        require_shape("materials", self.materials, z, y, x)
        require_shape("densities_g_cm3", self.densities_g_cm3, z, y, x)
        return raw
