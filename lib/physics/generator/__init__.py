"""Derives the arrays in lib/physics/data from published atomic data; docs/methods/data.md gives the command."""

ATOMIC_NUMBERS = range(1, 93)
