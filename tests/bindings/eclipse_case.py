"""A DICOM export as a script would find it in Eclipse: C# that fills the example's stand-ins. It uses pydicom alone."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pydicom

ORIENTATIONS = {"HFS": "HeadFirstSupine", "FFS": "FeetFirstSupine", "HFP": "HeadFirstProne", "FFP": "FeetFirstProne"}
DIRECTIONS = {"NONE": "None", "CW": "Clockwise", "CC": "CounterClockwise"}


def new(kind: str, **members: Any) -> str:
    return f"new {kind} {{ {', '.join(f'{name} = {value}' for name, value in members.items())} }}"


def array(kind: str, items: Any) -> str:
    return f"new {kind} {{ {', '.join(items)} }}"


def text(value: Any) -> str:
    return json.dumps(str(value))


def vector(xyz: Any) -> str:
    return new("VVector", **dict(zip("xyz", map(float, xyz), strict=True)))


def centigray(gray: float) -> str:
    return new("DoseValue", Dose=100 * gray, Unit="DoseValue.DoseUnit.cGy")


def normal_of(image: Any) -> Any:
    return np.cross(*np.reshape(np.array(image.ImageOrientationPatient, float), (2, 3)))


def voxels(first: Any, stored: Any, plane_mm: float, path: Path) -> dict[str, Any]:
    """The members that an image and a dose share. `stored` is by plane, row and column."""
    stored.astype("<i4").tofile(path)
    directions = [first.ImageOrientationPatient[:3], first.ImageOrientationPatient[3:], normal_of(first)]
    sides_mm = [*map(float, first.PixelSpacing[::-1]), plane_mm]
    members = {"Origin": vector(first.ImagePositionPatient), "Stored": f"Stored({text(path)})"}
    for axis, size, side_mm, direction in zip("XYZ", stored.shape[::-1], sides_mm, directions, strict=True):
        members |= {f"{axis}Size": size, f"{axis}Res": side_mm, f"{axis}Direction": vector(direction)}
    return members


def image(slices: list[Any], path: Path) -> str:
    stored = 2 * (np.array([one.pixel_array for one in slices], int) + 1024)
    return new(
        "Image",
        **voxels(slices[0], stored, float(slices[0].SliceThickness), path),
        Slope=0.5,
        Intercept=-1024,
        DisplayUnit=text("HU"),
        FOR=text(slices[0].FrameOfReferenceUID),
        ImagingOrientation=f"PatientOrientation.{ORIENTATIONS[slices[0].PatientPosition]}",
    )


def structure(roi: Any, drawn: Any, observed: Any, slices: list[Any]) -> str:
    contours = [np.reshape(one.ContourData, (-1, 3)) for one in drawn.ContourSequence]
    planes = [[one for one in contours if one[0, 2] == plane.ImagePositionPatient[2]] for plane in slices]
    by_plane = [array("VVector[][]", (array("[]", map(vector, one)) for one in plane)) for plane in planes]
    return new(
        "Structure",
        Id=text(roi.ROIName),
        DicomType=text(observed.RTROIInterpretedType),
        HasSegment="true",
        ContoursByPlane=array("[]", by_plane),
    )


def control_points(beam: Any) -> list[str]:
    held: dict[str, Any] = {}
    points = []
    for point in beam.ControlPointSequence:
        held |= {element.keyword: element.value for element in point}
        for device in point.get("BeamLimitingDevicePositionSequence", []):
            held[device.RTBeamLimitingDeviceType] = device.LeafJawPositions
        banks = np.reshape(held["MLCX"], (2, -1)) if "MLCX" in held else []
        jaws = dict(zip(("X1", "X2", "Y1", "Y2"), [*held["ASYMX"], *held["ASYMY"]], strict=True))
        points.append(
            new(
                "ControlPoint",
                MetersetWeight=held["CumulativeMetersetWeight"],
                GantryAngle=held["GantryAngle"],
                CollimatorAngle=held["BeamLimitingDeviceAngle"],
                PatientSupportAngle=held["PatientSupportAngle"],
                JawPositions=new("VRect<double>", **jaws),
                LeafPositions=array("float[,]", ("{" + ", ".join(f"{mm}f" for mm in bank) + "}" for bank in banks)),
            )
        )
    return points


def field(beam: Any, meterset: Any) -> str:
    first = beam.ControlPointSequence[0]
    fluence = beam.PrimaryFluenceModeSequence[0].get("FluenceModeID")
    return new(
        "Beam",
        Id=text(beam.BeamName),
        EnergyModeDisplayName=text(f"{first.NominalBeamEnergy:g}X" + (f"-{fluence}" if fluence else "")),
        Meterset=new("MetersetValue", Value=meterset.BeamMeterset, Unit="DosimeterUnit.MU"),
        TreatmentUnit=new("ExternalBeamTreatmentUnit", Id=text(beam.TreatmentMachineName), SourceAxisDistance=1000),
        IsocenterPosition=vector(first.IsocenterPosition),
        GantryDirection=f"GantryDirection.{DIRECTIONS[first.GantryRotationDirection]}",
        MLC=new("MLC", Model=text("Millennium 120")) if len(beam.BeamLimitingDeviceSequence) > 2 else "null",
        ControlPoints=array("[]", control_points(beam)),
    )


def write_source(export: Path, folder: Path) -> Path:
    """Writes the part of EclipseTest that has the method ExportedPlan, and the voxels that it reads."""
    slices = [pydicom.dcmread(path) for path in (export / "CT").iterdir()]
    slices.sort(key=lambda one: normal_of(one) @ np.array(one.ImagePositionPatient, float))
    drawn, plan, dose = (pydicom.dcmread(export / f"{name}.dcm") for name in ("RS", "RP", "RD"))
    group = plan.FractionGroupSequence[0]
    rois = zip(drawn.StructureSetROISequence, drawn.ROIContourSequence, drawn.RTROIObservationsSequence, strict=True)
    setup = new(
        "PlanSetup",
        Id=text(plan.RTPlanLabel),
        UID=text(plan.SOPInstanceUID),
        NumberOfFractions=group.NumberOfFractionsPlanned,
        TotalDose=centigray(plan.DoseReferenceSequence[0].TargetPrescriptionDose),
        TreatmentOrientation=f"PatientOrientation.{ORIENTATIONS[plan.PatientSetupSequence[0].PatientPosition]}",
        StructureSet=new(
            "StructureSet",
            Image=image(slices, folder / "ct.raw"),
            Structures=array("[]", (structure(*roi, slices) for roi in rois)),
        ),
        Beams=array("[]", map(field, plan.BeamSequence, group.ReferencedBeamSequence)),
        IsDoseValid="true",
        Dose=new(
            "Dose",
            **voxels(dose, dose.pixel_array, float(dose.GridFrameOffsetVector[1]), folder / "dose.raw"),
            Step=centigray(float(dose.DoseGridScaling)),
        ),
    )
    (folder / "ExportedPlan.cs").write_text(
        "using VMS.TPS.Common.Model.API;\nusing VMS.TPS.Common.Model.Types;\n"
        f"internal static partial class EclipseTest {{ static PlanSetup ExportedPlan() {{ return {setup}; }} }}\n"
    )
    return folder / "ExportedPlan.cs"
