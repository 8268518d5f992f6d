"""Holds a bitdose program against EGSnrc, theorems, its own limits and measurements. See docs/methods/validation.md."""
