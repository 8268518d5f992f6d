"""Derives the arrays in lib/physics/data from published atomic data. See docs/contributor/physics-version.md."""

ATOMIC_NUMBERS = range(1, 93)
