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
_SEARCHED = ("character", "what", "target", "notation", "outcome", "note", "text")
# JSON allows these as they are, but they would steer a terminal, or end the line for some readers.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


class LogEntry(NamedTuple):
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
        stated = {key: value for key, value in self._asdict().items() if key != "report" and (value or value == 0)}
        return stated | dict(self.report)


_SHAPES: dict[str, Any] = {"faces": [int], "notices": [str], "steps": [str], "total": int | float, "success": bool}
_SHAPES |= {"replay": dict, "report": ()}


class Log:
    def __init__(self, folder: Path) -> None:
        self.path = folder / LOG

    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0

    def append(self, entries: Iterable[LogEntry]) -> None:
        lines = "".join(json.dumps(entry.as_json(), ensure_ascii=False) + "\n" for entry in entries)
        if not lines:
            return
        data = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", lines).encode()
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

    def newest_first(self, *, who: str = "", text: str = "", until: int | None = None) -> Iterator[LogEntry]:
        """Entries before the byte offset `until` that hold each word of `text`.

        `who` is a sheet's file stem, or the start of any word of a name; but Bandit 1 is not Bandit 10.
        """
        who, words = who.lower().strip(), text.lower().split()
        named = re.compile(rf"(?<!\w){re.escape(who)}{'(?![0-9])' * who[-1:].isdigit()}").search
        for data in self._objects([who, *words], until):
            name, file = (str(data.get(key, "")).lower() for key in ("character", "sheet"))
            theirs = not who or named(name) or who == file[:-5]
            if theirs and (not words or all(map(_searched(data).__contains__, words))) and (entry := _entry(data)):
                yield entry

    def holding(self, *texts: str) -> Iterator[LogEntry]:
        """Newest first, at least every entry whose values hold all of `texts`."""
        return filter(None, map(_entry, self._objects(texts, None)))

    def _objects(self, texts: Iterable[str], until: int | None) -> Iterator[dict[str, Any]]:
        """Those that could hold `texts`, newest first. Looking at the raw bytes is far quicker than parsing them."""
        finders = [_pattern(text).search for text in texts if text]
        for block in self._blocks(until):
            lowered = block.lower()
            if all(find(lowered) for find in finders):
                lines = list(zip(lowered.split(b"\n"), block.split(b"\n"), strict=True))
                for find in finders:
                    lines = [pair for pair in lines if find(pair[0])]
                yield from filter(None, (_object(line) for _, line in reversed(lines)))

    def _blocks(self, until: int | None) -> Iterator[bytes]:
        """Runs of whole lines, last first. The file is not held open in between."""
        end, carried = self.size() if until is None else until, [b""]
        while end > 0:
            start = max(0, end - _BLOCK)
            try:
                with self.path.open("rb") as file:
                    file.seek(start)
                    chunk = file.read(end - start)
            except FileNotFoundError:
                return
            head, found, tail = (b"", b"\n", chunk) if start == 0 else chunk.partition(b"\n")
            if found:
                yield b"".join([tail, *reversed(carried)])
                carried = []
            carried.append(head)
            end = start


def _pattern(text: str) -> re.Pattern[bytes]:
    """Finds `text` in JSON whose ASCII letters are in lower case: in any case, escaped or not, but not in a key."""

    def spellings(letter: str) -> bytes:
        cases = {letter, letter.lower(), letter.upper()}
        spelled = {json.dumps(case, ensure_ascii=escaped)[1:-1] for case in cases for escaped in (False, True)}
        return b"|".join({re.escape(each.encode(errors="replace").lower()) for each in spelled})

    return re.compile(b"".join(b"(?:%s)" % spellings(letter) for letter in text) + rb'(?![a-z_]*":)')


def _searched(data: Mapping[str, Any]) -> str:
    texts = [str(data.get("time", ""))[:10], *map(data.get, _SEARCHED)]
    texts += notices if isinstance(notices := data.get("notices"), list | tuple) else ()
    return "\n".join([text for text in texts if isinstance(text, str)]).lower()


def _object(line: bytes) -> dict[str, Any] | None:
    """None for a line that is torn, or holds something else."""
    try:
        data = _DECODER.decode(line.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def _entry(data: Mapping[str, Any]) -> LogEntry | None:
    """A key of the wrong shape is dropped."""
    known: dict[str, Any] = {}
    report = {}
    for key, value in data.items():
        shape = _SHAPES.get(key, str)
        if key not in LogEntry._field_defaults:
            if type(value) is int:
                report[key] = value
        elif isinstance(shape, list):
            if isinstance(value, list) and all(isinstance(each, shape[0]) for each in value):
                known[key] = value
        elif isinstance(value, shape):
            known[key] = value
    return LogEntry(**known, report=report) if known else None
