"""Results to stdout and problems to stderr, never with a control character from a user's text."""

import json
import math
import os
import sys
from collections.abc import Sequence
from typing import Any

from sheetkeeper.words import clean, one_line

GREEN, RED = "32", "31"


def say(text: str, colour: str = "") -> None:
    painted = colour and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    sys.stdout.write(f"\x1b[{colour}m{clean(text)}\x1b[0m\n" if painted else f"{clean(text)}\n")


def say_json(data: Any) -> None:
    try:
        line = json.dumps(data, default=str, allow_nan=False)
    except ValueError:
        line = json.dumps(_finite(data), default=str)
    sys.stdout.write(f"{line}\n")


def say_columns(rows: Sequence[Sequence[str]]) -> None:
    """Aligned on screen, wide characters included. The last cell of a row may be any length."""
    from rich.cells import cell_len

    cells = [[one_line(cell) for cell in row] for row in rows]
    columns = range(max(map(len, cells), default=0))
    widths = [min(40, max((cell_len(row[at]) for row in cells if at < len(row) - 1), default=0)) for at in columns]
    for row in cells:
        say("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False)).rstrip())


def complain(text: str) -> None:
    sys.stdout.flush()
    sys.stderr.write(f"{clean(text)}\n")


def _finite(value: Any) -> Any:
    """TOML has nan and inf, and JSON has not."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_finite(inner) for inner in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
