"""A thorax of ellipsoids with a tumour in the right lung: its CT and its structures, in DICOM patient coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from dicom_objects import decimals, item, new_object, reference_to, uid_of
from pydicom.dataset import Dataset

Point = tuple[float, float, float]

SIZE_MM = (320, 224, 160)  # of the CT, which is centred on the origin
TUMOUR_MM = (-56.0, 0.0, 0.0)
TARGET_RADIUS_MM = 26

# ImageOrientationPatient: where an image's rows and columns run.
ORIENTATIONS = {
    "HFS": (1, 0, 0, 0, 1, 0),
    "HFP": (-1, 0, 0, 0, -1, 0),
    "FFS": (-1, 0, 0, 0, 1, 0),
    "FFP": (1, 0, 0, 0, -1, 0),
    "HFDL": (0, -1, 0, 1, 0, 0),
    "HFDR": (0, 1, 0, -1, 0, 0),
    "FFDL": (0, 1, 0, 1, 0, 0),
    "FFDR": (0, -1, 0, -1, 0, 0),
}


@dataclass(frozen=True)
class Organ:
    name: str
    kind: str  # RTROIInterpretedType
    centre_mm: Point
    radii_mm: Point
    ct_number: int | None  # None: it does not show in the CT
    colour: tuple[int, int, int]

    def holds(self, points_mm: Any) -> Any:
        """For points whose last axis is x, y and z."""
        return (((points_mm - np.array(self.centre_mm)) / self.radii_mm) ** 2).sum(axis=-1) < 1

    def outline_mm(self, z_mm: float) -> Any:
        """The corners of its section, or none."""
        shrink_squared = 1 - ((z_mm - self.centre_mm[2]) / self.radii_mm[2]) ** 2
        if shrink_squared <= 0:
            return np.empty((0, 3))
        angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
        ellipse = np.stack([np.cos(angles), np.sin(angles)], axis=1) * self.radii_mm[:2] * np.sqrt(shrink_squared)
        return np.column_stack([ellipse + self.centre_mm[:2], np.full(len(angles), z_mm)])


BODY = Organ("Body", "EXTERNAL", (0, 0, 0), (150, 100, inf), 20, (60, 170, 75))
TARGET = Organ("PTV", "PTV", TUMOUR_MM, (TARGET_RADIUS_MM,) * 3, None, (230, 40, 40))
ORGANS = (  # later ones cover earlier ones
    BODY,
    Organ("Right lung", "ORGAN", (-74, 0, 0), (50, 66, 110), -740, (0, 130, 200)),
    Organ("Left lung", "ORGAN", (86, 6, 0), (42, 60, 110), -740, (70, 200, 220)),
    Organ("Heart", "ORGAN", (12, -32, -25), (36, 40, 45), 45, (220, 90, 200)),
    Organ("Spine", "ORGAN", (0, 58, 0), (20, 24, inf), 500, (200, 180, 130)),
    Organ("Spinal cord", "ORGAN", (0, 66, 0), (7, 7, inf), 30, (240, 200, 30)),
    Organ("GTV", "GTV", TUMOUR_MM, (20, 20, 20), 40, (245, 130, 50)),
    TARGET,
)


def centres_mm(length_mm: float, step_mm: float) -> Any:
    count = round(length_mm / step_mm)
    return (np.arange(count) - (count - 1) / 2) * step_mm


def plane_mm(position: str, pixel_mm: float, z_mm: float) -> Any:
    """The centre of each pixel of an image, by row and column, as a scanner lays it out for that patient position."""
    along_row, along_column = np.reshape(ORIENTATIONS[position], (2, 3))
    columns, rows = (centres_mm(np.abs(axis) @ SIZE_MM, pixel_mm) for axis in (along_row, along_column))
    return columns[None, :, None] * along_row + rows[:, None, None] * along_column + (0, 0, z_mm)


def image_attributes(position: str, pixel_mm: float, plane: Any) -> dict[str, Any]:
    return {
        "ImagePositionPatient": decimals(plane[0, 0]),
        "ImageOrientationPatient": list(ORIENTATIONS[position]),
        "PixelSpacing": [pixel_mm, pixel_mm],
        "Rows": plane.shape[0],
        "Columns": plane.shape[1],
        "SamplesPerPixel": 1,
        "PhotometricInterpretation": "MONOCHROME2",
    }


def ct_slices(
    position: str = "HFS", pixel_mm: float = 2, slice_mm: float = 4, organs: Sequence[Organ] = ORGANS
) -> list[Dataset]:
    slices = []
    for index, z_mm in enumerate(centres_mm(SIZE_MM[2], slice_mm)):
        plane = plane_mm(position, pixel_mm, z_mm)
        numbers = np.full(plane.shape[:2], -1000, "<i2")
        for organ in organs:
            if organ.ct_number is not None:
                numbers[organ.holds(plane)] = organ.ct_number
        image = new_object(
            "CT",
            str(index),
            ImageType=["ORIGINAL", "PRIMARY", "AXIAL"],
            InstanceNumber=index + 1,
            PatientPosition=position,
            SliceThickness=slice_mm,
            BodyPartExamined="CHEST",
            KVP=120,
            AcquisitionNumber=1,
            BitsAllocated=16,
            BitsStored=16,
            HighBit=15,
            PixelRepresentation=1,
            RescaleIntercept=0,
            RescaleSlope=1,
            PixelData=numbers.tobytes(),
            **image_attributes(position, pixel_mm, plane),
        )
        slices.append(image)
    return slices


def contours_of(organ: Organ, slices: Sequence[Dataset]) -> list[Dataset]:
    outlines = [organ.outline_mm(float(image.ImagePositionPatient[2])) for image in slices]
    return [
        item(
            ContourImageSequence=[reference_to("CT", str(index))],
            ContourGeometricType="CLOSED_PLANAR",
            NumberOfContourPoints=len(outline),
            ContourData=decimals(outline.flat),
        )
        for index, outline in enumerate(outlines)
        if len(outline)
    ]


def structure_set(slices: Sequence[Dataset], organs: Sequence[Organ] = ORGANS) -> Dataset:
    """ROI numbers count from 1, in the order of `organs`."""
    images = [reference_to("CT", str(index)) for index in range(len(slices))]
    study = item(
        ReferencedSOPClassUID="1.2.840.10008.3.1.2.3.1",
        ReferencedSOPInstanceUID=uid_of("study"),
        RTReferencedSeriesSequence=[item(SeriesInstanceUID=uid_of("series CT"), ContourImageSequence=images)],
    )
    numbered = list(enumerate(organs, 1))
    return new_object(
        "RTSTRUCT",
        OperatorsName="",
        StructureSetLabel="Thorax",
        StructureSetDate="",
        StructureSetTime="",
        ReferencedFrameOfReferenceSequence=[
            item(FrameOfReferenceUID=uid_of("frame"), RTReferencedStudySequence=[study])
        ],
        StructureSetROISequence=[
            item(
                ROINumber=number,
                ROIName=organ.name,
                ReferencedFrameOfReferenceUID=uid_of("frame"),
                ROIGenerationAlgorithm="AUTOMATIC",
            )
            for number, organ in numbered
        ],
        ROIContourSequence=[
            item(
                ReferencedROINumber=number,
                ROIDisplayColor=list(organ.colour),
                ContourSequence=contours_of(organ, slices),
            )
            for number, organ in numbered
        ],
        RTROIObservationsSequence=[
            item(
                ObservationNumber=number, ReferencedROINumber=number, RTROIInterpretedType=organ.kind, ROIInterpreter=""
            )
            for number, organ in numbered
        ],
    )
