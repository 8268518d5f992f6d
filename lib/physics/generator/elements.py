"""Atomic weights, mean excitation energies and the shells behind the density effect."""

from pathlib import Path

import h5py
import numpy as np
import periodictable

from . import ATOMIC_NUMBERS
from .emit import Array, write_arrays

_ESTAR = "ESTAR (Berger, Coursey, Zucker, Chang, NIST), from density_effect.h5 in OpenMC 0.15.3."


def write(folder: Path, openmc_data: Path) -> None:
    with h5py.File(openmc_data / "density_effect.h5") as file:
        groups = [file[f"{z:03}"] for z in ATOMIC_NUMBERS]
        excitations_ev = [group.attrs["I"] for group in groups]
        electrons = [group["num_electrons"][:] for group in groups]
        bindings_ev = [group["ionization_energy"][:] for group in groups]

    elements = [
        Array(
            "molar_mass_g", "By Z - 1.", [periodictable.elements[z].mass for z in ATOMIC_NUMBERS], number_format=".9g"
        ),
        Array("elemental_excitation_ev", "By Z - 1.", excitations_ev),
    ]
    write_arrays(folder / "elements.inc", f"Atomic weights: periodictable 1.6.0. Mean excitation: {_ESTAR}", elements)

    shells = [
        Array("first_shell", "By Z - 1, then the end.", np.cumsum([0, *map(len, electrons)]), "unsigned"),
        Array("shell_electrons", "Negative for conduction electrons.", np.concatenate(electrons), "int"),
        Array("shell_binding_ev", "By shell.", np.concatenate(bindings_ev)),
    ]
    write_arrays(folder / "shells.inc", _ESTAR, shells)
