"""Why the two 6 MV beams of the breast plan get different weights: fits each beam by the tissue that it has crossed.

python3 -m validation.breast_beams EXPORT CHECK     CHECK is the folder of `bitdose qa EXPORT --beam-doses`
"""

import sys
from pathlib import Path

import numpy as np
import pydicom
from numpy.typing import NDArray
from scipy import ndimage

from validation.dicom_files import dose_gy
from validation.grids import Array

Mask = NDArray[np.bool_]

GANTRY_DEG = {2: 0, 3: 56}  # of the 6 MV beams; 1 and 4 are opposed, and count as one
LUNG_BELOW_HU = -400
SKIN_MM = 10


def ct_numbers_at(export: Path, z_mm: Array, y_mm: Array, x_mm: Array) -> Array:
    """The dose's planes are slices of the CT."""
    numbers = np.zeros((len(z_mm), len(y_mm), len(x_mm)))
    for image in map(pydicom.dcmread, export.rglob("CT*.dcm")):
        x0, y0, z0 = map(float, image.ImagePositionPatient)
        places = np.array(np.meshgrid(y_mm - y0, x_mm - x0, indexing="ij")) / float(image.PixelSpacing[0])
        pixels = image.pixel_array * float(image.RescaleSlope) + float(image.RescaleIntercept)
        numbers[np.abs(z_mm - z0) < 0.5] = ndimage.map_coordinates(ndimage.uniform_filter(pixels, 2), places, order=1)
    return numbers


def lies_behind(lung: Mask, gantry_deg: float) -> Mask:
    """More than one of its voxels, along parallel rays."""
    way = np.array([0, np.cos(np.radians(gantry_deg)), -np.sin(np.radians(gantry_deg))])
    crossed = sum(ndimage.shift(lung.astype(np.uint8), np.rint(way * step), order=0) for step in range(1, 90))
    return np.asarray(crossed > 1)


def print_fit(columns: dict[str, Array], planned_gy: Array, cells: Mask) -> None:
    """With a blur. The uncertainties come from leaving out, in turn, each of six parts of the planes."""
    smooth = [ndimage.gaussian_filter(dose, 0.8) for dose in (*columns.values(), planned_gy)]
    matrix = np.array([dose[cells] for dose in (*smooth[:-1], ndimage.laplace(smooth[-1]))]).T
    target_gy = smooth[-1][cells]
    parts = 6 * np.arange(len(target_gy)) // len(target_gy)
    whole, *rest = (np.linalg.lstsq(matrix[parts != i], target_gy[parts != i], rcond=None)[0] for i in range(-1, 6))
    for name, weight, sigma in zip(columns, whole, np.sqrt(5 * np.var(rest, axis=0)), strict=False):
        print(f"{name:<26}{weight:7.3f} ± {sigma:.3f}")
    print()


def main(export: Path, check: Path) -> None:
    planned = pydicom.dcmread(export / "RD.dcm")
    planned_gy = dose_gy(planned)
    beams_gy = {number: dose_gy(pydicom.dcmread(check / f"dose-beam-{number}.dcm")) for number in (1, 2, 3, 4)}
    total_gy = np.sum(list(beams_gy.values()), axis=0)
    voxel_mm = np.array([planned.GridFrameOffsetVector[1], *planned.PixelSpacing], float)
    axes = zip(planned.ImagePositionPatient[::-1], voxel_mm, planned_gy.shape, strict=True)
    numbers = ct_numbers_at(export, *(float(first) + side * np.arange(count) for first, side, count in axes))
    body = np.array([ndimage.binary_fill_holes(plane) for plane in total_gy > 0])
    depth_mm = ndimage.distance_transform_edt(body, sampling=voxel_mm)
    lung = (numbers < LUNG_BELOW_HU) & (depth_mm > 6)
    cells = (planned_gy > planned_gy.max() / 10) & (depth_mm > 4)

    others = {"Beams 1 and 4": beams_gy[1] + beams_gy[4]}
    print_fit(others | {f"Beam {number}": beams_gy[number] for number in GANTRY_DEG}, planned_gy, cells)
    columns = others | {"All, at the skin": total_gy * np.exp(-depth_mm / SKIN_MM)}
    for number, gantry_deg in GANTRY_DEG.items():
        behind = lies_behind(lung, gantry_deg) & ~lung
        for name, part in (("before the lung", ~lung & ~behind), ("in it", lung), ("behind it", behind)):
            columns[f"Beam {number}, {name}"] = beams_gy[number] * part
    print_fit(columns, planned_gy, cells)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
