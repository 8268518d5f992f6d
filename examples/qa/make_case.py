"""Makes a small DICOM case for `bitdose qa`: a thorax, its structures, a VMAT plan and a dose.

There is no planning system here. The dose that stands in for its dose is bitdose's own, from another seed, so the
report shows what agreement looks like and proves nothing about accuracy.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from dicom_objects import decimals, new_object, reference_to, save
from pydicom.dataset import Dataset
from rt_plans import ERRORS, plan_of, plant_error, two_arcs
from thorax import (
    BODY,
    ORGANS,
    ORIENTATIONS,
    SIZE_MM,
    TARGET,
    Organ,
    centres_mm,
    ct_slices,
    image_attributes,
    plane_mm,
    structure_set,
)


@dataclass(frozen=True)
class Planner:
    """bitdose, in the part of the planning system."""

    bitdose: Path
    machine: str = "varian-millennium"
    voxel_mm: float = 4  # it must divide the CT's size: 2, 4, 8 or 16
    flags: Sequence[str] = ("--uncertainty", "1.8", "--devices", "cpu")  # of `bitdose run`, for each beam

    def beam_dose_gy(self, folder: Path, number: int) -> Any:
        """For one fraction, by z, y and x."""
        counts = [round(length_mm / self.voxel_mm) for length_mm in SIZE_MM]
        machine = str(Path(self.machine).resolve()) if Path(self.machine).is_file() else self.machine
        job = {
            "phantom": {"ct": str(folder.resolve()), "voxel_mm": self.voxel_mm},
            "source": {"plan": str(folder.resolve() / "RP.dcm"), "machine": machine, "beams": [number], "fractions": 1},
            "seed": 1000 + number,
        }
        with tempfile.TemporaryDirectory() as scratch:
            job_path, dose_path = Path(scratch, "job.json"), Path(scratch, "dose.mha")
            job_path.write_text(json.dumps(job))
            command = [str(self.bitdose), "run", str(job_path), "--out", str(dose_path), *self.flags]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            if run.returncode != 0:
                raise RuntimeError(run.stderr)
            values = dose_path.read_bytes().partition(b"ElementDataFile = LOCAL\n")[2]
        return np.frombuffer(values, "<f4").reshape(counts[::-1])

    def plan_dose_gy(self, folder: Path, plan: Dataset) -> Any:
        """In the body, for all fractions. Scales the monitor units to the prescription, and states each BeamDose."""
        group = plan.FractionGroupSequence[0]
        doses = [self.beam_dose_gy(folder, int(beam.ReferencedBeamNumber)) for beam in group.ReferencedBeamSequence]
        voxels_mm = np.stack([plane_mm("HFS", self.voxel_mm, z) for z in centres_mm(SIZE_MM[2], self.voxel_mm)])
        total = np.sum(doses, axis=0) * int(group.NumberOfFractionsPlanned)
        scale = float(plan.DoseReferenceSequence[0].TargetPrescriptionDose / total[TARGET.holds(voxels_mm)].mean())
        near_centre = np.abs(voxels_mm - TARGET.centre_mm).max(axis=-1) <= self.voxel_mm
        for beam, dose in zip(group.ReferencedBeamSequence, doses, strict=True):
            beam.BeamMeterset = round(beam.BeamMeterset * scale, 4)
            beam.BeamDose = round(float(dose[near_centre].mean()) * scale, 4)
            beam.BeamDoseSpecificationPoint = decimals(voxels_mm[near_centre].mean(axis=0))
        return total * scale * BODY.holds(voxels_mm)


def rt_dose(dose_gy: Any, voxel_mm: float, position: str = "HFS") -> Dataset:
    """From a dose by z, y and x that covers the CT. Its frames are laid out as the CT's images are."""
    along_row, along_column = np.reshape(ORIENTATIONS[position], (2, 3))
    z_mm = centres_mm(SIZE_MM[2], voxel_mm) * np.cross(along_row, along_column)[2]
    frames_mm = np.stack([plane_mm(position, voxel_mm, z) for z in z_mm])
    indices = ((frames_mm + np.array(SIZE_MM) / 2) // voxel_mm).astype(int)
    gy_per_step = float(f"{dose_gy.max() / 1e9:.3g}")
    steps = np.rint(dose_gy[indices[..., 2], indices[..., 1], indices[..., 0]] / gy_per_step)
    return new_object(
        "RTDOSE",
        OperatorsName="",
        InstanceNumber=1,
        SeriesDescription="bitdose's own dose, from another seed",
        SliceThickness=voxel_mm,
        NumberOfFrames=len(z_mm),
        FrameIncrementPointer=0x3004000C,
        GridFrameOffsetVector=decimals(np.arange(len(z_mm)) * voxel_mm),
        BitsAllocated=32,
        BitsStored=32,
        HighBit=31,
        PixelRepresentation=0,
        DoseUnits="GY",
        DoseType="PHYSICAL",
        DoseSummationType="PLAN",
        DoseGridScaling=gy_per_step,
        ReferencedRTPlanSequence=[reference_to("RTPLAN")],
        PixelData=steps.astype("<u4").tobytes(),
        **image_attributes(position, voxel_mm, frames_mm[0]),
    )


def make_case(
    folder: Path,
    planner: Planner | None,
    position: str = "HFS",
    beams: Sequence[Dataset] | None = None,
    error: str | None = None,
    organs: Sequence[Organ] = ORGANS,
    pixel_mm: float = 2,
    slice_mm: float = 4,
) -> None:
    """Writes CT/, RS.dcm, RP.dcm and, with a planner, RD.dcm. An error is planted after the dose has been computed."""
    slices = ct_slices(position, pixel_mm, slice_mm, organs)
    for number, image in enumerate(slices, 1):
        save(image, folder / "CT" / f"{number:03}.dcm")
    save(structure_set(slices, organs), folder / "RS.dcm")
    plan = plan_of(beams or two_arcs(), position)
    if planner:
        save(plan, folder / "RP.dcm")
        save(rt_dose(planner.plan_dose_gy(folder, plan), planner.voxel_mm, position), folder / "RD.dcm")
    if error:
        plant_error(plan, error)
    save(plan, folder / "RP.dcm")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the case is written")
    parser.add_argument("--bitdose", type=Path, default=Path("bitdose"), help="the program")
    parser.add_argument("--position", choices=ORIENTATIONS, default="HFS", help="of the patient")
    parser.add_argument("--error", choices=ERRORS, help="to plant in the plan, for the report to find")
    parser.add_argument("--no-dose", action="store_true", help="leave out the RTDOSE, which takes most of the time")
    arguments = parser.parse_args()
    planner = None if arguments.no_dose else Planner(arguments.bitdose)
    make_case(arguments.folder, planner, arguments.position, error=arguments.error)


if __name__ == "__main__":
    main()
