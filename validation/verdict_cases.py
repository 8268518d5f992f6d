"""The plans of the verdict's study, each written as an export."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pydicom
from dicom_objects import save
from make_case import make_case, rt_dose
from pydicom.dataset import Dataset
from rt_plans import MILLENNIUM, beam_of, control_point
from thorax import ORGANS, SIZE_MM, TARGET, Point

from validation.clinic import unpack
from validation.clinic_cases import VMAT_ISOCENTRE_MM, VMAT_PLAN, moved_onto
from validation.dicom_files import read_dicom
from validation.grids import Array, centres

JAW_MARGIN_MM = 3
LESION_MM = (-12.0, 24.0, 0.0)


def without_stated_doses(plan: Dataset) -> Dataset:
    """The study's planned dose is bitdose's own, and these would be another system's."""
    plan.pop("DoseReferenceSequence", None)
    plan.FractionGroupSequence[0].pop("ReferencedDoseReferenceSequence", None)
    for point in (point for beam in plan.BeamSequence for point in beam.ControlPointSequence):
        point.pop("ReferencedDoseReferenceSequence", None)
        point.pop("SourceToSurfaceDistance", None)
    return plan


def breast(folder: Path, files: Path) -> None:
    unpack(files / "case-breast-imrt", folder)
    without_stated_doses(pydicom.dcmread(folder / "RP.dcm")).save_as(folder / "RP.dcm")


def vmat(folder: Path, files: Path) -> None:
    """Four arcs of another patient's, on the breast's CT."""
    breast(folder, files)
    (folder / "RD.dcm").unlink()
    plan = read_dicom(files / VMAT_PLAN)
    moved_onto(without_stated_doses(plan), pydicom.dcmread(folder / "RP.dcm"), VMAT_ISOCENTRE_MM)
    plan.save_as(folder / "RP.dcm")


def shaped_field(half_x_mm: float, half_y_mm: float, angles_deg: Point, isocentre_mm: Point) -> Dataset:
    """The leaves outline an ellipse. The pairs beyond it close behind a jaw."""
    y_mm = centres(np.array(MILLENNIUM["MLCX"], float))
    half_mm: Array = half_x_mm * np.sqrt((1 - (y_mm / half_y_mm) ** 2).clip(0))
    leaves_mm = np.where(half_mm > 0, [-half_mm, half_mm], half_x_mm + 40).flatten()
    jaws_mm = {"ASYMX": np.array([-1, 1]) * (half_x_mm + 15), "ASYMY": np.array([-1, 1]) * (half_y_mm + JAW_MARGIN_MM)}
    points = [control_point(0, jaws_mm | {"MLCX": leaves_mm}), control_point(1, {})]
    return beam_of(f"Gantry {angles_deg[0]:g}", points, MILLENNIUM, angles_deg=angles_deg, isocentre_mm=isocentre_mm)


def save_grid(folder: Path, voxel_mm: int) -> None:
    """A planned dose that only sets the voxels."""
    save(rt_dose(np.ones([length // voxel_mm for length in SIZE_MM[::-1]]), voxel_mm), folder / "RD.dcm")


def conformal(folder: Path, _: Path, voxel_mm: int = 2) -> None:
    """Four shaped fields on a tumour in the lung."""
    beams = [shaped_field(31, 42, (gantry, 0, 0), TARGET.centre_mm) for gantry in (20, 310, 250, 190)]
    make_case(folder, None, beams=beams, pixel_mm=voxel_mm, slice_mm=max(4, voxel_mm))
    save_grid(folder, voxel_mm)


def small(folder: Path, _: Path) -> None:
    """Five fields of 14 by 20 mm, not in one plane, on a target 12 mm across."""
    organs = (*ORGANS[:-2], replace(TARGET, centre_mm=LESION_MM, radii_mm=(6, 6, 6)))
    angles_deg = [(0, 0, 0), (60, 30, 20), (140, 0, 0), (220, 330, 340), (300, 0, 20)]
    beams = [shaped_field(7, 10, one, LESION_MM) for one in angles_deg]
    make_case(folder, None, beams=beams, organs=organs, slice_mm=2)
    save_grid(folder, 2)


PLANS: dict[str, Callable[[Path, Path], None]] = {plan.__name__: plan for plan in (breast, vmat, conformal, small)}
