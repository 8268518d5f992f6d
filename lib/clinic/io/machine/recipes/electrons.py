"""The generic electron beams. Only open applicators at SSD 1000 mm are fitted: no cutout, and no other distance."""

import json
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from validation.electron_tables import DepthDose, Field, means_by_machine, read_depth_doses, read_factors
from validation.grids import Array

from .workshop import Json, Workshop

ENERGIES_MEV = [4, 6, 8, 9, 10, 12, 15, 16, 18, 20, 22]
VARIAN_APPLICATORS_MM = [60, 100, 150, 200, 250]

# The side at which a TrueBeam sets its jaws for each of those, by energy. From memory.
VARIAN_JAWS_MM = {
    6: [200, 220, 220, 270, 320],
    9: [200, 200, 200, 250, 300],
    12: [110, 150, 190, 250, 300],
    16: [110, 150, 180, 230, 280],
    20: [110, 140, 170, 220, 270],
}

# Where `commission` starts: 1.2 times what air alone gives. validation/electrons.py holds it against penumbrae.
USUAL_WIDTH_MM_MEV = 1.2 * 240

# Elekta's sizes hold at the insert, 950 mm from the target.
ELEKTA_APPLICATORS_MM = [round(side_mm / 0.95, 1) for side_mm in (60, 100, 140, 200, 250)]

# Elekta names a beam by the depth at which its dose has fallen to 80%. From memory; its scan of 6 MeV agrees.
ELEKTA_R80_MM_PER_MEV = 10 / 3

# The width of an Agility's scanned profiles, projected to the isocentre. The applicator's nominal field is 63.2 mm.
AGILITY_FIELD_MM = 61.4

# Of pymephisto's scans of an Agility, those in water and within the electrons' range.
AGILITY_SCANS = {
    "file": "electron/agility-6MeV-6x6.mcc",
    "numbers": [1, 3, 4],
    "field_mm": AGILITY_FIELD_MM,
    "readings": "dose",
    "detector_mm": 5,
}

PREDICTED = "Cutouts and other distances are predicted. The places of the jaws and the scraper are from memory."


def fall_mm(depths_mm: Array, doses: Array, share: float) -> float:
    """Where the dose has fallen to a share of its maximum."""
    last = np.flatnonzero(doses >= share * doses.max())[-1]
    return float(np.interp(share * doses.max(), doses[[last + 1, last]], depths_mm[[last + 1, last]]))


def on_line(x: float, xs: list[float], ys: list[float]) -> float:
    """Through the two nearest points, and also beyond them."""
    high = int(np.clip(np.searchsorted(xs, x), 1, len(xs) - 1))
    return ys[high - 1] + (ys[high] - ys[high - 1]) * (x - xs[high - 1]) / (xs[high] - xs[high - 1])


class BroadBeams:
    """The TrueBeams' depth doses of large fields, and those between them, by the depth of half the dose."""

    def __init__(self, curves: list[DepthDose]) -> None:
        self.curves = sorted(
            (curve for curve in curves if curve.holds_for_larger_fields and curve.ssd_mm == 1000),
            key=lambda curve: curve.energy_mev,
        )
        self.energies_mev = [curve.energy_mev for curve in self.curves]
        self.r50s_mm = [fall_mm(curve.depths_mm, curve.doses, 0.5) for curve in self.curves]

    def table(self, r50_mm: float) -> str:
        shares = np.linspace(0.02, 1.6, 80)
        doses = [
            np.interp(shares * own_mm, curve.depths_mm, curve.doses)
            for curve, own_mm in zip(self.curves, self.r50s_mm, strict=True)
        ]
        rows = [
            f"{share * r50_mm:.2f},{on_line(r50_mm, self.r50s_mm, [dose[i] for dose in doses]):.4f}\n"
            for i, share in enumerate(shares)
        ]
        return "Depth (mm),Dose\n" + "".join(rows)


class Start(NamedTuple):
    """What no depth dose can show."""

    width_mm_mev: float  # the source's sigma, times the electrons' total energy
    margins_mm: dict[float, float]  # of the jaws, by the side of each applicator


def start_machine(start: Start, energy_mev: float) -> Json:
    """It holds nothing of earlier generic beams. Its fluence is flat."""

    def emitter(name: str, particle: str, share: float, spectrum: Json) -> Json:
        spot = {"distance_mm": 100, "sigma_mm": 2 * [start.width_mm_mev / (energy_mev + 0.5)]}
        curve = {"radii_mm": [0, 400], "relative_fluences": [1, 1]}
        return {"name": name, "particle": particle, "fluence_per_mm2_gy": 2e7 * share} | spot | curve | spectrum

    peak = {"energy_mev": energy_mev, "energy_sigma_mev": 0.05 * energy_mev}
    bins = {"spectrum": {"edges_mev": np.linspace(0.1, energy_mev, 6).tolist(), "weights": 5 * [1]}}
    (own_mm, own_margin_mm), *others = start.margins_mm.items()
    jaws = {"jaws_mm": 2 * [own_mm + 2 * own_margin_mm], "jaws_distance_mm": 620}
    beam = {
        "radiation": "electron",
        "nominal_energy": energy_mev,
        "applicator": {"field_mm": [own_mm, own_mm], "distance_mm": 950} | jaws,
        "other_applicators": [
            {"field_mm": [side_mm, side_mm], "output_factor": 1, "fluence_factor": 1, "jaw_margin_mm": margin_mm}
            for side_mm, margin_mm in others
        ],
        "calibration": {"gy_per_mu": 0.01, "field_mm": own_mm, "ssd_mm": 1000, "depth_mm": 10},
        "emitters": [
            emitter("direct", "electron", 1, peak),
            emitter("halo", "electron", 0.04, peak),
            emitter("scattered", "electron", 0.1, bins),
            emitter("photons", "photon", 0.15 * energy_mev, bins),
        ],
    }
    collimators = {"isocentre_mm": 1000, "jaw_distances_mm": [406, 319], "largest_field_mm": [400, 400]}
    keys = {"format": "bitdose machine", "version": 1, "name": "start", "is_generic": True}
    return keys | {"collimators": collimators, "beams": [beam]}


def commission_electrons(workshop: Workshop, name: str, start: Start, beam: Json) -> tuple[Json, Json]:
    """The beam's model, and its report."""
    path = workshop.work / f"{name}.start.json"
    path.write_text(json.dumps(start_machine(start, beam["energy"])))
    clinic = {"start": str(path), "folder": str(workshop.data), "beams": [{"radiation": "electron"} | beam]}
    machine, report = workshop.commission(name, clinic)
    for failure in report["beams"][0]["failures"]:
        print(f"{name}: {failure}", file=sys.stderr)
    return machine["beams"][0], report["beams"][0]


def write_beam(workshop: Workshop, name: str, start: Start, table: str, beam: Json, notes: list[str]) -> None:
    """Fits the depth dose in `table`, and the applicator factors in `beam`."""
    path = workshop.work / f"{name}.csv"
    path.write_text(table)
    scans = [{"file": str(path), "field_mm": beam["applicator_mm"], "ssd_mm": 1000}]
    fitted, _ = commission_electrons(workshop, name, start, beam | {"scans": scans})
    if fitted.get("has_failed_commissioning"):
        raise RuntimeError(f"{name} has failed its commissioning")
    model = {key: value for key, value in fitted.items() if not key.startswith("measured_")}
    workshop.write(f"beams/{name}", model | {"notes": [*notes, PREDICTED]})


def for_each_energy(make: Callable[[int], None]) -> None:
    with ThreadPoolExecutor() as pool:
        list(pool.map(make, ENERGIES_MEV))


def varian_applicator_factors(workshop: Workshop, energy_mev: float) -> Json:
    """The mean of the two machines. Beyond the measured energies, those of the nearest hold."""
    readings = read_factors(workshop.data)
    energies_mev = sorted({reading.field.energy_mev for reading in readings})

    def factor(side_mm: float) -> float:
        fields = [Field(own_mev, side_mm, (side_mm, side_mm)) for own_mev in energies_mev]
        means = [np.mean(means_by_machine(one for one in readings if one.field == field)) for field in fields]
        return float(np.interp(energy_mev, energies_mev, means))

    depths_mm = [np.mean([one.depth_mm for one in readings if one.field.energy_mev == own]) for own in energies_mev]
    return {
        "depth_mm": round(min(float(np.interp(energy_mev, energies_mev, depths_mm)), 2.4 * energy_mev), 1),
        "factors": [{"applicator_mm": side_mm, "factor": factor(side_mm)} for side_mm in VARIAN_APPLICATORS_MM],
    }


def varian_margins_mm(energy_mev: float) -> dict[float, float]:
    jaws_mm = np.transpose(list(VARIAN_JAWS_MM.values()))
    return {
        side_mm: float(np.interp(energy_mev, list(VARIAN_JAWS_MM), own_mm) - side_mm) / 2
        for side_mm, own_mm in zip(VARIAN_APPLICATORS_MM, jaws_mm, strict=True)
    }


def make_varian_beam(workshop: Workshop, broad: BroadBeams, energy_mev: int) -> None:
    factors = varian_applicator_factors(workshop, energy_mev)
    is_measured = energy_mev in broad.energies_mev
    notes = [
        "Fitted to the depth dose and the applicator factors of one clinic's two Varian TrueBeams."
        if is_measured
        else "Its depth dose and applicator factors follow from those of two Varian TrueBeams at other energies.",
        "No profile was fitted: its penumbra is that of the usual source, and its fluence is flat.",
    ]
    write_beam(
        workshop,
        f"varian-electrons-{energy_mev}mev",
        Start(USUAL_WIDTH_MM_MEV, varian_margins_mm(energy_mev)),
        broad.table(on_line(energy_mev, broad.energies_mev, broad.r50s_mm)),
        {"energy": energy_mev, "applicator_mm": 100, "applicator_factors": factors},
        notes,
    )


def make_varian(workshop: Workshop) -> None:
    for_each_energy(partial(make_varian_beam, workshop, BroadBeams(read_depth_doses(workshop.data))))


def elekta_margin_mm(energy_mev: float) -> float:
    """Its jaws' settings are not known. This is about the source's sigma, and leaves a slight shoulder."""
    return 400 / (energy_mev + 0.5)


def make_elekta(workshop: Workshop) -> None:
    scanned = {"energy": 6, "applicator_mm": AGILITY_FIELD_MM, "scans": [AGILITY_SCANS]}
    usual = Start(USUAL_WIDTH_MM_MEV, {AGILITY_FIELD_MM: elekta_margin_mm(6)})
    fitted, report = commission_electrons(workshop, "agility-6MeV-6x6", usual, scanned)
    width_mm_mev = float(np.mean(fitted["emitters"][0]["sigma_mm"])) * 6.5
    curve = next(curve for curve in report["curves"] if curve["kind"] == "depth_dose")
    depths_mm, doses = np.array(curve["positions_mm"]), np.array(curve["measured_percent"])
    r50_per_r80 = fall_mm(depths_mm, doses, 0.5) / fall_mm(depths_mm, doses, 0.8)
    measured = "Depth (mm),Dose\n" + "".join(f"{depth},{dose}\n" for depth, dose in zip(depths_mm, doses, strict=True))
    broad = BroadBeams(read_depth_doses(workshop.data))

    def make(energy_mev: int) -> None:
        factors = [{"applicator_mm": side_mm, "factor": 1} for side_mm in ELEKTA_APPLICATORS_MM]
        beam = {
            "energy": energy_mev,
            "applicator_mm": ELEKTA_APPLICATORS_MM[0 if energy_mev == 6 else 1],
            "applicator_factors": {"depth_mm": min(2.2 * energy_mev, 28), "factors": factors},
        }
        notes = [
            "Fitted to the depth dose of an Elekta Agility with its 6 x 6 applicator."
            if energy_mev == 6
            else "Its range is Elekta's specification, from memory, and its depth dose has a TrueBeam's shape.",
            "Its penumbra follows from an Agility's profiles at 6 MeV, and its fluence is flat.",
            "No applicator factors were published, so 1 is assumed for each. Real ones differ by several percent.",
        ]
        start = Start(width_mm_mev, dict.fromkeys(ELEKTA_APPLICATORS_MM, elekta_margin_mm(energy_mev)))
        table = measured if energy_mev == 6 else broad.table(r50_per_r80 * ELEKTA_R80_MM_PER_MEV * energy_mev)
        write_beam(workshop, f"elekta-electrons-{energy_mev}mev", start, table, beam, notes)

    for_each_energy(make)


RECIPES: dict[str, Callable[[Workshop], None]] = {"varian-electrons": make_varian, "elekta-electrons": make_elekta}
