"""A linac's head, and the beams that it delivers. bitdose/linac.h gives each field's meaning and limits."""

import ctypes as ct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine_c as c
from ._calls import Handle, call, create, recorded
from ._structs import filled, numbers, require_shape
from ._values import Value, checking
from .phantom import Material
from .source import Emission


def _length(values: ArrayLike | None, axis: int = 0) -> int:
    shape = () if values is None else np.shape(values)
    return shape[axis] if axis < len(shape) else 0


class Origin(IntEnum):
    """Where an emitter's particles start. All but the first are scatter from an electron applicator."""

    SPOT = c.FROM_SPOT
    SCRAPER = c.FROM_SCRAPER
    EDGE = c.FROM_EDGE
    METAL = c.FROM_METAL


@dataclass(frozen=True, kw_only=True, eq=False)
class Emitter(Value):
    """A Gaussian spot on a head's axis: the target, the flattening filter or a scattering foil."""

    fluence_per_mm2_mu: float
    """Particles in the isocentre's plane for each monitor unit, where the relative fluence is 1."""
    distance_mm: float = 0
    """From the target."""
    sigma_mm: Sequence[float] = (0, 0)
    """The spot's size along X and Y."""
    aperture_transmission: float = 0
    """The share that passes through the metal around a delivery's aperture."""
    radii_mm: ArrayLike | None = None
    """Distances from the axis in the isocentre's plane, rising from 0. Nothing is emitted beyond the last."""
    relative_fluences: ArrayLike | None = None
    """The fluence at each of radii_mm."""
    energy_scales: ArrayLike | None = None
    """What energies are multiplied by at each of radii_mm. None: all 1."""
    is_of_wedge: bool = False
    """The emitter stands for a wedge's scatter: it emits only while the wedge is in, and is not attenuated by it."""
    origin: Origin = Origin.SPOT
    spread: float = 0
    """For an applicator's scatter: the median tangent of the deflection."""
    edge_mm: float = 0
    """For an applicator's scatter: the true width of the strip along an edge whose fluence comes out again."""
    wall_mm: float = 0
    """For an applicator's scatter: the true height of the aperture's wall."""
    scraper_mm: Sequence[float] = (0, 0)
    """For an applicator's scatter: the sides of the scraper's opening."""

    def _raw(self) -> c.Emitter:
        count = _length(self.radii_mm)
        for name in ("radii_mm", "relative_fluences", "energy_scales"):
            require_shape(name, getattr(self, name), count)
        return filled(c.Emitter, c.emitter_init, radius_count=count, **vars(self))


@dataclass(frozen=True, kw_only=True, eq=False)
class Leaves(Value):
    """One layer of tungsten leaves. Places across the beam are projected to the isocentre's plane."""

    boundaries_mm: ArrayLike
    """The leaves' sides, rising across their travel: one more than there are pairs."""
    distance_mm: float
    """From the target to the middle of the leaves' height."""
    height_mm: float
    density_g_cm3: float
    """Fitted to the measured transmission, so that it also stands for what the leaves scatter."""
    tip_radius_mm: float
    """The radius of the arc that ends each leaf."""
    tip_offset_mm: float = 0
    """Each leaf stands this much farther open than its position says."""
    side_mm: float = 0
    """The width of the tongue and groove, about each boundary."""
    side_share: float = 0.5
    """The share of each neighbour's height that a ray crosses in the tongue and groove."""
    travel_along_y: bool = False

    @checking
    def transmission(self, isocentre_mm: float, energy_mev: float, behind_tip_mm: ArrayLike) -> NDArray[np.float64]:
        """The share of photons that pass a leaf, at each projected depth behind its position."""
        depths = numbers("behind_tip_mm", behind_tip_mm, np.float64)
        shares = np.empty_like(depths)
        target, source = (array.ctypes.data_as(ct.POINTER(ct.c_double)) for array in (shares, depths))
        call(c.leaves_transmission, target, self._raw(), isocentre_mm, energy_mev, depths.size, source)
        return shares

    def _raw(self) -> c.Leaves:
        pair_count = max(_length(self.boundaries_mm) - 1, 1)
        require_shape("boundaries_mm", self.boundaries_mm, pair_count + 1)
        return filled(c.Leaves, c.leaves_init, pair_count=pair_count, **vars(self))


@dataclass(frozen=True, kw_only=True, eq=False)
class Wedge(Value):
    """A filter whose thickness varies along one direction, and which turns with the collimator."""

    distance_mm: float
    """From the target."""
    direction_deg: float = 0
    """The direction in which the positions rise: 0 is the collimator's +X, and 90 its +Y."""
    positions_mm: ArrayLike
    """Rising, and projected to the isocentre's plane."""
    thicknesses_mm: ArrayLike
    """The thickness at each of positions_mm."""
    electron_transmission: float = 0
    """The share of the emitters' electrons that is left while the wedge is in."""
    scatter_scale: float = 0
    """The wedge sends on this many times the photons that it scatters once. It must be 0 above the jaws or leaves."""

    def _raw(self) -> c.Wedge:
        count = _length(self.positions_mm)
        for name in ("positions_mm", "thicknesses_mm"):
            require_shape(name, getattr(self, name), count)
        return filled(c.Wedge, c.wedge_init, point_count=count, **vars(self))


@dataclass(frozen=True, kw_only=True, eq=False)
class Block(Value):
    """A thin block below the jaws and the leaves."""

    corners_mm: ArrayLike
    """X and Y, with a row for each corner."""
    distance_mm: float
    """From the target."""
    transmission: float
    """The share of photons that passes the metal."""
    is_aperture: bool = False
    """True: the metal is outside the outline. False: it is inside."""

    def _raw(self) -> c.Block:
        count = _length(self.corners_mm)
        require_shape("corners_mm", self.corners_mm, count, 2)
        return filled(c.Block, c.block_init, corner_count=count, **vars(self))


@dataclass(frozen=True, kw_only=True)
class Cone(Value):
    """A slab of tungsten with a round bore, whose wall points at the target."""

    diameter_mm: float
    """The bore's diameter, projected to the isocentre's plane."""
    distance_mm: float
    """From the target to the cone's lower face."""
    height_mm: float
    density_g_cm3: float

    def _raw(self) -> c.Cone:
        return filled(c.Cone, c.cone_init, **vars(self))


class Head(Handle):
    """A linac's head at one energy: emitters, jaws and leaves. One thread at a time may change it.

    `isocentre_mm`, `x_jaw_mm` and `y_jaw_mm` are distances from the target.
    """

    def __init__(self, *, isocentre_mm: float, x_jaw_mm: float, y_jaw_mm: float) -> None:
        self._held = create(c.head_create, c.head_free, isocentre_mm, x_jaw_mm, y_jaw_mm)
        self._maker = partial(Head, isocentre_mm=isocentre_mm, x_jaw_mm=x_jaw_mm, y_jaw_mm=y_jaw_mm)

    def _described(self) -> str:
        names = [step[0] for step in self._steps]
        return f"{names.count('add_emitter')} emitters, {names.count('add_leaves')} layers of leaves"

    @recorded
    def add_emitter(self, emission: Emission, emitter: Emitter) -> None:
        """Adds one of up to 8 emitters, with the particles and energies that it emits."""
        call(c.head_add_emitter, self._pointer, emission._raw(), emitter._raw())

    @recorded
    def add_leaves(self, leaves: Leaves) -> None:
        """Adds one of up to 2 layers of leaves."""
        call(c.head_add_leaves, self._pointer, leaves._raw())

    @recorded
    def set_jaw_transmission(self, x_share: float, y_share: float) -> None:
        """Sets the share of photons that passes an X jaw, and a Y jaw. Both are 0 at first."""
        call(c.head_set_jaw_transmission, self._pointer, x_share, y_share)

    @recorded
    def set_wedge(self, material: Material, wedge: Wedge) -> None:
        """Puts in a wedge of that material, in the place of any earlier wedge."""
        call(c.head_set_wedge, self._pointer, material._raw(), wedge._raw())

    @recorded
    def add_block(self, block: Block) -> None:
        """Adds one of up to 128 blocks."""
        call(c.head_add_block, self._pointer, block._raw())

    @recorded
    def set_cone(self, cone: Cone) -> None:
        """Puts in a cone, in the place of any earlier cone."""
        call(c.head_set_cone, self._pointer, cone._raw())


@dataclass(frozen=True, kw_only=True, eq=False)
class Delivery(Value):
    """One beam of a linac, for Job.add_delivery. Each array but the aperture has a row for each control point."""

    patient_position: str = "HFS"
    monitor_units: ArrayLike
    """The monitor units given up to each control point."""
    isocentres_mm: ArrayLike
    """The isocentre's x, y and z, in DICOM patient coordinates."""
    angles_deg: ArrayLike
    """Gantry, collimator and couch. Each moves by the difference as it stands, so an arc through 0 is 359, 361."""
    jaws_mm: ArrayLike
    """X1, X2, Y1 and Y2."""
    leaves_mm: ArrayLike | None = None
    """For each layer in turn, the bank on the negative side, then the other."""
    aperture_mm: ArrayLike | None = None
    """An applicator's opening or a cutout: X and Y, with a row for each corner."""
    aperture_distance_mm: float = 0
    """From the target to the aperture."""
    wedge_in: ArrayLike | None = None
    """Whether the head's wedge is in from each point to the next. None: always."""
    tilts_deg: ArrayLike | None = None
    """The table top's pitch and roll."""
    twin_monitor_units: ArrayLike | None = None
    """The monitor units of a twin: a delivery that differs a little. Two jobs whose beams are each other's twins
    have the same histories, so the difference between their doses has little noise."""
    twin_jaws_mm: ArrayLike | None = None
    """The twin's jaws."""
    twin_leaves_mm: ArrayLike | None = None
    """The twin's leaves."""

    def _raw(self) -> c.Delivery:
        points, leaves, corners = _length(self.monitor_units), _length(self.leaves_mm, 1), _length(self.aperture_mm)
        require_shape("monitor_units", self.monitor_units, points)
        require_shape("wedge_in", self.wedge_in, points)
        require_shape("twin_monitor_units", self.twin_monitor_units, points)
        widths = {"isocentres_mm": 3, "angles_deg": 3, "tilts_deg": 2, "jaws_mm": 4, "leaves_mm": leaves}
        widths |= {"twin_jaws_mm": 4, "twin_leaves_mm": leaves}
        for name, width in widths.items():
            require_shape(name, getattr(self, name), points, width)
        require_shape("aperture_mm", self.aperture_mm, corners, 2)
        counts = {"point_count": points, "leaves_per_point": leaves, "aperture_point_count": corners}
        return filled(c.Delivery, c.delivery_init, **counts, **vars(self))


@dataclass(frozen=True, kw_only=True, eq=False)
class Beamlets(Value):
    """Rectangles of a head's beam, each of which passes what jaws at its sides would."""

    patient_position: str = "HFS"
    isocentre_mm: Sequence[float] = (0, 0, 0)
    angles_deg: Sequence[float] = (0, 0, 0)
    """Gantry, collimator and couch."""
    sides_mm: ArrayLike
    """X1, X2, Y1 and Y2, with a row for each beamlet."""
    monitor_units: ArrayLike | None = None
    """Each beamlet's monitor units, which may be 0. None: all 1."""

    def _raw(self) -> c.Beamlets:
        count = _length(self.sides_mm)
        require_shape("sides_mm", self.sides_mm, count, 4)
        require_shape("monitor_units", self.monitor_units, count)
        return filled(c.Beamlets, c.beamlets_init, count=count, **vars(self))
