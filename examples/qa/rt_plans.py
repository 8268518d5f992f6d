"""Made-up beams and RT Plans, and errors to plant in them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from dicom_objects import decimals, item, new_object, reference_to
from pydicom.dataset import Dataset
from thorax import TARGET_RADIUS_MM, TUMOUR_MM, Point

# Leaf boundaries by RTBeamLimitingDeviceType.
MILLENNIUM = {"MLCX": [*range(-200, -100, 10), *range(-100, 100, 5), *range(100, 201, 10)]}
HALCYON = {"MLCX1": list(range(-140, 141, 10)), "MLCX2": list(range(-145, 146, 10))}

WINDOW_MM = 34
ERRORS = ("monitor-units", "leaf-bank", "missing-beam", "energy")


def control_point(weight: float, positions_mm: Mapping[str, Any], **attributes: Any) -> Dataset:
    point = item(CumulativeMetersetWeight=round(weight, 6), **attributes)
    if positions_mm:
        point.BeamLimitingDevicePositionSequence = [
            item(RTBeamLimitingDeviceType=device, LeafJawPositions=decimals(values))
            for device, values in positions_mm.items()
        ]
    return point


def beam_of(
    name: str,
    points: Sequence[Dataset],
    leaves: Mapping[str, Sequence[float]] | None = None,
    energy_mv: float = 6,
    filter_free: bool = False,
    angles_deg: Point = (0, 0, 0),
    isocentre_mm: Point = TUMOUR_MM,
) -> Dataset:
    """A photon beam with ASYMX and ASYMY jaws. `angles_deg` are the gantry's, the collimator's and the couch's."""
    first = points[0]
    first.NominalBeamEnergy = energy_mv
    first.IsocenterPosition = decimals(isocentre_mm)
    axes = ("Gantry", "BeamLimitingDevice", "PatientSupport", "TableTopEccentric")
    for axis, degrees in zip(axes, (*angles_deg, 0), strict=True):
        first.setdefault(axis + "Angle", degrees)
        first.setdefault(axis + "RotationDirection", "NONE")
    for index, point in enumerate(points):
        point.ControlPointIndex = index
    devices = [item(RTBeamLimitingDeviceType=jaws, NumberOfLeafJawPairs=1) for jaws in ("ASYMX", "ASYMY")]
    devices += [
        item(RTBeamLimitingDeviceType=layer, NumberOfLeafJawPairs=len(edges) - 1, LeafPositionBoundaries=list(edges))
        for layer, edges in (leaves or {}).items()
    ]
    mode = item(FluenceMode="NON_STANDARD", FluenceModeID="FFF") if filter_free else item(FluenceMode="STANDARD")
    return item(
        BeamName=name,
        BeamType="DYNAMIC" if len(points) > 2 else "STATIC",
        RadiationType="PHOTON",
        TreatmentDeliveryType="TREATMENT",
        TreatmentMachineName="Example",
        PrimaryDosimeterUnit="MU",
        PrimaryFluenceModeSequence=[mode],
        SourceAxisDistance=1000,
        BeamLimitingDeviceSequence=devices,
        NumberOfWedges=0,
        NumberOfCompensators=0,
        NumberOfBoli=0,
        NumberOfBlocks=0,
        ReferencedPatientSetupNumber=1,
        FinalCumulativeMetersetWeight=points[-1].CumulativeMetersetWeight,
        NumberOfControlPoints=len(points),
        ControlPointSequence=list(points),
    )


def open_field(name: str = "Open", jaws_mm: Sequence[float] = (-30, 30, -30, 30), **options: Any) -> Dataset:
    """`jaws_mm` are X1, X2, Y1 and Y2. The options are those of beam_of."""
    points = [control_point(0, {"ASYMX": jaws_mm[:2], "ASYMY": jaws_mm[2:]}), control_point(1, {})]
    return beam_of(name, points, **options)


def sliding_window_mm(boundaries_mm: Sequence[float], radius_mm: float, passes: float) -> Any:
    """Both banks about a window that slides to and fro over a circle. The pairs beyond it close behind a jaw."""
    y_mm = (np.array(boundaries_mm[:-1]) + boundaries_mm[1:]) / 2
    half_mm = np.sqrt(np.clip(radius_mm**2 - y_mm**2, 0, None))
    centre_mm = (half_mm + WINDOW_MM / 4) * (1 - 2 * abs(passes % 2 - 1))
    banks_mm = np.clip([centre_mm - WINDOW_MM / 2, centre_mm + WINDOW_MM / 2], -half_mm, half_mm)
    return np.where(half_mm > 0, banks_mm, radius_mm + 20).flatten()


def arc(
    name: str,
    start_deg: float,
    sweep_deg: float,
    collimator_deg: float,
    leaves: Mapping[str, Sequence[float]] = MILLENNIUM,
    **options: Any,
) -> Dataset:
    """A modulated arc about the target; clockwise for a positive sweep. The options are those of beam_of."""
    radius_mm = TARGET_RADIUS_MM + 9
    points = []
    for share in np.linspace(0, 1, 91).tolist():
        positions = {layer: sliding_window_mm(edges, radius_mm, 15 * share) for layer, edges in leaves.items()}
        if share == 0:
            positions |= dict.fromkeys(("ASYMX", "ASYMY"), (-radius_mm - 3, radius_mm + 3))
        direction = "NONE" if share == 1 else "CW" if sweep_deg > 0 else "CC"
        gantry_deg = round((start_deg + share * sweep_deg) % 360, 3)
        points.append(control_point(share, positions, GantryAngle=gantry_deg, GantryRotationDirection=direction))
    return beam_of(name, points, leaves, angles_deg=(start_deg, collimator_deg, 0), **options)


def two_arcs() -> list[Dataset]:
    return [arc("Clockwise", 181, 220, 30), arc("Anticlockwise", 41, -220, 330)]


def plan_of(
    beams: Sequence[Dataset],
    position: str = "HFS",
    monitor_units: float = 100,
    fractions: int = 30,
    prescription_gy: float = 60,
) -> Dataset:
    """The beams are numbered from 1, and each has `monitor_units` in a fraction."""
    for number, beam in enumerate(beams, 1):
        beam.BeamNumber = number
    prescription = item(
        DoseReferenceNumber=1,
        DoseReferenceStructureType="SITE",
        DoseReferenceDescription="PTV",
        DoseReferenceType="TARGET",
        TargetPrescriptionDose=prescription_gy,
    )
    group = item(
        FractionGroupNumber=1,
        NumberOfFractionsPlanned=fractions,
        NumberOfBeams=len(beams),
        NumberOfBrachyApplicationSetups=0,
        ReferencedBeamSequence=[item(ReferencedBeamNumber=b.BeamNumber, BeamMeterset=monitor_units) for b in beams],
    )
    return new_object(
        "RTPLAN",
        OperatorsName="",
        RTPlanLabel="Right lung",
        RTPlanDate="",
        RTPlanTime="",
        RTPlanGeometry="PATIENT",
        ApprovalStatus="UNAPPROVED",
        ReferencedStructureSetSequence=[reference_to("RTSTRUCT")],
        PatientSetupSequence=[item(PatientSetupNumber=1, PatientPosition=position)],
        DoseReferenceSequence=[prescription],
        FractionGroupSequence=[group],
        BeamSequence=list(beams),
    )


def open_one_bank(beam: Dataset, shift_mm: float) -> None:
    for point in beam.ControlPointSequence:
        for device in point.get("BeamLimitingDevicePositionSequence", []):
            if device.RTBeamLimitingDeviceType.startswith("MLC"):
                banks_mm = np.array(device.LeafJawPositions, float).reshape(2, -1)
                device.LeafJawPositions = decimals((banks_mm + [[0], [shift_mm]]).flat)


def plant_error(plan: Dataset, error: str) -> None:
    """One of ERRORS: 5% more monitor units, one bank 2 mm out, the last beam lost, or 10 MV and 6 MV exchanged."""
    group = plan.FractionGroupSequence[0]
    match error:
        case "monitor-units":
            for beam in group.ReferencedBeamSequence:
                beam.BeamMeterset = round(beam.BeamMeterset * 1.05, 4)
        case "leaf-bank":
            for beam in plan.BeamSequence:
                open_one_bank(beam, 2)
        case "missing-beam":
            del plan.BeamSequence[-1], group.ReferencedBeamSequence[-1]
            group.NumberOfBeams -= 1
        case "energy":
            for beam in plan.BeamSequence:
                first = beam.ControlPointSequence[0]
                first.NominalBeamEnergy = 10 if first.NominalBeamEnergy == 6 else 6
        case _:
            raise ValueError(f"{error} is not one of {ERRORS}")
