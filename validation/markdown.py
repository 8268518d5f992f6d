"""The rows of a table."""

from collections.abc import Sequence


def table_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def table_head(columns: Sequence[str]) -> str:
    return table_row(columns) + "\n" + table_row(["-"] * len(columns))
