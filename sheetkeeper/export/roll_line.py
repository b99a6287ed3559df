"""An entry of the log as one line to paste. A plain roll comes through here, so nothing heavy is imported."""

from sheetkeeper.export.markup import MARKUPS
from sheetkeeper.store.log import LogEntry
from sheetkeeper.words import one_line

ROLL_FORMATS = ("markdown", "bbcode", "text")


def roll_line(entry: LogEntry, format: str) -> str:
    """`Lark · “Pier Nine” · Savvy (hard) · 3d6kl2+3: [2, 5d, 4]+3 = 9 · success`."""
    markup = MARKUPS[format]
    plain, bold = markup.escape, markup.bold
    pieces = [
        (bold, entry.character),
        (plain, entry.note.strip() and f"“{entry.note.strip()}”"),
        (plain, entry.kind if entry.kind in ("undo", "redo") else ""),
        (plain, f"{entry.what} vs {entry.target}" if entry.target else entry.what),
        (plain, "reroll" if entry.reroll_of else ""),
        (plain, _working(entry)),
        (bold, entry.outcome),
        *((plain, text) for text in (entry.text, *entry.notices, _origin(entry))),
    ]
    return " · ".join(styled(line) for styled, text in pieces if (line := one_line(text).strip()))


def _working(entry: LogEntry) -> str:
    dice = ": ".join(filter(None, [entry.notation, entry.working]))
    return dice if entry.total is None else f"{dice} = {entry.total}"


def _origin(entry: LogEntry) -> str:
    """Dice that someone could have chosen say so. The others claim nothing, for anyone can edit a log."""
    if entry.dice == "seeded":
        return f"dice seeded with “{entry.seed}”" if entry.seed else "dice seeded"
    return "dice entered by hand" if entry.dice == "entered" else ""
