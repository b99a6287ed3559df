"""The roll log: one JSON object a line, only ever appended to, and read from its end."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sheetkeeper.store.files import write_target
from sheetkeeper.store.folders import LOG

_BLOCK = 1 << 16


class Entry(NamedTuple):
    """One line of the log. docs/files.md explains each key."""

    id: str = ""
    time: str = ""
    kind: str = "roll"  # Or "check", "action", "undo", "redo".
    character: str = ""
    sheet: str = ""
    copy: str = ""
    what: str = ""
    target: str = ""
    notation: str = ""
    working: str = ""
    faces: Sequence[int] = ()
    total: float | None = None
    outcome: str = ""
    success: bool | None = None
    chance: str = ""  # A fraction, with ~ before it if it is not exact.
    dice: str = ""  # "fair", "seeded" or "entered".
    seed: str = ""
    note: str = ""
    text: str = ""  # What an action did, or what a hit would do.
    notices: Sequence[str] = ()
    reroll_of: str = ""
    applies: str = ""
    steps: Sequence[str] = ()  # The entries that an undo or redo is about.
    replay: Mapping[str, Any] = {}  # How to make this check again, and how to apply it.
    report: Mapping[str, int] = {}  # Written as keys of their own, such as "raw_damage".

    def as_json(self) -> dict[str, Any]:
        stated = {key: value for key, value in self._asdict().items() if value not in ("", (), [], {}, None)}
        return {key: value for key, value in stated.items() if key != "report"} | dict(self.report)

    @property
    def searched(self) -> str:
        words = [self.time[:10], self.character, self.what, self.target, self.notation, self.outcome, self.note]
        return "\n".join([*words, self.text, *self.notices]).casefold()


_SHAPES: dict[str, Any] = {"faces": [int], "notices": [str], "steps": [str], "total": int | float, "success": bool}
_SHAPES |= {"replay": dict, "report": ()}


class Log:
    def __init__(self, folder: Path) -> None:
        self.path = folder / LOG

    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0

    def append(self, entries: Iterable[Entry]) -> None:
        lines = "".join(json.dumps(entry.as_json(), ensure_ascii=False) + "\n" for entry in entries)
        if not lines:
            return
        data = lines.encode("utf-8", "backslashreplace")
        try:
            # One unbuffered write in append mode, so that lines from several processes never mix.
            with write_target(self.path).open("a+b", buffering=0) as file:
                if file.seek(0, os.SEEK_END):
                    file.seek(-1, os.SEEK_END)
                    data = data if file.read(1) == b"\n" else b"\n" + data  # Leave a torn line to itself.
                while data:  # A short write means a full disk, which the next write then reports.
                    data = data[file.write(data) :]
        except OSError as error:
            raise OSError(error.errno, error.strerror, error.filename or str(self.path)) from None

    def newest_first(
        self, *, who: str = "", text: str = "", since: int = 0, until: int | None = None
    ) -> Iterator[Entry]:
        """Entries between two byte offsets that hold each word of `text`.

        `who` is a sheet's file stem, or the start of any word of a name; but Bandit 1 is not Bandit 10.
        """
        who, words = who.casefold().strip(), text.casefold().split()
        named = re.compile(rf"(?<!\w){re.escape(who)}{'(?![0-9])' * who[-1:].isdigit()}").search
        for entry in self.holding(who, *words, since=since, until=until):
            theirs = not who or named(entry.character.casefold()) or who == entry.sheet[:-5].casefold()
            if theirs and all(word in entry.searched for word in words):
                yield entry

    def holding(self, *texts: str, since: int = 0, until: int | None = None) -> Iterator[Entry]:
        """Newest first, at least every entry whose line holds all of `texts`."""
        needles = [json.dumps(text.casefold(), ensure_ascii=False)[1:-1] for text in texts if text]
        for block in self._blocks(since, until):
            yield from filter(None, map(_read, _candidates(block, needles)))

    def whole_size(self) -> int:
        """The size up to the last line end: another process may be in the middle of a line."""
        if not (size := self.size()):
            return 0
        with self.path.open("rb") as file:
            start = file.seek(max(0, size - _BLOCK))
            tail = file.read(size - start)
        last = tail.rpartition(b"\n")[2]
        return size if not last or _read(last.decode("utf-8", "replace")) else size - len(last)

    def _blocks(self, since: int, until: int | None) -> Iterator[str]:
        """Runs of whole lines, last first. The file is not held open in between."""
        end, carried = self.size() if until is None else until, [b""]
        while end > since:
            start = max(since, end - _BLOCK)
            try:
                with self.path.open("rb") as file:
                    file.seek(start)
                    chunk = file.read(end - start)
            except FileNotFoundError:
                return
            head, found, tail = (b"", b"\n", chunk) if start == since else chunk.partition(b"\n")
            if found:
                yield b"".join([tail, *reversed(carried)]).decode("utf-8-sig", "replace")
                carried = []
            carried.append(head)
            end = start


def _candidates(block: str, needles: list[str]) -> list[str]:
    """The lines that could match, newest first. Looking at the raw text is far quicker than parsing it."""

    def could_match(text: str) -> bool:
        folded = text.casefold()
        return all(needle in folded for needle in needles) or "\\u" in text

    if not needles:
        return block.split("\n")[::-1]
    return [line for line in reversed(block.split("\n")) if could_match(line)] if could_match(block) else []


def _read(line: str) -> Entry | None:
    """None for a line that is torn or is no entry. A key of the wrong shape is dropped."""
    try:
        data = json.loads(line, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict):
        return None
    known: dict[str, Any] = {}
    report = {}
    for key, value in data.items():
        shape = _SHAPES.get(key, str)
        if key not in Entry._field_defaults:
            if type(value) is int:
                report[key] = value
        elif isinstance(shape, list):
            if isinstance(value, list) and all(isinstance(each, shape[0]) for each in value):
                known[key] = value
        elif isinstance(value, shape):
            known[key] = value
    return Entry(**known)._replace(report=report) if known else None
