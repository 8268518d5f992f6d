"""Lays out the input of validation.clinic in a folder. This step alone needs pydicom."""

import copy
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from pydicom.dataset import Dataset
from rt_plans import ERRORS, plant_error

from validation.dicom_files import read_dicom

VMAT_PLAN = "plans/eclipse-millennium-vmat.dcm.xz"  # four arcs of another patient
VMAT_ISOCENTRE_MM = [105.0, -300.0, -10.0]  # for that plan on the breast case's CT


def set_energy(beams: list[Dataset], energy_mv: Callable[[float], float]) -> None:
    for point in (point for beam in beams for point in beam.ControlPointSequence):
        if "NominalBeamEnergy" in point:
            point.NominalBeamEnergy = energy_mv(point.NominalBeamEnergy)


def write_planted_errors(plan: Dataset, folder: Path) -> None:
    """The plans keep their UID, so that the right plan's dose refers to each."""
    folder.mkdir()
    for error in ERRORS:
        wrong = copy.deepcopy(plan)
        plant_error(wrong, error)
        wrong.save_as(folder / f"{error}.dcm")
    energies = {float(beam.ControlPointSequence[0].NominalBeamEnergy) for beam in plan.BeamSequence}
    for energy in energies if len(energies) > 1 else ():
        wrong = copy.deepcopy(plan)
        set_energy(wrong.BeamSequence, {other: energy for other in energies}.__getitem__)
        wrong.save_as(folder / f"energy-all-{energy:g}.dcm")


def target_centre_mm(structures: Dataset) -> list[float]:
    """Of the PTV with the most contours, or else of such a CTV."""
    kinds = {item.ReferencedROINumber: item.RTROIInterpretedType for item in structures.RTROIObservationsSequence}
    drawn = [roi for roi in structures.ROIContourSequence if roi.get("ContourSequence")]
    targets = [roi for roi in drawn if kinds[roi.ReferencedROINumber] in ("PTV", "CTV")]
    target = max(targets, key=lambda roi: (kinds[roi.ReferencedROINumber] == "PTV", len(roi.ContourSequence)))
    points_mm = np.concatenate([np.reshape(contour.ContourData, (-1, 3)) for contour in target.ContourSequence])
    return [round(float(value), 2) for value in points_mm.mean(axis=0)]


def moved_onto(plan: Dataset, case_plan: Dataset, isocentre_mm: list[float]) -> Dataset:
    for keyword in ("PatientName", "PatientID", "StudyInstanceUID", "FrameOfReferenceUID"):
        setattr(plan, keyword, case_plan.get(keyword))
    plan.ReferencedStructureSetSequence = case_plan.ReferencedStructureSetSequence
    for point in (point for beam in plan.BeamSequence for point in beam.ControlPointSequence):
        if "IsocenterPosition" in point:
            point.IsocenterPosition = isocentre_mm
    return plan


def prepare(out: Path, case: Path, files: Path) -> None:
    """`case` holds RP.dcm, RS.dcm, RD.dcm and the CT, each of which may be packed as .xz or .tar.xz."""
    out.mkdir(parents=True)
    for name, source in {"case": case, "cube": files / "case-water-cube", "plans": files / "plans"}.items():
        shutil.copytree(source, out / name, copy_function=shutil.copyfile)
    plan = read_dicom(next(case.glob("RP.dcm*")))
    write_planted_errors(plan, out / "errors")
    centre_mm = target_centre_mm(read_dicom(next(case.glob("RS.dcm*"))))
    moved_onto(read_dicom(files / VMAT_PLAN), plan, centre_mm).save_as(out / "vmat.dcm")
