"""A sheet's prose as lines, whatever it is written in. A plain sheet loads none of the code for markup."""

from rich.text import Text

from sheetkeeper.engine.fields.writing import PLAIN
from sheetkeeper.tui.drawing.lines import CHARACTERS_PER_CELL, first_lines, prose, text, wrapped


def in_full(source: str, markup: str, width: int, indent: int, most: int) -> list[Text]:
    """As much as fits in `most` lines."""
    if markup == PLAIN:
        return prose(source, width, indent, most=most)
    from sheetkeeper.tui.drawing.formatted import formatted

    return formatted(source, markup, width, indent, most)


def briefly(source: str, markup: str, width: int, indent: int, most: int) -> list[Text]:
    """The first few lines, without the gaps between its paragraphs."""
    start = source[: (most + 1) * max(1, width) * CHARACTERS_PER_CELL]
    room = width - indent
    if markup == PLAIN:
        lines = iter(wrapped(text(" ".join(start.split())), room))
    else:
        from sheetkeeper.tui.drawing.formatted import without_gaps

        lines = without_gaps(start, markup, room)
    return [text(" " * indent, line) for line in first_lines(lines, most, room)]


def as_one_line(source: str, markup: str, style: str) -> Text | None:
    """None if it is more than one line of a paragraph. `style` is for plain text."""
    if "\n" in source:
        return None
    if markup == PLAIN:
        return text((source, style))
    from sheetkeeper.tui.drawing.formatted import on_one_line

    return on_one_line(source, markup)
