"""Results to stdout and problems to stderr, never with a control character from a user's text."""

import json
import math
import os
import sys
from collections.abc import Sequence

from sheetkeeper.cli import stdout
from sheetkeeper.words import clean, one_line

GREEN = "32"
RED = "31"

_WIDEST_COLUMN = 40


def say(text: str, colour: str = "") -> None:
    text = clean(text)
    if colour and _wants_colour():
        text = f"\x1b[{colour}m{text}\x1b[0m"
    stdout.write(f"{text}\n")


def say_json(data: object) -> None:
    try:
        line = json.dumps(data, default=_as_text, allow_nan=False)
    except ValueError:
        line = json.dumps(_finite(data), default=_as_text)
    stdout.write(f"{line}\n")


def say_columns(rows: Sequence[Sequence[str]]) -> None:
    """Rows that are aligned on screen, wide characters included. The last cell of a row may be any length."""
    from rich.cells import cell_len

    rows = [[one_line(cell) for cell in row] for row in rows]
    widths: dict[int, int] = {}
    for row in rows:
        for column, cell in enumerate(row[:-1]):
            width = min(cell_len(cell), _WIDEST_COLUMN)
            widths[column] = max(width, widths.get(column, 0))
    for row in rows:
        padded = []
        for column, cell in enumerate(row):
            padding = widths.get(column, 0) - cell_len(cell)
            padded.append(cell + " " * padding)
        say("  ".join(padded).rstrip())


def complain(text: str) -> None:
    stdout.flush()
    sys.stderr.write(f"{clean(text)}\n")


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return stdout.is_terminal() and stdout.enable_colour()


def _as_text(value: object) -> str:
    """A value that JSON lacks, such as a date or a fraction."""
    from decimal import Decimal
    from fractions import Fraction

    if isinstance(value, Fraction) and value.denominator > 1:
        # Unlike an int, a Decimal can be written with any number of digits.
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"
    return str(value)


def _finite(value: object) -> object:
    """`value` with nan and inf as text. TOML has them, and JSON has not."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_finite(inner) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value
