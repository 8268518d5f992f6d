"""Rewrites lib/physics/data."""

import argparse
from pathlib import Path

from . import bremsstrahlung, elastic, elements, fluorescence, form_factors, photons


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m generator", description=__doc__)
    parser.add_argument("openmc_data", type=Path, help="OpenMC 0.15.3's folder site-packages/openmc/data")
    openmc_data = parser.parse_args().openmc_data
    folder = Path(__file__).resolve().parent.parent / "data"
    elements.write(folder, openmc_data)
    bremsstrahlung.write(folder, openmc_data)
    photons.write(folder)
    fluorescence.write(folder)
    form_factors.write(folder)
    elastic.write(folder)


if __name__ == "__main__":
    main()
