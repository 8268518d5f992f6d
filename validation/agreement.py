"""The rules by which one absolute dose agrees with another. docs/methods/validation.md lists them."""

from dataclasses import dataclass

import numpy as np

from validation.grids import Array, Edges, Json, centres, densities_g_cm3, rebin, rebin_along, volumes_mm3
from validation.runner import Run

RANGE_MM_PER_MEV = 5
SHIFTS = np.linspace(-1, 1, 21)  # in distances to agreement

Shifted = list[tuple[float, Array]]


@dataclass(frozen=True)
class Expected:
    bins: Edges
    dose_gy: Array
    sigma_gy: Array


@dataclass(frozen=True)
class Agreement:
    gamma: float
    layers: float
    bias: float
    rms: float
    energy: float
    tail: float

    @property
    def passed(self) -> bool:
        in_shape = self.gamma >= 0.99 and self.layers == 1 and self.rms <= 0.007
        return in_shape and abs(self.bias) <= 0.005 and abs(self.energy) <= 0.005 and abs(self.tail) <= 0.05

    def cells(self) -> list[str]:
        shares = [f"{self.gamma:.1%}", f"{self.layers:.0%}"]
        return [*shares, f"{self.bias:+.2%}", f"{self.rms:.2%}", f"{self.energy:+.2%}", f"{self.tail:+.1%}"]


AGREEMENT_COLUMNS = ["Gamma", "Layers", "Bias", "Rms", "Energy", "Tail"]


def distance_to_agreement_mm(source: Json) -> float:
    if source["particle"] == "photon" or "energy_mev" not in source:
        return 0.5
    return float(min(0.5, 0.01 * RANGE_MM_PER_MEV * source["energy_mev"]))


def shifted_along(run: Run, bins: Edges, axis: int) -> Shifted:
    voxels = run.edges
    across = run.binned_gy([voxels[axis] if index == axis else faces for index, faces in enumerate(bins)])
    distance_mm = distance_to_agreement_mm(run.job["source"])
    return [(shift, rebin_along(across, axis, voxels[axis], bins[axis] + shift * distance_mm)) for shift in SHIFTS]


def pass_rate(shifted: Shifted, expected: Array, sigma: Array) -> float:
    tolerance = 0.01 * expected.max() + 2 * sigma
    gamma = np.min([np.hypot((found - expected) / tolerance, shift) for shift, found in shifted], axis=0)
    return float((gamma[expected > 0.05 * expected.max()] <= 1).mean())


def judge(run: Run, reference: Expected) -> Agreement:
    bins, expected, sigma = reference.bins, reference.dose_gy, reference.sigma_gy
    found = run.binned_gy(bins)
    area = np.outer(np.diff(bins[1]), np.diff(bins[0]))
    mass = rebin(densities_g_cm3(run.job["phantom"]), run.edges, bins) * volumes_mm3(bins)
    in_x, in_y, in_depth = (shifted_along(run, bins, axis) for axis in range(3))
    low, high = expected <= 0.05 * expected.max(), expected > 0.5 * expected.max()

    def layers(dose: Array) -> Array:
        summed: Array = (dose * area).sum(axis=(1, 2))
        return summed

    def excess(dose: Array, weight: Array) -> float:
        return float((dose * weight).sum() / (expected * weight).sum() - 1)

    layer_sigma = np.sqrt(layers(sigma**2 * area))
    return Agreement(
        gamma=pass_rate(in_x + in_y + in_depth, expected, sigma),
        layers=pass_rate([(shift, layers(dose)) for shift, dose in in_depth], layers(expected), layer_sigma),
        bias=excess(found, high.astype(float)),
        rms=float(np.sqrt(max(0, ((found - expected) ** 2 - sigma**2)[~low].mean())) / expected.max()),
        energy=excess(found, mass),
        tail=min((excess(dose, mass * low) for _, dose in in_depth), key=abs),
    )


@dataclass(frozen=True)
class Change:
    """From one dose to another, as shares of the first one's maximum."""

    rms: float  # over the bins above 5% of it
    largest: float
    where_mm: list[float]

    def cells(self) -> list[str]:
        return [f"{self.largest:+.2%}", ", ".join(f"{position:g}" for position in self.where_mm)]


CHANGE_COLUMNS = ["Largest", "At x, y, z (mm)"]


def change_between(first: Array, second: Array, bins: Edges) -> Change:
    difference = (second - first) / first.max()
    index = np.unravel_index(np.abs(difference).argmax(), difference.shape)
    return Change(
        rms=float(np.sqrt((difference[first > 0.05 * first.max()] ** 2).mean())),
        largest=float(difference[index]),
        where_mm=[float(centres(faces)[at]) for faces, at in zip(bins, reversed(index), strict=True)],
    )
