"""A dose for each source, beam, control point or beamlet. bitdose/channels.h gives each field's meaning and limits."""

import ctypes as ct
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine_c as c
from ._calls import Unchanging, call
from ._structs import fetched, filled, numbers
from ._values import Value


class By(IntEnum):
    """What is scored apart: each source, beam, control point or beamlet gets a channel, with a dose of its own."""

    NOTHING = c.BY_NOTHING
    SOURCE = c.BY_SOURCE
    BEAM = c.BY_BEAM
    CONTROL_POINT = c.BY_CONTROL_POINT
    BEAMLET = c.BY_BEAMLET


@dataclass(frozen=True, kw_only=True, eq=False)
class Channels(Value):
    """Asks for a dose for each channel. Give it to Job.set_channels, and Result.matrix() has a column for each."""

    by: By | str = By.SOURCE
    """What gets a channel."""
    even_histories: bool = True
    """True: the channels get equal histories. False: each gets its share of a plain run, which is best for their
    sum."""
    shared_random_numbers: bool = False
    """The channels use the same random numbers, which makes the differences between them less noisy."""
    thinning_percent: float | None = None
    """Makes the matrix sparser: a dose under this percentage of its column's highest is raised to that level or set
    to 0, at random, so that its mean is kept. None: chosen by the number of channels."""
    rows: ArrayLike | None = None
    """Each voxel's row of the matrix, or -1 for none, indexed [z, y, x]. With None, each voxel is a row. With an
    array of bool too, each voxel is a row, and the rows of False stay empty."""
    row_count: int | None = None
    """The number of rows. None: one more than the highest of `rows`."""

    def _raw(self) -> c.Channels:
        fields = dict(vars(self))
        if self.rows is not None:
            rows = numbers("rows", self.rows, np.int32)
            count = int(rows.max(initial=0)) + 1
            if np.asarray(self.rows).dtype == bool:
                rows, count = np.where(rows.ravel(), np.arange(rows.size, dtype=np.int32), -1), rows.size
            fields |= {"rows": rows, "voxel_count": rows.size}
            if self.row_count is None:
                fields["row_count"] = count
        return filled(c.Channels, c.channels_init, **fields)


def _address(values: NDArray[Any] | None) -> Any:
    return None if values is None else values.ctypes.data_as(ct.POINTER(np.ctypeslib.as_ctypes_type(values.dtype)))


class ChannelDoses(Unchanging):
    """What a Result offers of its job's channels. Each call gives new arrays."""

    def matrix(self) -> Any:
        """The doses as a scipy.sparse.csc_array, with a column for each channel and a row for each voxel, x fastest.

        The run's dose is `matrix() @ channel_weights()`. The engine writes straight into the matrix's arrays.
        """
        return self._matrix(of_sigmas=False)

    def sigma_matrix(self) -> Any:
        """The standard uncertainty of each item of matrix(), as a matrix of the same shape."""
        return self._matrix(of_sigmas=True)

    def channel_dose_gy(self, channel: int) -> NDArray[np.float32]:
        """One column of matrix(), dense. It needs no SciPy."""
        dose_gy = np.empty(self._counts().row_count, np.float32)
        call(c.result_channel, _address(dose_gy), None, dose_gy.size, self._pointer, self._index(channel))
        return dose_gy

    def channel_sigma_gy(self, channel: int) -> NDArray[np.float32]:
        """One column of sigma_matrix(), dense. It needs no SciPy."""
        sigma_gy = np.empty(self._counts().row_count, np.float32)
        call(c.result_channel, None, _address(sigma_gy), sigma_gy.size, self._pointer, self._index(channel))
        return sigma_gy

    def channel_weights(self) -> NDArray[np.float64]:
        """Each channel's weight in the run's dose: a source's share of the weights, a beamlet's monitor units, or 1."""
        weights = np.empty(self._counts().channel_count, np.float64)
        call(c.result_channel_weights, _address(weights), None, weights.size, self._pointer)
        return weights

    def channel_histories(self) -> NDArray[np.uint64]:
        """The number of histories that each channel had."""
        histories = np.empty(self._counts().channel_count, np.uint64)
        call(c.result_channel_weights, None, _address(histories), histories.size, self._pointer)
        return histories

    @staticmethod
    def _index(channel: int) -> int:
        return int(numbers("channel", channel, np.uint64))

    def _counts(self) -> c.Summary:
        return fetched(c.Summary, c.summary_init, c.result_summary, self._pointer)

    def _matrix(self, *, of_sigmas: bool) -> Any:
        from scipy.sparse import csc_array  # which nothing else here needs

        counts = self._counts()
        starts = np.empty(counts.channel_count + 1, np.int64)
        rows, values = np.empty(counts.nonzero_count, np.int32), np.empty(counts.nonzero_count, np.float32)
        targets = (None, _address(values)) if of_sigmas else (_address(values), None)
        call(c.result_matrix, _address(starts), starts.size, _address(rows), *targets, rows.size, self._pointer)
        # SciPy gives both kinds of index one type, and would widen all the rows to that of the starts.
        narrowest = starts.astype(np.int32) if rows.size < 2**31 else starts
        return csc_array((values, rows, narrowest), shape=(counts.row_count, counts.channel_count))
