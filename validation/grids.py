"""Voxel grids, indexed [z, y, x], and their means over coarser bins."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Edges = list[Array]  # along x, y and z, in millimetres
Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"  # where published data that the project may not ship are sought by default
JOULES_PER_MEV = 1.602176634e-13


def read_json(path: Path) -> Json:
    content: Json = json.loads(path.read_text())
    return content


def read_metaimage(path: Path) -> Array:
    header, _, body = path.read_bytes().partition(b"ElementDataFile = LOCAL\n")
    fields = dict(line.split(" = ", 1) for line in header.decode().splitlines())
    shape = [int(count) for count in reversed(fields["DimSize"].split())]
    return np.frombuffer(body, "<f4").reshape(shape).astype(np.float64)


def voxel_edges(phantom: Json) -> Edges:
    if "edges_mm" in phantom:
        return [np.array(phantom["edges_mm"][axis], float) for axis in "xyz"]
    axes = zip(phantom["corner_mm"], phantom["voxel_mm"], phantom["voxels"], strict=True)
    return [corner + size * np.arange(count + 1.0) for corner, size, count in axes]


def centres(faces: Array) -> Array:
    return (faces[1:] + faces[:-1]) / 2


def volumes_mm3(edges: Edges) -> Array:
    x, y, z = (np.diff(faces) for faces in edges)
    volumes: Array = z[:, None, None] * y[:, None] * x
    return volumes


def densities_g_cm3(phantom: Json) -> Array:
    """For a phantom of built-in materials."""
    materials = read_json(ROOT / "cases/reference/materials.json")["materials"]

    def density_of(part: Json) -> float:
        return float(part.get("density_g_cm3", materials[part["material"]]["density_g_cm3"]))

    middles = [centres(faces) for faces in voxel_edges(phantom)]
    densities = np.full([len(axis) for axis in reversed(middles)], density_of(phantom))
    for box in phantom.get("boxes", []):
        sides = zip(box["min_mm"], middles, box["max_mm"], strict=True)
        x, y, z = ((low <= axis) & (axis < high) for low, axis, high in sides)
        densities[np.ix_(z, y, x)] = density_of(box)
    return densities


def rebin_along(values: Array, axis: int, voxels: Array, bins: Array) -> Array:
    """The mean over the part of each bin that lies in the grid. Axis 0 is x."""
    overlap = (np.minimum(bins[1:, None], voxels[1:]) - np.maximum(bins[:-1, None], voxels[:-1])).clip(0)
    weights = overlap / overlap.sum(axis=1, keepdims=True).clip(1e-12)
    return np.moveaxis(np.tensordot(weights, values, (1, 2 - axis)), 0, 2 - axis)


def rebin(values: Array, voxels: Edges, bins: Edges) -> Array:
    for axis in range(3):
        values = rebin_along(values, axis, voxels[axis], bins[axis])
    return values
