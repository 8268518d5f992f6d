"""A job: the phantom, the sources and the physics settings."""

import ctypes as ct
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self

from . import _engine_c as c
from ._calls import Handle, Pointer, call, create, recorded
from ._structs import fetched, filled, numbers, read, require_shape, shape_of
from ._values import Value
from .channels import Channels
from .errors import refusal
from .linac import Beamlets, Delivery, Head
from .phantom import Grid, Material
from .source import Beam, Emission, Particles, Volume
from .stream import Stream


class DoseTo(IntEnum):
    """Whether the dose is that to each voxel's own material, or to water."""

    MEDIUM = c.DOSE_TO_MEDIUM
    WATER = c.DOSE_TO_WATER


@dataclass(frozen=True, kw_only=True)
class Physics(Value):
    """A job's physics settings, for Job.set_physics."""

    magnetic_field_t: Sequence[float] = (0, 0, 0)
    """Along x, y and z; uniform inside the grid, and up to 3 T."""
    electron_cutoff_mev: float = 0
    """From 0.01 to 0.5. 0: chosen from the voxel size and the energy."""
    photon_cutoff_mev: float = 0
    """From 0.001 to 0.1. 0: chosen from the energy."""
    step_scale: float = 1
    """From 0.01 to 2 times the job's default electron step."""
    dose_to: DoseTo | str = DoseTo.MEDIUM
    variance_reduction: bool = True

    def check(self) -> None:
        """Raises BadInputError if no job would take these settings."""
        call(c.physics_check, self._raw())

    def _raw(self) -> c.Physics:
        return filled(c.Physics, c.physics_init, **vars(self))


def _triple(name: str, values: Sequence[int]) -> ct.Array[ct.c_uint64]:
    require_shape(name, values, 3)
    return (ct.c_uint64 * 3)(*numbers(name, values, ct.c_uint64).tolist())


class BaseJob(Handle):
    """What an engine runs: a Job, or a clinic.JobFile."""

    @property
    def _job(self) -> Pointer:
        return self._pointer

    def _own_options(self) -> dict[str, Any]:
        raise refusal("options", "a Job needs them, such as RunOptions(uncertainty_percent=1)")

    def _require_shapes(self) -> None:
        """Before a run: the library sees only the size of an array."""

    def hash(self) -> str:
        """A hash of all that decides the dose, except the seed and the number of histories."""
        digits = ct.create_string_buffer(33)
        call(c.job_hash, digits, len(digits), self._job)
        return digits.value.decode()

    def resolved_physics(self) -> Physics:
        """The physics settings that a run would use, with the cutoffs filled in."""
        return read(Physics, fetched(c.Physics, c.physics_init, c.job_resolved_physics, self._job))


class Job(BaseJob):
    """A phantom, sources and physics settings, built from arrays. Add materials, set the grid, then add sources.

    One thread at a time may change a job. It copies what it is given, and a change does not reach a run that has
    started.
    """

    _replacing = ("set_grid", "set_window", "set_physics", "set_channels")
    _grid_shape: tuple[int, ...] = ()
    _window_shape: tuple[int, ...] = ()
    _rows_shape: tuple[int, ...] = ()

    def __init__(self) -> None:
        self._held, self._maker = create(c.job_create, c.job_free), Job

    def __copy__(self) -> Self:
        return self._twin(create(c.job_copy, c.job_free, self._pointer))

    def _record(self, method: str, /, *arguments: Any, **keywords: Any) -> None:
        super()._record(method, *arguments, **keywords)
        if method == "add_material":  # a grid that replaces an earlier one may need it
            self._steps = sorted(self._steps, key=lambda step: step[0] != method)

    def _require_shapes(self) -> None:
        scored = self._window_shape or self._grid_shape
        if scored and len(self._rows_shape) > 1 and self._rows_shape != scored:
            raise refusal("rows", f"expected the shape {scored}, not {self._rows_shape}")

    def _described(self) -> str:
        given = Counter(step[0].split("_", 1)[1] for step in self._steps)
        return ", ".join(name if count == 1 else f"{count} x {name}" for name, count in given.items()) or "empty"

    @recorded
    def add_material(self, material: Material | str) -> int:
        """Adds a Material, or a built-in one by name. Returns its number for Grid.materials: 0 for the first."""
        described = Material.named(material) if isinstance(material, str) else material
        number = ct.c_uint32()
        call(c.job_add_material, number, self._job, described._raw())
        return number.value

    @recorded
    def set_grid(self, grid: Grid) -> None:
        """Sets the phantom, and replaces any earlier one. Add the materials first."""
        call(c.job_set_grid, self._job, grid._raw())
        self._grid_shape = grid.shape

    @recorded
    def set_window(self, first: Sequence[int], count: Sequence[int]) -> None:
        """Scores only `count` voxels along (x, y, z), from the voxel `first`. Particles still cross the whole grid."""
        call(c.job_set_window, self._job, _triple("first", first), _triple("count", count))
        self._window_shape = tuple(int(voxels) for voxels in count)[::-1]

    @recorded
    def set_physics(self, physics: Physics) -> None:
        """Replaces all the physics settings."""
        call(c.job_set_physics, self._job, physics._raw())

    @recorded
    def add_beam(self, emission: Emission, beam: Beam) -> None:
        """Adds a beam as a source. A history is one particle through the beam's rectangle."""
        call(c.job_add_beam, self._job, emission._raw(), beam._raw())

    @recorded
    def add_volume(self, emission: Emission, volume: Volume) -> None:
        """Adds a box or a point as a source. A history is one particle from it."""
        call(c.job_add_volume, self._job, emission._raw(), filled(c.Volume, c.volume_init, **vars(volume)))

    @recorded
    def add_particles(self, particles: Particles) -> None:
        """Adds a phase space that is held in memory. All its particles are used equally often."""
        call(c.job_add_particles, self._job, particles._raw())

    @recorded
    def add_stream(self, stream: Stream) -> None:
        """Adds a phase space that is read when it is needed. This call reads all its particles once."""
        stream._add_to(self._job)

    @recorded
    def add_delivery(self, head: Head, delivery: Delivery) -> None:
        """Adds one beam of a linac. The dose is then in gray, and the job can hold no other kind of source."""
        call(c.job_add_delivery, self._job, head._pointer, delivery._raw())

    @recorded
    def add_beamlets(self, head: Head, beamlets: Beamlets) -> None:
        """Adds beamlets, which together are one beam of a linac. The dose is then in gray."""
        call(c.job_add_beamlets, self._job, head._pointer, beamlets._raw())

    @recorded
    def set_channels(self, channels: Channels) -> None:
        """Sets what is scored apart. The channels are checked against the sources and the grid when a run starts."""
        call(c.job_set_channels, self._job, channels._raw())
        self._rows_shape = shape_of("rows", channels.rows) if channels.by else ()
