"""Reading DICOM files, with pydicom."""

import io
import lzma
from pathlib import Path

import pydicom
from pydicom.dataset import Dataset

from validation.grids import Array


def read_dicom(path: Path) -> Dataset:
    """It may be packed as .xz."""
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    dataset = pydicom.dcmread(io.BytesIO(data), force=True)
    dataset.filename = str(path)  # a stream cannot be copied
    return dataset


def dose_gy(dose: Dataset) -> Array:
    """By frame, row and column."""
    values: Array = dose.pixel_array * float(dose.DoseGridScaling)
    return values
