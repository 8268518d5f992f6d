"""A made-up 6 MV linac that differs from the generic one in all that commissioning fits, and in more."""

import numpy as np

from validation.grids import Array, Json, centres

PRIMARY_PER_MM2_GY = 1.38e9


def _photon_spectrum(highest_mev: float, peak_mev: float) -> Json:
    edges = np.linspace(0.1, highest_mev, 41)
    mev = centres(edges)
    weights = np.exp(-peak_mev / mev) / mev * (1 - mev / highest_mev) ** 0.7
    return {"edges_mev": edges.tolist(), "weights": weights.tolist()}


def _emitter(name: str, distance_mm: float, sigma_mm: tuple[float, float], share: float, spectrum: Json) -> Json:
    return {
        "name": name,
        "particle": "photon",
        "distance_mm": distance_mm,
        "sigma_mm": sigma_mm,
        "fluence_per_mm2_gy": share * PRIMARY_PER_MM2_GY,
        "spectrum": spectrum,
    }


def _radial_curves() -> Json:
    radii_mm: Array = np.arange(0, 301.0, 4)
    scales = 1 - 0.16 * (radii_mm / 200) ** 1.5
    horns = 1 + 0.05 * np.sin(radii_mm / 110) + 0.008 * np.sin(radii_mm / 22) ** 2
    corners = 0.01 + 0.99 / (1 + np.exp((radii_mm - 243) / 4))
    fluences = horns * corners / scales
    return {"radii_mm": radii_mm.tolist(), "relative_fluences": fluences.tolist(), "energy_scales": scales.tolist()}


def known_machine(generic: Json) -> Json:
    """`generic` is the machine file of varian-millennium, whose collimators it keeps."""
    electron_edges = np.linspace(0.2, 6.5, 22)
    electrons = {"edges_mev": electron_edges.tolist(), "weights": np.exp(-centres(electron_edges) / 1.7).tolist()}
    beam = {
        "radiation": "photon",
        "nominal_energy": 6,
        "leaf_density_g_cm3": 15.9,
        "leaf_offset_mm": 0.1,
        "jaw_offsets_mm": [0.5, -0.4],
        "backscatter_per_mm": [1.5e-5, 3e-5],
        "calibration": {"gy_per_mu": 0.01, "field_mm": 100, "ssd_mm": 1000, "depth_mm": 15, "is_assumed": True},
        "emitters": [
            _emitter("primary", 0, (0.45, 1.1), 1, _photon_spectrum(6.6, 0.75)) | _radial_curves(),
            _emitter("near", 65, (8, 8), 0.04, _photon_spectrum(5.5, 0.5)),
            _emitter("far", 110, (22, 22), 0.05, _photon_spectrum(4.5, 0.4)),
            _emitter("electrons", 120, (28, 28), 0.004, electrons) | {"particle": "electron", "importance": 4},
        ],
    }
    return generic | {"name": "Known", "is_generic": False, "beams": [beam]}
