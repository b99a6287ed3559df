"""One row of a panel, which may take several lines."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from sheetkeeper.tui.drawing.lines import prose

Draw = Callable[[int], Sequence[Text]]


class Row(NamedTuple):
    draw: Draw  # Called with the width, and only when the row comes into view.
    item: object = None  # What the row stands for. The cursor passes over rows without one.
    key: object = None  # By which the cursor finds the row again among new ones.


def fixed(*lines: Text) -> Row:
    """A row that is the same at any width."""
    return Row(lambda width: lines)


def note(words: str, style: str = "faint") -> Row:
    """A row of wrapped text."""
    return Row(lambda width: prose(words, width, style=style))
