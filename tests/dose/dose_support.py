"""Made-up dose files whose values tell where they lie, and dose.h through ctypes."""

import ctypes as c
import shutil
import subprocess
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
from dicom_objects import new_object, reference_to

UNKNOWN, GRAY, GRAY_PER_HISTORY, RELATIVE = range(4)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def ramp(points_mm):
    return 50 + np.asarray(points_mm) @ [0.1, 0.23, -0.37]


def points_of(first_mm, directions, offsets_mm):
    """By the third index, the second and the first, each of which goes `offsets_mm` along its direction."""
    k, j, i = np.meshgrid(*offsets_mm[::-1], indexing="ij")
    return np.array(first_mm) + np.stack([i, j, k], axis=-1) @ np.array(directions)


def dicom_points(dose):
    """PS3.3, C.7.6.2.1.1 and C.8.8.3.2."""
    row, column = np.reshape(np.array(dose.ImageOrientationPatient, float), (2, 3))
    frames_mm = np.atleast_1d(np.array(dose.get("GridFrameOffsetVector", 0), float))
    offsets_mm = [np.arange(dose.Columns) * dose.PixelSpacing[1], np.arange(dose.Rows) * dose.PixelSpacing[0]]
    directions = [row, column, np.cross(row, column)]
    return points_of(np.array(dose.ImagePositionPatient, float), directions, [*offsets_mm, frames_mm - frames_mm[0]])


def ramp_rt_dose(orientation=(1, 0, 0, 0, 1, 0), offsets_mm=(0, 3, 6, 9), kind="<u4", level=0):
    bits = 8 * np.dtype(kind).itemsize
    dose = new_object(
        "RTDOSE",
        ImageOrientationPatient=list(orientation),
        ImagePositionPatient=[-7.5, 11.25, 20],
        PixelSpacing=[2.5, 1.5],
        Rows=5,
        Columns=6,
        NumberOfFrames=len(offsets_mm),
        GridFrameOffsetVector=list(offsets_mm),
        SamplesPerPixel=1,
        PhotometricInterpretation="MONOCHROME2",
        BitsAllocated=bits,
        BitsStored=bits,
        HighBit=bits - 1,
        PixelRepresentation=int("i" in kind),
        DoseUnits="GY",
        DoseType="ERROR" if "i" in kind else "PHYSICAL",
        DoseSummationType="PLAN",
        DoseGridScaling=0.001 if bits == 16 else 2e-8,
        ReferencedRTPlanSequence=[reference_to("RTPLAN")],
    )
    dose.PixelData = np.rint((ramp(dicom_points(dose)) + level) / dose.DoseGridScaling).astype(kind).tobytes()
    return dose


def metaimage_bytes(data, **keys):
    keys = {"ObjectType": "Image", "NDims": 3, "ElementType": "MET_FLOAT"} | keys
    keys["ElementDataFile"] = keys.pop("ElementDataFile", "LOCAL")
    lines = [f"{key} = {' '.join(map(str, np.ravel(value)))}\n" for key, value in keys.items()]
    return "".join(lines).encode() + data


def through_plastimatch(path):
    """The points and values of a dose, as plastimatch understands it."""
    out = path.with_name("plastimatch.mha")
    subprocess.run(
        [
            "plastimatch",
            "convert",
            "--input",
            path.parent if path.suffix == ".dcm" else path,
            "--output-dose-img" if path.suffix == ".dcm" else "--output-img",
            out,
        ],
        check=True,
        capture_output=True,
    )
    header, data = out.read_bytes().split(b"ElementDataFile = LOCAL\n", 1)
    keys = {key: value.split() for key, value in (line.split(" = ") for line in header.decode().splitlines())}
    first, spacing, counts, matrix = (
        np.array(keys[key], float) for key in ("Offset", "ElementSpacing", "DimSize", "TransformMatrix")
    )
    points = points_of(
        first, matrix.reshape(3, 3), [np.arange(n) * step for n, step in zip(counts, spacing, strict=True)]
    )
    return points, np.frombuffer(data, "<f4").reshape(points.shape[:3])


class RefusedError(Exception):
    pass


class Error(c.Structure):
    _fields_ = [("status", c.c_int32), ("message", c.c_char * 1020)]


class Grid(c.Structure):
    _fields_ = [
        ("size", c.c_uint64),
        ("voxels", c.c_uint64 * 3),
        ("corner_mm", c.c_double * 3),
        ("voxel_mm", c.c_double * 3),
        ("edges_mm", c.POINTER(c.c_double) * 3),
        ("values", c.POINTER(c.c_float)),
        ("sigmas", c.POINTER(c.c_float)),
        ("frame_of_reference", c.c_char_p),
        ("unit", c.c_int32),
        ("reserved", c.c_int32),
    ]


@dataclass
class Dose:
    edges_mm: list[Any]
    values: Any
    sigmas: Any  # or None
    unit: int

    def points(self):
        return points_of([0, 0, 0], np.eye(3), [(edges[1:] + edges[:-1]) / 2 for edges in self.edges_mm])


class Clinic:
    def __init__(self, build):
        self.library = c.CDLL(build / "lib/clinic/libbitdose_clinic.so.0")

    def call(self, name, *arguments):
        error = Error()
        status = getattr(self.library, "bitdose_dose_" + name)(*arguments, c.byref(error))
        assert status in (0, 2), error.message
        if status != 0:
            raise RefusedError(error.message.decode(errors="replace"))

    def open(self, path):
        handle = c.c_void_p()
        self.call("read", c.byref(handle), bytes(path))
        return handle

    def read(self, path):
        handle, grid = self.open(path), Grid(c.sizeof(Grid))
        self.call("describe", c.byref(grid), handle)
        edges_mm = [
            np.array(edges[: count + 1]) if edges else corner + step * np.arange(count + 1)
            for edges, count, corner, step in zip(
                grid.edges_mm, grid.voxels, grid.corner_mm, grid.voxel_mm, strict=True
            )
        ]
        arrays = [np.ctypeslib.as_array(a, grid.voxels[::-1]).copy() if a else None for a in (grid.values, grid.sigmas)]
        self.library.bitdose_dose_free(handle)
        return Dose(edges_mm, *arrays, grid.unit)

    def convert(self, source, target, template=None, bits=0):
        handle = self.open(source)
        target.parent.mkdir(exist_ok=True)
        self.call("save", bytes(target), handle, template and bytes(template), bits)
        self.library.bitdose_dose_free(handle)
        return target
