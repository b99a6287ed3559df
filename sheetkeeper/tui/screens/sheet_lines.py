"""The lines of the editor's rows. They are made from plain values, so those that a key leaves alone are reused."""

from functools import lru_cache

from rich.text import Text

from sheetkeeper.engine.fields.writing import PLAIN
from sheetkeeper.engine.sheet.tallies import Tally
from sheetkeeper.record import Record
from sheetkeeper.tui.drawing.any_prose import as_one_line, briefly, in_full
from sheetkeeper.tui.drawing.boxes import labelled
from sheetkeeper.tui.drawing.lines import cut, first_lines, flowed, padded, ruled, spread, text, wrapped

INDENT = 2
LEAST_ROOMY_HEIGHT = 18  # A lower panel has no lines to spare for gaps.
MOST_KEPT = 256  # More rows than a screen shows.
READING_WIDTH = 80
_LONGEST_LINE = 1000
WIDEST_ENTRY = 56  # Any further, and an entry's odds would be too far from its name.
_LEAST_ROOM_FOR_TRAITS = 8
_BRIEF_LINES = 2
_ROOMY_BRIEF_LINES = 3
_GAP = " · "


class Label(Record):
    words: str
    width: int
    indent: int = 0
    style: str = "faint"
    has_draft: bool = False

    def drawn(self) -> Text:
        draft = " ✎ draft" if self.has_draft else ""
        label = text(" " * self.indent, (self.words, self.style), (draft, "notice"))
        return text(padded(label, self.width), " ")


class Value(Record):
    words: str
    markup: str = PLAIN
    style: str = ""
    remark: tuple[str, str] = ("", "")  # What follows it, and in which style.


class Summary(Record):
    """What a group or an entry shows before it is opened."""

    traits: tuple[str, ...] = ()
    tally: Tally | None = None
    prose: str = ""
    markup: str = PLAIN


@lru_cache(MOST_KEPT)
def value_lines(label: Label, value: Value, most: int, width: int) -> list[Text]:
    """A value beside its label or, if it does not fit there, in at most `most` lines beneath it."""
    start = label.drawn()
    shown = as_one_line(value.words, value.markup, value.style) if len(value.words) <= _LONGEST_LINE else None
    width = min(width, READING_WIDTH)
    if shown is not None and start.cell_len + shown.cell_len <= width:
        return [text(start, shown or ("·", "faint"), value.remark)]
    return [start, *in_full(value.words, value.markup, width, label.indent + INDENT, most)]


@lru_cache(MOST_KEPT)
def tally_lines(label: Label, tally: Tally, width: int) -> list[Text]:
    return labelled(label.drawn(), tally, width, label.indent + INDENT)


@lru_cache(MOST_KEPT)
def check_lines(label: Label, odds: str, width: int) -> list[Text]:
    return [spread(label.drawn(), text(odds), min(width, label.width + len("  100%")))]


@lru_cache(MOST_KEPT)
def entry_lines(name: Label, summary: Summary | None, odds: str, is_roomy: bool, width: int) -> list[Text]:
    """An entry of a list. One that is open has no summary."""
    line = text(_arrow(summary), name.drawn())
    line_width = min(width, WIDEST_ENTRY) if odds else width
    if not summary:
        return [spread(line, text(odds), line_width)]
    room = line_width - len(odds) - INDENT if odds else line_width
    top, *below = _summed_up(line, summary, is_roomy, room)
    lines = [spread(top, text(odds), line_width), *below]
    if summary.prose:
        most = _ROOMY_BRIEF_LINES if is_roomy else _BRIEF_LINES
        lines += briefly(summary.prose, summary.markup, min(width, READING_WIDTH), 2 * INDENT, most)
    return lines


@lru_cache(MOST_KEPT)
def group_lines(label: str, name: str, summary: Summary | None, odds: str, is_roomy: bool, width: int) -> list[Text]:
    """A group that folds, such as a character's people. Its line is the title of its own section."""
    line = text(_arrow(summary), (label.upper(), "head"), (f"  {name}" if name else "", "bold"))
    if not summary or not (summary.traits or summary.tally):
        return [ruled(line, text(odds), width)]
    if not is_roomy:
        top, *below = _summed_up(text(line, "  "), summary, is_roomy, width)
        return [spread(top, text(odds), width), *below]
    return [ruled(line, text(odds), width), *_summed_up(text(" " * INDENT), summary, is_roomy, width, INDENT)]


def fault_lines(fault: str, indent: int, width: int) -> list[Text]:
    return wrapped(text((f"✗ {fault}", "bad")), width, indent + INDENT, hanging=2) if fault else []


def _arrow(summary: Summary | None) -> tuple[str, str]:
    return "› " if summary else "▾ ", "faint"


def _summed_up(start: Text, summary: Summary, is_roomy: bool, width: int, indent: int = 2 * INDENT) -> list[Text]:
    """Boxes and traits after the start of a line. Traits that do not fit go on beneath, where there is room."""
    *above, last = labelled(start, summary.tally, width, indent) if summary.tally else [start]
    traits = list(summary.traits)
    gap = _GAP if summary.tally else ""
    if not is_roomy:
        has_room = not summary.tally or last.cell_len + _LEAST_ROOM_FOR_TRAITS <= width
        told = gap + _GAP.join(traits) if traits and has_room else ""
        return [*above, cut(text(last, (told, "faint")), width)]
    while traits and last.cell_len + text(gap, traits[0]).cell_len <= width:
        last = text(last, (gap + traits.pop(0), "faint"))
        gap = _GAP
    below = flowed([text((trait[:_LONGEST_LINE], "faint")) for trait in traits], width, _GAP, indent)
    if not last.plain.strip():
        return first_lines(below, _ROOMY_BRIEF_LINES, width)
    return [*above, last, *first_lines(below, _BRIEF_LINES, width)]
