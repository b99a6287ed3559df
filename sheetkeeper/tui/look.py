"""Colours, and the one way that text gets onto the screen."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text
from rich.theme import Theme as RichTheme
from textual.theme import Theme

from sheetkeeper.words import clean, one_line

THEMES = {
    "dark": Theme(
        "dark",
        primary="#e2b45c",
        secondary="#9a9ca8",
        foreground="#e6e3da",
        background="#191b20",
        surface="#22252c",
        panel="#353a46",
        success="#8fcb85",
        error="#f28b82",
        warning="#86b7e8",
        dark=True,
    ),
    "light": Theme(
        "light",
        primary="#8a4b08",
        secondary="#69645a",
        foreground="#25221d",
        background="#faf6ec",
        surface="#f1ebdb",
        panel="#e2d7ba",
        success="#22692c",
        error="#b3261e",
        warning="#1f5c99",
        dark=False,
    ),
}

Piece = str | tuple[str, str] | Text
_MEASURER = Console(force_terminal=False, width=80)


def styles(theme: Theme) -> RichTheme:
    """The names of the styles that rows are drawn with."""
    named = {
        "head": f"bold {theme.primary}",
        "accent": theme.primary,
        "faint": f"{theme.secondary}",
        "good": f"{theme.success}",
        "bad": f"{theme.error}",
        "notice": f"{theme.warning}",
        "dropped": f"strike {theme.secondary}",
        "cursor": f"on {theme.panel}",
    }
    return RichTheme(named)


def text(*pieces: Piece) -> Text:
    """One line, from strings, (string, style) pairs and other lines.

    Textual would read a plain string as markup and pass control characters on, so every string comes through here.
    """
    line = Text(end="")
    for piece in pieces:
        if isinstance(piece, Text):
            line.append_text(piece)
        elif isinstance(piece, str):
            line.append(one_line(piece))
        else:
            line.append(one_line(piece[0]), piece[1])
    return line


def fitted(line: Text, width: int, *, right: bool = False) -> Text:
    """Exactly `width` cells."""
    if line.cell_len <= width:
        gap = " " * (width - line.cell_len)
        return text(gap, line) if right else text(line, gap)
    line = line.copy()
    line.truncate(max(1, width), overflow="ellipsis", pad=True)
    return line


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end of the line. The left one gives way."""
    return text(fitted(left, max(1, width - right.cell_len - 1)), " ", right) if right else fitted(left, width)


def wrapped(line: Text, width: int, indent: int = 0, *, hanging: int = 0) -> list[Text]:
    """Lines after the first are indented by `hanging` more."""
    room = max(4, width - indent)
    if line.cell_len <= room:
        return [text(" " * indent, line)]
    first = line.wrap(_MEASURER, room)[0]
    rest = line[len(first) :]
    rest = rest[len(rest) - len(rest.plain.lstrip()) :]
    more = list(rest.wrap(_MEASURER, max(4, room - hanging))) if rest else []
    return [text(" " * indent, first), *(text(" " * (indent + hanging), each) for each in more)]


def flowed(cells: Iterable[Text], width: int, gap: str, indent: int = 0, *, hanging: int = 0) -> list[Text]:
    """As many whole cells on each line as fit."""
    lines: list[Text] = []
    for cell in filter(None, cells):
        if lines and lines[-1].cell_len + len(gap) + cell.cell_len <= width:
            lines[-1] = text(lines[-1], (gap, "faint"), cell)
        else:
            lines += wrapped(cell, width, indent + hanging * bool(lines))
    return lines


def prose(words: str, width: int, indent: int = 0, style: str = "", most: int | None = None) -> list[Text]:
    """Paragraphs, wrapped. With `most`, only as much is laid out as fills that many lines."""
    shown = words if most is None else words[: (most + 1) * max(1, width)]
    lines = [line for part in clean(shown).split("\n") for line in wrapped(text((part, style)), width, indent)]
    if most is not None and (len(lines) > most or len(shown) < len(words)):
        lines[most - 1 :] = [text(" " * indent, (f"… {len(words.split()):,} words in all; enter opens them", "faint"))]
    return lines


def meter(now: int, maximum: int, cells: int) -> Text:
    """A bar that is empty only at 0, and full only at the maximum."""
    cells = min(cells, maximum)
    full = cells if now >= maximum else min(cells - 1, -(-now * cells // maximum))
    return text(("■" * full, "accent"), ("□" * (cells - full), "faint"))


def widest(labels: list[str], most: int) -> int:
    return min(most, max(map(cell_len, labels), default=0))
