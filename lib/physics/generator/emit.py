"""Writes numbers as C++ arrays."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

_COLUMNS = 120


@dataclass(frozen=True)
class Array:
    """One flat std::array. Values with several axes are written in row-major order."""

    name: str
    about: str
    values: ArrayLike
    element_type: str = "double"
    number_format: str = ".6g"


def _comment(text: str, mark: str) -> list[str]:
    return textwrap.wrap(text, _COLUMNS, initial_indent=mark, subsequent_indent=mark)


def _number(value: float, number_format: str) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", format(value, number_format))


def _definition(array: Array) -> list[str]:
    values = np.asarray(array.values, dtype=np.float64).ravel()
    if not np.isfinite(values).all():
        raise ValueError(f"{array.name} is not finite")
    numbers = " ".join(_number(value, array.number_format) + "," for value in values)
    return [
        "",
        *_comment(array.about, "/// "),
        f"constexpr std::array<{array.element_type}, {values.size}> {array.name}{{",
        *(line.replace(" ", "") for line in textwrap.wrap(numbers, _COLUMNS, break_on_hyphens=False)),
        "};",
    ]


def write_arrays(path: Path, origin: str, arrays: Iterable[Array]) -> None:
    """The file is meant for one source file, which includes <array> and then it, inside a namespace."""
    lines = ["// Written by lib/physics/generator; do not edit. See NOTICE.", *_comment(origin, "// ")]
    for array in arrays:
        lines += _definition(array)
    path.write_text("\n".join(lines) + "\n", encoding="ascii")
