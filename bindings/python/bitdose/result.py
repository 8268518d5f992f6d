"""What a run computed."""

import copy
import ctypes as ct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _engine_c as c
from ._calls import Handle, call, create
from ._structs import fetched, read
from .channels import ChannelDoses
from .job import BaseJob, DoseTo
from .phantom import Geometry


@dataclass(frozen=True)
class Summary:
    """A run's figures."""

    voxels: tuple[int, int, int]
    voxel_count: int
    histories: int
    seed: int
    elapsed_s: float
    uncertainty_percent: float
    """The rms relative uncertainty in the high-dose region, as RunOptions.uncertainty_percent defines it."""
    emitted_mev: float
    """The energy of all histories: emitted = deposited + escaped + rouletted."""
    deposited_mev: float
    escaped_mev: float
    rouletted_mev: float
    """The energy that Russian roulette removed, less what it added: 0 on average."""
    physics_version: int
    dose_to: DoseTo
    complete: bool
    """False for a snapshot, and for one part of several."""
    device_count: int
    dose_hash: str
    """A hash of the dose's exact sums, which is the same on any devices."""
    job_hash: str
    """The hash() of the job that was run."""
    missed_target: bool
    """Whether the run reached its ceiling of histories before its target uncertainty."""
    channel_count: int
    """The columns of Result.matrix(); 0 for a job without channels."""
    row_count: int
    """The rows of Result.matrix()."""
    nonzero_count: int
    """The entries that Result.matrix() stores."""


@dataclass(frozen=True)
class Share:
    """One device's part in a run."""

    id: str
    name: str
    failure: str
    """Why the device failed; empty if it did not."""
    histories: int
    audited_histories: int
    busy_s: float


class Result(ChannelDoses):
    """The dose that a run computed, with its uncertainty and its figures.

    A result never changes, so threads may share it. A complete one can be pickled, with its job.
    """

    _job: BaseJob

    @staticmethod
    def _of(job: BaseJob, function: Callable[..., int], *sources: Any) -> "Result":
        """No one else holds `job`."""
        result = Result._holding(create(function, c.result_free, *sources))
        result._job = job
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.summary.complete:
            raise TypeError("a snapshot or a part cannot be pickled; take its dose_gy(), or its save_part()")
        return _merged, (self._job, self.save_part())

    def _described(self) -> str:
        summary = self.summary
        return (
            f"{summary.histories} histories on {' x '.join(map(str, summary.voxels))} voxels, in {self.dose_unit}, "
            f"to {summary.uncertainty_percent:.3g}%{'' if summary.complete else ', not complete'}"
        )

    def close(self) -> None:
        """Frees the result, and its copy of the job."""
        vars(self).pop("_job", None)
        super().close()

    @property
    def job(self) -> BaseJob:
        """A copy of the Job or the JobFile, as it was run."""
        _ = self._pointer
        return copy.copy(self._job)

    @property
    def geometry(self) -> Geometry:
        """Where the dose's voxels lie."""
        pointer = self._pointer
        return Geometry(**Geometry._fields_of(fetched(c.Grid, c.grid_init, c.result_grid, pointer)))

    @property
    def dose_unit(self) -> str:
        """The dose's unit: "Gy" for a linac, and "Gy per history" for any other source."""
        return str(c.result_dose_unit(self._pointer).decode())

    @property
    def summary(self) -> Summary:
        """The run's histories, uncertainty, hashes and balance of energy."""
        return read(Summary, fetched(c.Summary, c.summary_init, c.result_summary, self._pointer))

    @property
    def shares(self) -> list[Share]:
        """What each device computed."""
        pointer, count = self._pointer, self.summary.device_count
        return [read(Share, fetched(c.Share, c.share_init, c.result_share, pointer, index)) for index in range(count)]

    def dose_gy(self) -> NDArray[np.float32]:
        """A new array of gray per history, or of gray for a linac's deliveries, indexed [z, y, x]."""
        return self._voxels(c.result_dose)

    def sigma_gy(self) -> NDArray[np.float32]:
        """A new array of the dose's standard uncertainty, with the shape and the unit of dose_gy()."""
        return self._voxels(c.result_sigma)

    def __add__(self, other: "Result") -> "Result":
        """Adds two linac doses that have the same voxels and different seeds.

        The sum has the first result's job, and cannot be pickled.
        """
        if not isinstance(other, Result):
            return NotImplemented
        return Result._of(self._job, c.result_add, self._pointer, other._pointer)

    def save_part(self) -> bytes:
        """The run's exact sums as bytes, for Merge.add."""
        count = ct.c_uint64()
        call(c.result_save_part, None, 0, count, self._pointer)
        part = (ct.c_uint8 * count.value)()
        call(c.result_save_part, part, len(part), count, self._pointer)
        return bytes(part)

    def _voxels(self, function: Callable[..., int]) -> NDArray[np.float32]:
        values = np.empty(self.summary.voxels[::-1], np.float32)
        call(function, values.ctypes.data_as(ct.POINTER(ct.c_float)), values.size, self._pointer)
        return values


class Merge(Handle):
    """Joins the parts of one job, in any order. Used by one thread at a time."""

    def __init__(self, job: BaseJob) -> None:
        self._held = create(c.merge_create, c.merge_free, job._job)
        self._job = copy.copy(job)

    def add(self, part: bytes) -> None:
        """Adds one part, as Result.save_part gave it."""
        stored = np.frombuffer(part, np.uint8)
        call(c.merge_add, self._pointer, stored.ctypes.data_as(ct.POINTER(ct.c_uint8)), stored.size)

    def finish(self) -> Result:
        """The result that a single run gives, to the bit. Raises BadInputError while a part is missing."""
        return Result._of(self._job, c.merge_finish, self._pointer)


def _merged(job: BaseJob, whole: bytes) -> Result:
    merge = Merge(job)
    merge.add(whole)
    return merge.finish()
