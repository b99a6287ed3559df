"""Building and fitting lines of text. This is the one way that any string gets onto the screen."""

import math
from collections.abc import Iterable
from itertools import islice

from rich.cells import cell_len
from rich.console import Console
from rich.text import Span, Text

from sheetkeeper.words import clean, one_line

Piece = str | tuple[str, str] | Text
CHARACTERS_PER_CELL = 8  # At most. Markup takes room that is never drawn, such as a link's address.
_MEASURER = Console(force_terminal=False, width=80)
_NARROWEST = 4


def text(*pieces: Piece) -> Text:
    """One line, from strings, (string, style) pairs and other lines.

    Textual would read a plain string as markup and pass control characters on, so every string comes through here.
    """
    plain = ""
    spans: list[Span] = []
    for piece in pieces:
        start = len(plain)
        if isinstance(piece, str):
            plain += one_line(piece)
        elif isinstance(piece, Text):
            plain += piece.plain
            spans += [span.move(start) for span in piece.spans]
        else:
            words, style = piece
            plain += one_line(words)
            if style and words:
                spans.append(Span(start, len(plain), style))
    return Text(plain, end="", spans=spans)


def fitted(line: Text, width: int, *, right: bool = False) -> Text:
    """A line that is padded or cut to exactly `width` cells."""
    if line.cell_len <= width:
        gap = " " * (width - line.cell_len)
        return text(gap, line) if right else text(line, gap)
    line = line.copy()
    line.truncate(max(1, width), overflow="ellipsis", pad=True)
    return line


def cut(line: Text, width: int) -> Text:
    """A line of at most `width` cells."""
    return line if line.cell_len <= width else fitted(line, width)


def padded(line: Text, width: int) -> Text:
    """A line of at least `width` cells."""
    return fitted(line, max(width, line.cell_len))


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end of the line. The left one gives way."""
    if not right:
        return fitted(left, width)
    room = max(1, width - right.cell_len - 1)
    return text(fitted(left, room), " ", right)


def ruled(left: Text, right: Text, width: int) -> Text:
    """As `spread`, with a rule between the two."""
    gaps = 2 if right else 1
    rule = "─" * (width - left.cell_len - right.cell_len - gaps)
    return spread(text(left, " ", (rule, "rule")) if rule else left, right, width)


def wrapped(line: Text, width: int, indent: int = 0, *, hanging: int = 0) -> list[Text]:
    """A line broken to fit. Those after the first are indented by `hanging` more."""
    room = max(_NARROWEST, width - indent)
    if line.cell_len <= room:
        return [text(" " * indent, line)]
    first = line.wrap(_MEASURER, room)[0]
    lines = [text(" " * indent, first)]
    rest = line[len(first) :]
    spaces = len(rest) - len(rest.plain.lstrip())
    if rest := rest[spaces:]:
        for each in rest.wrap(_MEASURER, max(_NARROWEST, room - hanging)):
            lines.append(text(" " * (indent + hanging), each))
    return lines


def flowed(cells: Iterable[Text], width: int, gap: str, indent: int = 0, *, hanging: int = 0) -> list[Text]:
    """As many whole cells on each line as fit."""
    lines: list[Text] = []
    for cell in filter(None, cells):
        if not lines:
            lines += wrapped(cell, width, indent)
        elif lines[-1].cell_len + len(gap) + cell.cell_len <= width:
            lines[-1] = text(lines[-1], (gap, "faint"), cell)
        else:
            lines += wrapped(cell, width, indent + hanging)
    return lines


def prose(words: str, width: int, indent: int = 0, style: str = "", most: int | None = None) -> list[Text]:
    """Paragraphs, wrapped. With `most`, only as much is laid out as fills that many lines."""
    shown = words if most is None else words[: (most + 1) * max(1, width)]
    lines = []
    for paragraph in clean(shown).split("\n"):
        lines += wrapped(text((paragraph, style)), width, indent)
    if most is not None and (len(lines) > most or len(shown) < len(words)):
        lines[most - 1 :] = [text(" " * indent, more_to_read())]
    return lines


def more_to_read() -> Text:
    """The last line of prose that is cut short."""
    return text(("… enter opens the rest", "faint"))


def first_lines(lines: Iterable[Text], most: int, width: int) -> list[Text]:
    """At most `most` lines, which end in an ellipsis if there were more."""
    shown = list(islice(lines, most + 1))
    if len(shown) <= most:
        return shown
    last = shown[most - 1].copy()
    last.rstrip()
    return [*shown[: most - 1], cut(text(last, (" …", "faint")), width)]


def meter(now: int, maximum: int, cells: int) -> Text:
    """A bar that is empty only at 0, and full only at the maximum."""
    cells = min(cells, maximum)
    full = cells
    if now < maximum:
        full = min(cells - 1, math.ceil(now * cells / maximum))
    return text(("■" * full, "accent"), ("□" * (cells - full), "faint"))


def widest(labels: Iterable[str], most: int) -> int:
    return min(most, max(map(cell_len, labels), default=0))
