"""Holds a bitdose program against EGSnrc, theorems, its own limits and measurements. See docs/methods/validation.md."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples/qa"))  # the makers of made-up plans and logs
