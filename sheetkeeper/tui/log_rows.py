"""The rows of the roll log."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from rich.text import Text

from sheetkeeper.store.log import LogEntry
from sheetkeeper.tui.look import Piece, flowed, text
from sheetkeeper.tui.panel import Row
from sheetkeeper.words import percent

_DROPPED = re.compile(r"(?<=[\[ ])-?[\d.]+[!pruo^v]*(?:d[*_]*|[*_]+d)(?=[,\]])")
_LONGEST_WORKING = 240
_DICE = {"entered": "entered by hand", "seeded": "seeded"}


def log_rows(entries: Iterable[LogEntry], today: str) -> Iterator[Row]:
    return (Row(partial(_draw, entry, today), entry, entry.id or None) for entry in entries)


def _draw(entry: LogEntry, today: str, width: int) -> list[Text]:
    when = entry.time[11:16] if entry.time[:10] == today else entry.time[:10]
    what = (entry.kind if entry.steps else entry.what) + (f" → {entry.target}" if entry.target else "")
    cells = [text((when, "faint")), text((entry.character, "bold")), text(what, " (reroll)" if entry.reroll_of else "")]
    if entry.total is not None:
        cells += [_roll(entry, with_notation=entry.kind == "roll" or width > 100), _outcome(entry)]
    cells += [
        text((_DICE.get(entry.dice, ""), "notice")),
        text((f"“{entry.note[:400]}”" if entry.note else "", "faint")),
    ]
    more = [text(entry.text[:400]), *(text((f"! {notice[:400]}", "notice")) for notice in entry.notices[:5])]
    if entry.total is None:
        cells[2], more = text(what, ": ", more[0]), []
    return flowed([*cells, *more], width, "  ", hanging=7)


def _roll(entry: LogEntry, *, with_notation: bool) -> Text:
    working = text(entry.working[:_LONGEST_WORKING], "…" if len(entry.working) > _LONGEST_WORKING else "")
    working.highlight_regex(_DROPPED, "dropped")
    notation: Piece = (f"{entry.notation[:_LONGEST_WORKING]}: ", "faint" if entry.what else "") if with_notation else ""
    return text(notation, working, " = ", (str(entry.total), "head"))


def _outcome(entry: LogEntry) -> Text:
    if not entry.outcome:
        return text()
    found = re.fullmatch(r"(~?)(\d{1,2000}(?:/[1-9]\d{0,2000})?)", entry.chance)
    chance = f" · odds {found[1]}{percent(Fraction(found[2]))}" if found else ""
    verdict = (f"✓ {entry.outcome}", "good") if entry.success else (f"✗ {entry.outcome}", "bad")
    return text(verdict, (chance, "faint"))
