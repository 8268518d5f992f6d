"""Where particles come from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from . import _engine_c as c
from ._calls import call
from ._structs import filled, require_shape, text
from ._values import Value, checking
from .errors import refusal


class Particle(IntEnum):
    """A kind of particle. An argument may also give it by name, such as "photon"."""

    ELECTRON = c.ELECTRON
    PHOTON = c.PHOTON
    POSITRON = c.POSITRON


@dataclass(frozen=True, kw_only=True, eq=False)
class Emission(Value):
    """What a source emits: a particle, with one energy or with a histogram of energies."""

    particle: Particle | str
    energy_mev: float = 0
    energy_sigma_mev: float = 0
    """The Gaussian spread about energy_mev."""
    edges_mev: ArrayLike | None = None
    """The rising edges of a histogram's bins, in the place of energy_mev."""
    weights: ArrayLike | None = None
    """Each bin's relative probability."""
    weight: float = 1
    """This source's share of the histories, relative to the others'."""

    def _raw(self) -> c.Emission:
        bin_count = 0 if self.weights is None else np.size(self.weights)
        if bin_count == 0 and (self.edges_mev is not None or self.weights is not None):
            raise refusal("weights", "a histogram needs one for each bin")
        require_shape("weights", self.weights, bin_count)
        require_shape("edges_mev", self.edges_mev, bin_count + 1)
        return filled(c.Emission, c.emission_init, bin_count=bin_count, **vars(self))


@dataclass(frozen=True, kw_only=True)
class Beam(Value):
    """A beam through a rectangle, along x_axis cross y_axis. By default, a pencil along +z through the origin."""

    field_mm: Sequence[float] = (0, 0)
    """The sides of the rectangle."""
    source_distance_mm: float = 0
    """From a point source to the rectangle. 0: a parallel beam."""
    centre_mm: Sequence[float] = (0, 0, 0)
    """The centre of the rectangle."""
    x_axis: Sequence[float] = (1, 0, 0)
    """The direction of the rectangle's first side."""
    y_axis: Sequence[float] = (0, 1, 0)
    """The direction of the rectangle's second side."""
    direction: Sequence[float] = (0, 0, 0)
    """The direction of a parallel beam. All 0: at right angles to the rectangle."""
    spot_sigma_mm: Sequence[float] | float = (0, 0)
    """The Gaussian spread of the point source, or of a parallel beam's rays, along the two sides."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._spread("spot_sigma_mm", 2)

    @staticmethod
    def isocentric(
        field_mm: Sequence[float],
        isocentre_mm: Sequence[float] = (0, 0, 0),
        *,
        sad_mm: float = 1000,
        patient_position: str = "HFS",
        **angles_deg: float,
    ) -> "Beam":
        """A beam from a point `sad_mm` before the isocentre. It takes the angles of aimed(), such as `gantry_deg`."""
        beam = Beam(field_mm=field_mm, centre_mm=isocentre_mm, source_distance_mm=sad_mm)
        return beam.aimed(patient_position, **angles_deg)

    @checking
    def aimed(
        self,
        patient_position: str = "HFS",
        *,
        gantry_deg: float = 0,
        collimator_deg: float = 0,
        couch_deg: float = 0,
        pitch_deg: float = 0,
        roll_deg: float = 0,
    ) -> "Beam":
        """This beam, turned about centre_mm by IEC 61217's angles, in DICOM patient coordinates."""
        raw = self._raw()
        angles_deg = (gantry_deg, collimator_deg, couch_deg, pitch_deg, roll_deg)
        call(c.beam_aim_tilted, raw, text("patient_position", patient_position), *angles_deg)
        return replace(self, x_axis=tuple(raw.x_axis), y_axis=tuple(raw.y_axis))

    def _raw(self) -> c.Beam:
        return filled(c.Beam, c.beam_init, **vars(self))


@dataclass(frozen=True, kw_only=True)
class Volume(Value):
    """A box that emits in all directions; with equal corners, a point."""

    min_mm: Sequence[float]
    max_mm: Sequence[float]
    by_mass: bool = False
    """False: the box emits evenly. True: it emits in proportion to the mass of the voxels centred in it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Particles(Value):
    """A phase space. Positions and directions have the shape (count, 3). Dose is per original history."""

    particles: ArrayLike
    """Each particle's kind, as a value of Particle."""
    energies_mev: ArrayLike
    positions_mm: ArrayLike
    directions: ArrayLike
    weights: ArrayLike | None = None
    """Each particle's statistical weight. None: all 1."""
    original_histories: int = 0
    """The number of histories that made the particles. 0: one for each particle."""
    weight: float = 1
    """This source's share of the histories, relative to the others'."""

    def _raw(self) -> c.Particles:
        count = np.size(self.particles)
        for name in ("particles", "energies_mev", "weights"):
            require_shape(name, getattr(self, name), count)
        for name in ("positions_mm", "directions"):
            require_shape(name, getattr(self, name), count, 3)
        return filled(c.Particles, c.particles_init, count=count, **vars(self))
