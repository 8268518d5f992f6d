"""Shorthand for the jobs that the studies make."""

from collections.abc import Sequence

from validation.grids import ROOT, Json, read_json

Span = tuple[float, float]
WIDE: Span = (-1000, 1000)


def water(sides_mm: Sequence[float], voxel_mm: Sequence[float], *boxes: Json) -> Json:
    """Centred on the z axis, from z = 0."""
    return {
        "voxels": [round(side / voxel) for side, voxel in zip(sides_mm, voxel_mm, strict=True)],
        "voxel_mm": list(voxel_mm),
        "corner_mm": [-sides_mm[0] / 2, -sides_mm[1] / 2, 0],
        "material": "water",
        "boxes": list(boxes),
    }


def box(material: str, z_mm: Span, x_mm: Span = WIDE, y_mm: Span = WIDE) -> Json:
    return {"material": material, "min_mm": [x_mm[0], y_mm[0], z_mm[0]], "max_mm": [x_mm[1], y_mm[1], z_mm[1]]}


def beam(particle: str, energy_mev: float, side_mm: float) -> Json:
    return {"particle": particle, "energy_mev": energy_mev, "field_mm": [side_mm, side_mm]}


def linac_beam(megavolts: int, side_mm: float) -> Json:
    case = {6: "photon-6mv-water", 18: "photon-18mv-iccr"}[megavolts]
    source: Json = read_json(ROOT / "cases/reference" / case / "job.json")["source"]
    return source | {"field_mm": [side_mm, side_mm]}


def job(phantom: Json, source: Json, histories: float) -> Json:
    return {"phantom": phantom, "source": source, "histories": histories}
