"""Made-up delivery logs of a plan's beams, in each format that bitdose reads."""

import binascii
import copy
import struct
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from dicom_objects import decimals, item, uid_of
from numpy.typing import NDArray
from pydicom.dataset import Dataset

Array = NDArray[np.float64]
ANGLES = ("GantryAngle", "BeamLimitingDeviceAngle", "PatientSupportAngle")


@dataclass
class Samples:
    """A row for each sample, as a plan gives positions."""

    monitor_units: Array
    point: Array
    angles_deg: Array
    """The gantry, the collimator and the couch."""
    jaws_mm: Array
    leaves_mm: Array
    """By sample, bank (X1, then X2) and pair; one layer after the other."""
    wedge_in: Array

    def rows(self, chosen: Any) -> "Samples":
        return Samples(*(getattr(self, field.name)[chosen].copy() for field in fields(self)))


@dataclass
class LoggedBeam:
    """Change `actual` to plant an error."""

    beam: Dataset
    planned_mu: float
    aimed: Samples
    actual: Samples

    def part(self, start: float, end: float, counts_from_zero: bool = True) -> "LoggedBeam":
        """Between two shares of the monitor units."""
        shares = self.aimed.monitor_units / self.planned_mu
        chosen = (shares > start - 1e-9) & (shares < end + 1e-9)
        part = LoggedBeam(self.beam, self.planned_mu, self.aimed.rows(chosen), self.actual.rows(chosen))
        for samples in (part.aimed, part.actual) if counts_from_zero else ():
            samples.monitor_units -= samples.monitor_units[0]
        return part


def planned_points(beam: Dataset, monitor_units: float) -> Samples:
    state: dict[str, Any] = {"X": (-200, 200), "Y": (-200, 200), "wedge": 0}
    layers: dict[str, Any] = {}
    rows = []
    for index, point in enumerate(beam.ControlPointSequence):
        state |= {name: float(point[name].value) for name in ANGLES if name in point}
        for wedge in point.get("WedgePositionSequence", []):
            state["wedge"] = wedge.WedgePosition == "IN"
        for device in point.get("BeamLimitingDevicePositionSequence", []):
            kind, positions = device.RTBeamLimitingDeviceType, np.array(device.LeafJawPositions, float)
            if kind.startswith("MLC"):
                layers[kind] = positions.reshape(2, -1)
            else:
                state[kind[-1]] = positions
        leaves = np.hstack(list(layers.values())) if layers else np.outer((-200, 200), np.ones(60))
        share = point.CumulativeMetersetWeight / beam.FinalCumulativeMetersetWeight
        angles = [state[name] for name in ANGLES]
        rows.append((share * monitor_units, index, angles, [*state["X"], *state["Y"]], leaves, state["wedge"]))
    points = Samples(*(np.array(column, float) for column in zip(*rows, strict=True)))
    points.angles_deg = np.unwrap(points.angles_deg, period=360, axis=0)
    return points


def logged_beams(plan: Dataset, count: int = 200, group: int = 0) -> list[LoggedBeam]:
    """Flawless deliveries, sampled at each control point and after each `count`th of the monitor units."""
    logged = []
    for reference in plan.FractionGroupSequence[group].ReferencedBeamSequence:
        beam = next(beam for beam in plan.BeamSequence if beam.BeamNumber == reference.ReferencedBeamNumber)
        monitor_units = float(reference.BeamMeterset)
        points = planned_points(beam, monitor_units)
        between = np.interp(np.linspace(0, monitor_units, count + 1), points.monitor_units, points.point)
        places = np.unique(np.round([*between, *points.point], 9))
        before = np.minimum(places.astype(int), len(points.point) - 2)
        samples, after = points.rows(before), points.rows(before + 1)
        for field in fields(samples):
            values = getattr(samples, field.name)
            values += ((getattr(after, field.name) - values).T * (places - before)).T
        logged.append(LoggedBeam(beam, monitor_units, samples, copy.deepcopy(samples)))
    return logged


def trajectory_log(beams: Sequence[LoggedBeam], version: str = "3.0", metadata: str = "") -> bytes:
    """Version 5 has a clock, and its axes in another order."""
    pairs = beams[0].aimed.leaves_mm.shape[2]
    axes = [0, 1, 2, 3, 4, 5, 9, 40, 41, 42, 50] if version < "5" else [43, 42, 40, 41, 1, 0, 2, 3, 4, 5, 9, 50]
    subbeams, rows = b"", []
    first_point, mu_before = 0, 0.0
    for number, logged in enumerate(beams):
        name = str(logged.beam.BeamName).encode().ljust(64 if version < "3" else 544, b"\0")
        subbeams += struct.pack("<iffi", max(first_point - 1, 0), logged.planned_mu, 60, number) + name
        both = []
        for samples in (logged.aimed, logged.actual):
            gantry, collimator, couch = (180 - samples.angles_deg.T) % 360
            x1, x2, y1, y2 = (samples.jaws_mm * (-0.1, 0.1, -0.1, 0.1)).T
            zeros = 0 * gantry
            banks = [zeros, zeros, *samples.leaves_mm[:, 1].T / 10, *samples.leaves_mm[:, 0].T / -10]
            columns = {0: collimator, 1: gantry, 2: y1, 3: y2, 4: x1, 5: x2, 9: couch, 41: zeros, 43: zeros}
            columns |= {40: samples.monitor_units + mu_before, 42: samples.point + first_point}
            both.append(np.column_stack([*(columns[axis] for axis in axes[:-1]), *banks]))
        rows.append(np.stack(both, axis=2))
        first_point += len(logged.beam.ControlPointSequence)
        mu_before += logged.aimed.monitor_units[-1]
    values = np.concatenate(rows).astype("<f4")
    counts = [1] * (len(axes) - 1) + [2 + 2 * pairs]
    numbers = [1024, 20, len(axes), *axes, *counts, 1, len(beams), 0, len(values), 2 if pairs == 60 else 6]
    header = b"VOSTL".ljust(16, b"\0") + version.encode().ljust(16, b"\0") + np.array(numbers, "<i4").tobytes()
    log: bytes = (header + metadata.encode()).ljust(1024, b"\0") + subbeams + values.tobytes()
    return log + struct.pack("<H", binascii.crc_hqx(log, 0xFFFF))


def dynalogs(logged: LoggedBeam, plan_uid: str, tip_radius_mm: float = 80) -> tuple[bytes, bytes]:
    """The files of banks A and B. An arc's hold its angle in the place of the dose."""
    actual = logged.actual
    gantry, collimator, _ = np.round(10 * (180 - actual.angles_deg.T)) % 3600
    index = gantry if np.ptp(gantry) > 100 else 25000 * actual.monitor_units / logged.planned_mu
    x1, x2, y1, y2 = (actual.jaws_mm * (-1, 1, -1, 1)).T
    zeros = 0 * gantry
    machine = [index, np.floor(actual.point), zeros, zeros + 1, zeros, zeros, gantry, collimator, y1, y2, x1, x2]
    files = []
    for bank, sign in ((1, 1), (0, -1)):
        edges_mm = sign * np.stack([logged.aimed.leaves_mm[:, bank], *[actual.leaves_mm[:, bank]] * 3], axis=2)
        tips = 51 * edges_mm + 100 * tip_radius_mm * (np.hypot(1, edges_mm / 1000) - 1)
        rows = np.round(np.column_stack([*machine, zeros, zeros, tips.reshape(len(tips), -1)])).astype(int)
        header = ["B", "Thorax,Made-up,EXAMPLE", f"{plan_uid},{logged.beam.BeamNumber}", "102", tips.shape[1], " 1"]
        lines = [*map(str, header), *(",".join(map(str, row)) for row in rows.tolist()), ""]
        files.append("\r\n".join(lines).encode())
    return files[0], files[1]


def trf(beams: Sequence[LoggedBeam], version: int = 1, time: str = "25/01/31 04:05:09") -> bytes:
    """The monitor units begin again with each beam, and after each move of the wedge."""
    tables = []
    for logged in beams:
        actual, aimed = logged.actual, logged.aimed
        moved = np.diff(actual.wedge_in, prepend=actual.wedge_in[0]) != 0
        counted = actual.monitor_units - np.maximum.accumulate(moved * actual.monitor_units)
        columns = {(2543, 111): 42 + 0 * counted, (2541, 111): 2 - actual.wedge_in, (2238, 111): 10 * counted}
        columns[2162, 101] = np.round(64 * counted) % 65536
        both = []
        for samples in (actual, aimed):
            gantry, collimator, couch = (samples.angles_deg.T + 180) % 360 - 180
            items = {2224: gantry, 2225: collimator, 2226: couch / 10}
            items |= {2060: samples.jaws_mm[:, 3], 2061: -samples.jaws_mm[:, 2]}
            for bank, first in enumerate((2380, 2460)):
                items |= dict(enumerate(samples.leaves_mm[:, bank, ::-1].T, first))
            both.append(items)
        columns |= {(key, 129): 10 * values for key, values in both[0].items()}
        columns |= {(key, 220): 10 * (values - both[0][key]) for key, values in both[1].items()}
        tables.append(np.round(np.column_stack(list(columns.values()))).astype("<i4"))
    values = np.concatenate(tables).astype("<i2" if version < 4 else "<i4")
    header = b"".join(bytes([len(text)]) + text.encode() for text in (time + " Z", "+10:00", "1-1/Made up", "1234"))
    header += struct.pack("<dii", 10 * sum(logged.planned_mu for logged in beams), version, len(columns))
    clock = bytes(0 if version == 1 else 8)
    return header + np.array(list(columns), "<i2").tobytes() + b"".join(clock + row.tobytes() for row in values)


def recorded_beam(logged: LoggedBeam) -> Dataset:
    actual = logged.actual
    points = []
    for row in np.unique([0, *np.flatnonzero(actual.point % 1 == 0), len(actual.point) - 1]):
        positions = {"ASYMX": actual.jaws_mm[row, :2], "ASYMY": actual.jaws_mm[row, 2:]}
        positions["MLCX"] = actual.leaves_mm[row].flat
        point = item(
            SpecifiedMeterset=round(logged.aimed.monitor_units[row], 4),
            DeliveredMeterset=round(actual.monitor_units[row], 4),
            NominalBeamEnergy=logged.beam.ControlPointSequence[0].NominalBeamEnergy,
            **dict(zip(ANGLES, decimals(actual.angles_deg[row] % 360), strict=True)),
        )
        point.BeamLimitingDevicePositionSequence = [
            item(RTBeamLimitingDeviceType=kind, LeafJawPositions=decimals(values)) for kind, values in positions.items()
        ]
        points.append(point)
    return item(
        ReferencedBeamNumber=logged.beam.BeamNumber,
        RadiationType="PHOTON",
        TreatmentDeliveryType="CONTINUATION" if actual.monitor_units[0] > 0 else "TREATMENT",
        DeliveredPrimaryMeterset=round(actual.monitor_units[-1] - actual.monitor_units[0], 4),
        NumberOfWedges=0,
        ControlPointDeliverySequence=points,
    )


def treatment_record(
    plan: Dataset, beams: Sequence[LoggedBeam], date: str = "20250131", time: str = "140509"
) -> Dataset:
    return item(
        SOPClassUID="1.2.840.10008.5.1.4.1.1.481.4",
        SOPInstanceUID=uid_of(f"record {date} {time}"),
        Modality="RTRECORD",
        PatientName=plan.PatientName,
        PatientID=plan.PatientID,
        TreatmentDate=date,
        TreatmentTime=time,
        PrimaryDosimeterUnit="MU",
        ReferencedRTPlanSequence=[
            item(ReferencedSOPClassUID=plan.SOPClassUID, ReferencedSOPInstanceUID=plan.SOPInstanceUID)
        ],
        TreatmentSessionBeamSequence=[recorded_beam(logged) for logged in beams],
    )
