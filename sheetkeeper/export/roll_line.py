"""A log entry as one line to paste. A plain roll comes through here, so nothing heavy is imported."""

from collections.abc import Iterable

from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.words import one_line

_HEADINGS = ("round", "encounter")


def roll_line(entry: LogEntry, format: str, *, in_block: bool = False) -> str:
    """`Lark · “Pier Nine” · Savvy (hard) · 3d6kl2+3: [2, 5d, 4]+3 = 9 · success`.

    One that is `in_block` is a list item in Markdown, since bare lines would run together into one paragraph.
    """
    before_outcome = [
        _note(entry),
        _reversal(entry),
        _what(entry),
        _amendments(entry),
        _working(entry),
        *entry.beside,
    ]
    after_outcome = [entry.text, _modifiers(entry), *entry.notices, _origin(entry)]
    pieces = [
        *_tidied([entry.character], is_bold=True),
        *_tidied(before_outcome, is_bold=entry.kind in _HEADINGS),
        *_tidied([entry.outcome], is_bold=True),
        *_tidied(after_outcome, is_bold=False),
    ]
    if format == "text":  # The usual case, and a long log has many lines.
        return " · ".join(text for text, _ in pieces)

    from sheetkeeper.export.forums import FORUMS
    from sheetkeeper.export.run_writer import BOLD, write_runs
    from sheetkeeper.prose.tree import Run

    runs = [Run(text, BOLD) if is_bold else Run(text) for text, is_bold in pieces]
    line = " · ".join(write_runs([run], FORUMS[format]) for run in runs)
    return f"- {line}" if in_block and FORUMS[format].markup == "markdown" else line


def roll_block(entries: Iterable[LogEntry], format: str) -> str:
    """Several as one post."""
    return "\n".join(roll_line(entry, format, in_block=True) for entry in entries)


def _tidied(texts: list[str], *, is_bold: bool) -> list[tuple[str, bool]]:
    """Each text on one line, without those that are blank."""
    lines = [one_line(text).strip() for text in texts]
    return [(line, is_bold) for line in lines if line]


def _note(entry: LogEntry) -> str:
    note = entry.note.strip()
    return f"“{note}”" if note else ""


def _reversal(entry: LogEntry) -> str:
    return entry.kind if entry.is_reversal else ""


def _what(entry: LogEntry) -> str:
    is_aimed = entry.target and entry.kind != "loot"  # Loot's text says whom it came from.
    return f"{entry.what} {entry.towards or 'vs'} {entry.target}" if is_aimed else entry.what


def _amendments(entry: LogEntry) -> str:
    return ", ".join(entry.amendments_told)


def _working(entry: LogEntry) -> str:
    dice = ": ".join(filter(None, [entry.notation, entry.working]))
    total = "" if entry.total is None else str(entry.total)
    return " = ".join(filter(None, [dice, total]))


def _modifiers(entry: LogEntry) -> str:
    """Nothing if the only one is that of the very item that was rolled."""
    labels = [modifier.rpartition(" ")[0] for modifier in entry.modifiers]
    if not labels or (entry.replay and labels == [entry.replay.label]):
        return ""
    return f"with {', '.join(entry.modifiers)}"


def _origin(entry: LogEntry) -> str:
    """Dice that someone could have chosen say so. The others claim nothing, for anyone can edit a log."""
    if entry.dice == "seeded":
        return f"dice seeded with “{entry.seed}”" if entry.seed else "dice seeded"
    return "dice entered by hand" if entry.dice == "entered" else ""
