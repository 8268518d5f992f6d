"""Writes RT Plans for 6 MV and the Millennium's leaves, without a DICOM library."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from validation.grids import Array, centres

RT_PLAN_CLASS = "1.2.840.10008.5.1.4.1.1.481.5"
LEAF_BOUNDARIES_MM = np.array([*range(-200, -100, 10), *range(-100, 100, 5), *range(100, 201, 10)], float)
LEAF_PAIRS = len(LEAF_BOUNDARIES_MM) - 1


@dataclass(frozen=True)
class Beam:
    """Its control points are evenly spaced in monitor units and in the gantry's clockwise turn."""

    field_mm: tuple[float, float]
    isocentre_y_mm: float = 0
    leaves_mm: Sequence[Array] = ()  # for each control point, both banks
    arc_deg: tuple[float, float] = (0, 0)
    collimator_deg: float = 0


def _element(tag: int, value: str | float | Sequence[float] | Array | bytes) -> bytes:
    """In implicit VR, little endian."""
    if not isinstance(value, str | bytes):
        value = "\\".join(f"{number:.7g}" for number in np.atleast_1d(value))
    if isinstance(value, str):
        value = value.encode() + b" " * (len(value) % 2)
    return struct.pack("<HHI", tag >> 16, tag & 0xFFFF, len(value)) + value


def _sequence(tag: int, items: Sequence[Sequence[bytes]]) -> bytes:
    return _element(tag, b"".join(_element(0xFFFEE000, b"".join(elements)) for elements in items))


def _control_point(beam: Beam, index: int, count: int) -> list[bytes]:
    share = index / (count - 1)
    first_deg, last_deg = beam.arc_deg
    positions = {f"ASYM{axis}": np.array([-0.5, 0.5]) * side for axis, side in zip("XY", beam.field_mm, strict=True)}
    if beam.leaves_mm:
        positions["MLCX"] = beam.leaves_mm[index]
    devices = [[_element(0x300A00B8, name), _element(0x300A011C, mm)] for name, mm in positions.items()]
    return [
        _element(0x300A0112, index),
        _element(0x300A0114, 6),
        _sequence(0x300A011A, devices),
        _element(0x300A011E, (first_deg + share * (last_deg - first_deg)) % 360),
        _element(0x300A011F, "CW" if last_deg > first_deg and share < 1 else "NONE"),
        _element(0x300A0120, beam.collimator_deg),
        _element(0x300A0122, 0),
        _element(0x300A012C, [0, beam.isocentre_y_mm, 0]),
        _element(0x300A0134, share),
    ]


def _beam_item(beam: Beam, number: int) -> list[bytes]:
    count = max(len(beam.leaves_mm), 2)
    devices = [[_element(0x300A00B8, jaws), _element(0x300A00BC, 1)] for jaws in ("ASYMX", "ASYMY")]
    if beam.leaves_mm:
        leaves = [_element(0x300A00BC, LEAF_PAIRS), _element(0x300A00BE, LEAF_BOUNDARIES_MM)]
        devices.append([_element(0x300A00B8, "MLCX"), *leaves])
    return [
        _element(0x300A00B3, "MU"),
        _element(0x300A00B4, 1000),
        _sequence(0x300A00B6, devices),
        _element(0x300A00C0, number),
        _element(0x300A00C4, "DYNAMIC" if beam.leaves_mm else "STATIC"),
        _element(0x300A00C6, "PHOTON"),
        _element(0x300A00CE, "TREATMENT"),
        _element(0x300A010E, 1),
        _element(0x300A0110, count),
        _sequence(0x300A0111, [_control_point(beam, index, count) for index in range(count)]),
        _element(0x300C006A, 1),
    ]


def write_plan(path: Path, beams: Sequence[Beam]) -> None:
    """One fraction with 1 MU of each beam, for a patient who is head first and supine."""
    numbers = range(1, len(beams) + 1)
    metersets = [[_element(0x300A0086, 1), _element(0x300C0006, number)] for number in numbers]
    group = [_element(0x300A0071, 1), _element(0x300A0078, 1), _element(0x300A0080, len(beams))]
    elements = [
        _element(0x00080016, RT_PLAN_CLASS.encode() + b"\0"),
        _element(0x00080018, "2.25.1"),
        _element(0x00080060, "RTPLAN"),
        _element(0x300A0002, path.stem),
        _sequence(0x300A0070, [[*group, _sequence(0x300C0004, metersets)]]),
        _sequence(0x300A00B0, [_beam_item(beam, number) for beam, number in zip(beams, numbers, strict=True)]),
        _sequence(0x300A0180, [[_element(0x00185100, "HFS"), _element(0x300A0182, 1)]]),
    ]
    path.write_bytes(b"".join(elements))


def straight_gap_mm(centre_mm: float, gap_mm: float) -> Array:
    return np.repeat([centre_mm - gap_mm / 2, centre_mm + gap_mm / 2], LEAF_PAIRS)


def modulated_arc(collimator_deg: float, jaws_mm: tuple[float, float] = (116, 110)) -> Beam:
    """Gaps of 4 to 30 mm sweep to and fro across 100 mm, with neighbouring leaves out of step."""
    y_mm = centres(LEAF_BOUNDARIES_MM)
    leaves_mm = []
    for phase in np.linspace(0, 6 * np.pi, 90):
        middle_mm = 36 * np.sin(phase + y_mm / 40) + 5 * np.sin(2.3 * phase + y_mm / 4)
        gap_mm = 17 + 13 * np.sin(1.7 * phase + y_mm / 15)
        leaves_mm.append(np.concatenate([middle_mm - gap_mm / 2, middle_mm + gap_mm / 2]).round(2))
    return Beam(jaws_mm, 0, leaves_mm, (181, 539), collimator_deg)
