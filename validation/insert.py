"""Holds an electron insert's emitters against transport through a real insert, as voxels of Cerrobend above the water.

It needs the Python package, and no data. The differences are in percent of the transport's maximum on the axis.
"""

import argparse
import itertools
import sys

import numpy as np
from bitdose import clinic

from validation.electron_tables import Field
from validation.electron_tank import ElectronTank, column_mm
from validation.grids import Array, Json
from validation.markdown import table_head, table_row

CERROBEND = {"density_g_cm3": 9.4, "mass_fractions": {"Bi": 0.5, "Pb": 0.267, "Sn": 0.133, "Cd": 0.1}}
TOP_MM, BOTTOM_MM = 934, 950  # from the target
APPLICATOR_MM = 100
DEPTH_FACES_MM_PER_MEV = np.array([0, 0.6, 1.4, 2.4, 3.4, 4.4, 5.6, 7, 12])
COLUMNS = {"Surface": 0, "Maximum": 2, "Fall": 4, "Tail": 6}


def machine_with(whole: Json, beam: Json, names: tuple[str, ...], applicator: Json) -> clinic.Machine:
    emitters = [emitter for emitter in beam["emitters"] if emitter["name"].startswith(names)]
    unshaded = beam["applicator"] | {"jaws_mm": [1700, 1700]} | applicator
    changed = beam | {"emitters": emitters, "applicator": unshaded, "other_applicators": []}
    return clinic.Machine(whole | {"beams": [changed]})


def tank_job(field: Field, has_insert: bool) -> Json:
    """Without the insert, the voxels begin at the water."""
    half_mm = field.sides_mm[0] / 2 * BOTTOM_MM / 1000
    half = [column_mm(field.sides_mm[0]) / 2, half_mm - 3, half_mm, half_mm + 3, 90, 200]
    across_mm = [-face for face in reversed(half)] + half
    top_mm, bottom_mm = TOP_MM - field.ssd_mm, BOTTOM_MM - field.ssd_mm
    above_mm = [*np.linspace(top_mm, bottom_mm, 5), *np.linspace(bottom_mm, 0, 6)[1:-1]] if has_insert else []
    depths_mm = [*above_mm, *(DEPTH_FACES_MM_PER_MEV * field.energy_mev)]
    phantom: Json = {"edges_mm": {"x": across_mm, "y": depths_mm, "z": across_mm}, "material": "water"}
    if has_insert:
        slabs = [("air", 200, 0), ("cerrobend", 200, bottom_mm), ("air", half_mm, bottom_mm)]
        phantom["boxes"] = [
            {"material": material, "min_mm": [-half, top_mm, -half], "max_mm": [half, end_mm, half]}
            for material, half, end_mm in slabs
        ]
    return {"phantom": phantom, "materials": {"cerrobend": CERROBEND}}


def axis_doses(tank: ElectronTank, machine: clinic.Machine, field: Field, job: Json, column_side_mm: float) -> Array:
    lit_mm2 = field.sides_mm[0] ** 2 + 0.01 * field.energy_mev * APPLICATOR_MM**2
    with tank.run(machine, field, job, tank.histories * lit_mm2 / column_side_mm**2) as result:
        return np.array(result.dose_gy()[5, 1 - DEPTH_FACES_MM_PER_MEV.size :, 5], float)


def compare(tank: ElectronTank, whole: Json, field: Field) -> list[str]:
    beam = next(one for one in whole["beams"] if "applicator" in one and one["nominal_energy"] == field.energy_mev)
    lit_mm = beam["emitters"][-1]["scatter"]["scraper_mm"]
    column = column_mm(field.sides_mm[0])
    above = machine_with(whole, beam, ("direct", "halo"), {"field_mm": lit_mm, "distance_mm": TOP_MM - 1})
    lit = field._replace(applicator_mm=lit_mm[0], sides_mm=tuple(lit_mm))
    truth = axis_doses(tank, above, lit, tank_job(field, True), column)
    cells = []
    for names in (("direct", "halo", "insert"), ("direct", "halo")):
        doses = axis_doses(tank, machine_with(whole, beam, names, {}), field, tank_job(field, False), column)
        cells.append(100 * (doses - truth) / truth.max())
    return [f"{cells[0][layer]:+.1f} ({cells[1][layer]:+.1f})" for layer in COLUMNS.values()]


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python3 -m validation.insert", description=__doc__)
    parser.add_argument("--machine", default="varian-millennium")
    parser.add_argument("--histories", type=float, default=2e5, help="aimed at the axis's voxels, in each field")
    parser.add_argument("--devices", default="all")
    options = parser.parse_args(arguments)
    tank, whole = ElectronTank(options.devices, options.histories), clinic.Machine(options.machine).to_dict()
    print("In brackets, without the insert's emitters.\n")
    print(table_head(["MeV", "Side, mm", "SSD, mm", *COLUMNS]))
    for ssd_mm, energy_mev, side_mm in itertools.product((1000, 1100), (6, 12, 20), (30, 60, 100)):
        cells = compare(tank, whole, Field(energy_mev, APPLICATOR_MM, (side_mm, side_mm), False, ssd_mm))
        print(table_row([str(energy_mev), str(side_mm), str(ssd_mm), *cells]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
