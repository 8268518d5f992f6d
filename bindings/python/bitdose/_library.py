"""Loading a native library."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Library:
    """The copy that a wheel holds, or without one the system's."""

    def __init__(self, name: str) -> None:
        file_name = f"lib{name}.dll" if sys.platform == "win32" else f"lib{name}.so.0"
        bundled = Path(__file__).with_name(file_name)
        self._library = ctypes.CDLL(str(bundled) if bundled.exists() else file_name)

    def declare(self, name: str, returns: Any, *arguments: Any) -> Callable[..., Any]:
        function = self._library[name]
        function.restype = returns
        function.argtypes = arguments
        return function
