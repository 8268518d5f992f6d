"""Reads a TrueBeam's trajectory log without bitdose, so that the two can be held against each other."""

import struct
from dataclasses import dataclass

import numpy as np

from validation.grids import Array

COLLIMATOR, GANTRY, Y1, Y2, X1, X2 = range(6)
COUCH, MONITOR_UNITS, LEAVES = 9, 40, 50
HEADER_BYTES = 1024


@dataclass(frozen=True)
class TrajectoryLog:
    """Each axis has a row for each sample, and a column for each of its values, in the log's own units."""

    expected: dict[int, Array]
    actual: dict[int, Array]
    beams_mu: list[float]
    has_hd120: bool


def read_trajectory_log(log: bytes) -> TrajectoryLog:
    (axis_count,) = struct.unpack_from("<i", log, 40)
    axes, widths = np.frombuffer(log, "<i4", 2 * axis_count, 44).reshape(2, -1)
    _, beam_count, _, samples, leaf_model = struct.unpack_from("<5i", log, 44 + 8 * axis_count)
    beam_bytes = 80 if log[16:17] < b"3" else 560  # by the format's version
    values = np.frombuffer(log, "<f4", 2 * samples * widths.sum(), HEADER_BYTES + beam_count * beam_bytes)
    expected, actual = (
        dict(zip(axes.tolist(), np.split(one, np.cumsum(widths)[:-1], axis=1), strict=True))
        for one in np.moveaxis(values.reshape(samples, -1, 2).astype(float), 2, 0)
    )
    beams_mu = [struct.unpack_from("<f", log, HEADER_BYTES + 4 + index * beam_bytes)[0] for index in range(beam_count)]
    return TrajectoryLog(expected, actual, beams_mu, has_hd120=leaf_model == 3)
