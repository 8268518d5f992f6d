"""Loading a native library."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Library:
    """The copy that a wheel holds, or without one the system's."""

    def __init__(self, name: str) -> None:
        bundled = Path(__file__).parent / (f"bin/lib{name}.dll" if sys.platform == "win32" else f"lib/lib{name}.so.0")
        self._library = ctypes.CDLL(str(bundled) if bundled.exists() else bundled.name)

    def declare(self, name: str, returns: Any, *arguments: Any) -> Callable[..., Any]:
        function = self._library[name]
        function.restype = returns
        function.argtypes = arguments
        return function
