"""The log: one JSON object a line, only ever appended to, and read in blocks."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Protocol

from sheetkeeper.errors import Refusal
from sheetkeeper.record import Record
from sheetkeeper.store.access import Access
from sheetkeeper.store.folders import LOG
from sheetkeeper.store.log_entry import LogEntry, entry_in
from sheetkeeper.store.log_notes import NO_NOTES, LaterNotes, Notes, with_notes
from sheetkeeper.store.log_query import LogQuery
from sheetkeeper.store.log_search import all_found, lines_holding, may_hold_key

MAX_LINE = 4 * 1024 * 1024  # A longer one is passed over, as a torn one is.

RECENT = 256 * 1024  # How far back the history of a pool is followed. Each hit reads that much.

_RECENT_NOTES = 4 * 1024 * 1024  # How far back notes are recalled from: some ten thousand rolls.
OUT_OF_ORDER = 4 * 1024 * 1024  # How much of what is too early may lie below an entry that is wanted by its date.
_NEARBY = 1024 * 1024  # How far above an entry something may lie that refers to it.
_BLOCK = 1 << 16
_RENAME_MARK = b'"renamed_from"'
# JSON allows these as they are, but they would steer a terminal, or end the line for some readers.
_UNSAFE = "[\x7f-\x9f\u2028\u2029\ud800-\udfff]"

_LONGEST_REMEMBERED = 4096
_remembered = lru_cache(maxsize=128)(entry_in)  # The app reads the newest lines again after every roll.


class _Block(Record):
    """A run of whole lines."""

    start: int
    content: bytes
    rename: LogEntry | None = None  # If it is the one line that records a rename.
    notes: Notes = NO_NOTES  # Those that its rolls were given later.


class _Reader:
    """Gives what a query wants of each block. It is told of each rename that it passes, either way."""

    def __init__(self, query: LogQuery | None, *, is_for_merges: bool = False) -> None:
        self._query = query or LogQuery()
        self._is_for_merges = is_for_merges
        self._moved: dict[str, str] = {}  # The present name of each file that is renamed further down.
        self._replaced: list[tuple[str, str]] = []  # For each rename passed, what `_moved` held until then.
        self._patterns = self._query.patterns(self._moved)

    def pass_upward(self, rename: LogEntry) -> None:
        old = rename.renamed_from
        self._replaced.append((old, self._moved.get(old, old)))
        self._move(old, self._moved.get(rename.sheet, rename.sheet))

    def pass_downward(self) -> None:
        self._move(*self._replaced.pop())

    def in_time(self, blocks: Iterable[_Block]) -> Iterator[_Block]:
        """Without the blocks that are too early, up to a long run of them: a merge or a clock can upset the order."""
        too_early = 0
        for block in blocks:
            if block.rename:
                yield block
            elif self._query.is_too_early(block.content):
                too_early += len(block.content)
                if too_early > OUT_OF_ORDER:
                    return
            else:
                too_early = 0
                yield block

    def may_want(self, content: bytes) -> bool:
        return all_found(self._patterns, content)

    def entries(self, content: bytes, notes: Notes, *, upward: bool = False) -> Iterator[LogEntry]:
        if self._query.rules_out(content):
            return
        if notes:
            content = with_notes(content, notes)
        lines = lines_holding(self._patterns, content)
        for line in reversed(lines) if upward else lines:
            entry = _remembered(line) if upward and len(line) < _LONGEST_REMEMBERED else entry_in(line)
            if entry and self._moved:
                entry = entry.with_files(self._moved)
            if entry and not self._is_left_out(entry) and self._query.matches(entry):
                yield entry

    def _is_left_out(self, entry: LogEntry) -> bool:
        return bool(entry.renamed_from or entry.note_of) or (entry.is_only_for_merges and not self._is_for_merges)

    def _move(self, file: str, present_name: str) -> None:
        self._moved[file] = present_name
        self._patterns = self._query.patterns(self._moved)


class _Span(Record):
    """Where a block is, to be read again."""

    start: int
    length: int
    is_rename: bool
    notes: Notes


class History(Protocol):
    """What is asked of a log to learn what became of a roll."""

    def newest_first(self, query: LogQuery | None = None) -> Iterator[LogEntry]: ...

    def about(self, id: str) -> list[LogEntry]: ...


class Log:
    """Entries come with their latest notes and the present names of their files. Those that say so are left out."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / LOG
        self.access = Access(folder)

    def size(self) -> int:
        """How far it is to be read: never into the entries of a transaction that is still being saved."""
        with self.access.reading():
            return self.path.stat().st_size if self.path.is_file() else 0

    def whereabouts(self) -> str:
        """What tells this folder from its clones, and says nothing about anyone: its number in the file system."""
        try:
            return f"{self.path.parent.stat().st_ino:x}"
        except OSError:  # It is yet to be made.
            return ""

    def append(self, entries: Iterable[LogEntry]) -> None:
        """Add all of these, or none."""
        from sheetkeeper.store.journal import save  # Reading needs none of the code that saves.

        if lines := as_lines(entries):
            with self.access.writing():
                save(self.path.parent, [], lines)

    def newest_first(self, query: LogQuery | None = None, until: int | None = None) -> Iterator[LogEntry]:
        """The entries that `query` wants, of those before the byte offset `until`."""
        reader = _Reader(query)
        later = LaterNotes()
        size = self.size()
        if until is None:
            until = size
        elif until < size:
            for rename in reversed(self.renames_since(until)):
                reader.pass_upward(rename)
            for content in self._lines_since(until):
                later.pass_upward(content)
        for block in reader.in_time(self._blocks(until, later)):
            if block.rename:
                reader.pass_upward(block.rename)
            else:
                yield from reader.entries(block.content, block.notes, upward=True)

    def oldest_first(self, query: LogQuery | None = None, last: int | None = None) -> Iterator[LogEntry]:
        """The entries that `query` wants, or the `last` so many of them. One block is held at a time."""
        reader = _Reader(query)
        spans, surplus = self._spans_back(reader, last)
        return islice(self._entries_in(reversed(spans), reader), surplus, None)

    def about(self, id: str) -> list[LogEntry]:
        """An entry or a group and all that refer to it, oldest first. A merge may have repeated or moved a line."""
        query = LogQuery(id=id)
        reader = _Reader(query)
        found: dict[str, LogEntry] = {}
        far_enough = -1
        for block in self._blocks(self.size(), LaterNotes()):
            if block.rename:
                reader.pass_upward(block.rename)
                continue
            entries = list(reader.entries(block.content, block.notes, upward=True))
            for entry in entries:
                found.pop(entry.id, None)
                found[entry.id] = entry
            if any(id in (entry.id, entry.group) for entry in entries):
                far_enough = max(0, block.start - _NEARBY)
                if query.rules_out(self._read(far_enough, block.start - far_enough)):
                    break
            if block.start < far_enough:
                break
        return list(reversed(found.values()))

    def recent_bytes(self) -> bytes:
        size = self.size()
        return self._read(max(0, size - RECENT), RECENT) if size else b""

    def about_pools(self) -> list[LogEntry]:
        """The recent entries that change a pool or a count, or take such a change back, oldest first."""
        keys = [b'"pools"', b'"counts"', b'"steps"']
        return list(self._recent_holding(keys, RECENT, _Reader(None, is_for_merges=True)))[::-1]

    def with_a_note(self, query: LogQuery | None = None) -> Iterator[LogEntry]:
        """The recent entries that have a note, newest first."""
        return self._recent_holding([b'"note"'], _RECENT_NOTES, _Reader(query))

    def about_characters(self, query: LogQuery) -> Iterator[LogEntry]:
        """The recent entries of the characters that `query` wants, newest first."""
        return self._recent_holding([b'"sheet"'], _RECENT_NOTES, _Reader(query))

    def renames_since(self, offset: int) -> list[LogEntry]:
        """The renames from that byte offset on, oldest first."""
        renames = [rename for content in self._lines_since(offset) for rename in _renames_in(content)]
        return renames[::-1]

    def _lines_since(self, offset: int) -> Iterator[bytes]:
        """Runs of lines, from the end up to that byte offset."""
        for start, content in self._runs_of_lines(self.size()):
            yield content[max(0, offset - start) :]
            if start <= offset:
                return

    def _recent_holding(self, keys: list[bytes], reach: int, reader: _Reader) -> Iterator[LogEntry]:
        """The entries in the last `reach` bytes that have one of some keys, newest first."""
        size = self.size()
        for block in self._blocks(size, LaterNotes()):
            if block.rename:
                reader.pass_upward(block.rename)
            else:
                recent = block.content[max(0, size - reach - block.start) :]
                if block.notes:
                    recent = with_notes(recent, block.notes)
                if reader.may_want(recent) and any(key in recent for key in keys):
                    lines = filter(re.compile(b"|".join(keys)).search, recent.split(b"\n"))
                    yield from reader.entries(b"\n".join(lines), NO_NOTES, upward=True)
            if block.start <= size - reach:
                return

    def _spans_back(self, reader: _Reader, last: int | None) -> tuple[list[_Span], int]:
        """The blocks from the end up to the `last` entries, and how many earlier entries the top one holds as well."""
        spans = []
        found = 0
        for start, content, rename, notes in reader.in_time(self._blocks(self.size(), LaterNotes())):
            if last is not None and found >= last:
                break
            if rename:
                reader.pass_upward(rename)
            elif last is not None:
                count = sum(1 for _ in reader.entries(content, notes))
                found += count
                if not count:
                    continue
            spans.append(_Span(start, len(content), is_rename=rename is not None, notes=notes))
        return spans, max(0, found - (last or 0))

    def _entries_in(self, spans: Iterable[_Span], reader: _Reader) -> Iterator[LogEntry]:
        for span in spans:
            if span.is_rename:
                reader.pass_downward()
            else:
                yield from reader.entries(self._read(span.start, span.length), span.notes)

    def _blocks(self, until: int, later: LaterNotes) -> Iterator[_Block]:
        """Last first. A rename changes what older lines mean, so it is a block of its own."""
        for start, content in self._runs_of_lines(until):
            if may_hold_key(content, _RENAME_MARK):
                for block in _split_at_renames(start, content):
                    yield block._replace(notes=later.pass_upward(block.content))
            else:
                yield _Block(start, content, notes=later.pass_upward(content))

    def _runs_of_lines(self, end: int) -> Iterator[tuple[int, bytes]]:
        """Whole lines with their offset, last first. The file is not held open in between."""
        line_end = end  # Of the line that starts further up.
        while end > 0:
            start = max(0, end - _BLOCK)
            try:
                chunk = self._read(start, end - start)
                first_line = chunk.find(b"\n") + 1 if start else 0
                if first_line or not start:
                    yield start + first_line, self._completed(chunk[first_line:], end, line_end)
                    line_end = start + first_line
            except FileNotFoundError:
                return
            end = start

    def _completed(self, lines: bytes, end: int, line_end: int) -> bytes:
        """Lines that break off at `end`, with the rest of the last one or, if that is too long, without it."""
        last_line = lines.rfind(b"\n") + 1
        length = len(lines) - last_line + line_end - end
        if length > MAX_LINE + len(b"\r\n"):
            return lines[:last_line]
        return lines + self._read(end, line_end - end) if line_end > end else lines

    def _read(self, start: int, length: int) -> bytes:
        with self.path.open("rb", buffering=0) as file:
            file.seek(start)
            return file.read(length)


def lines_in(path: Path, last_bytes: int | None = None) -> Iterator[bytes]:
    """Every line of a log or of a copy of one, as it stands. Of its `last_bytes`, the first may be cut."""
    if path.is_file():
        with path.open("rb", buffering=_BLOCK) as file:
            if last_bytes is not None:
                file.seek(max(0, path.stat().st_size - last_bytes))
            yield from file


def as_lines(entries: Iterable[LogEntry]) -> bytes:
    """Log entries as the file holds them."""
    lines = "".join(json.dumps(entry.as_json(), ensure_ascii=False) + "\n" for entry in entries)
    if not lines.replace("\n", "").isprintable():  # Most are, and spare a command the making of that pattern.
        lines = re.sub(_UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", lines)
    data = lines.encode()
    if len(data) > MAX_LINE and max(map(len, data.split(b"\n"))) > MAX_LINE:
        raise Refusal("a log entry can take 4 MB at most; shorten its note")
    return data


def _split_at_renames(start: int, content: bytes) -> Iterator[_Block]:
    """Last first."""
    end = len(content)
    line_start = end + 1
    for line in reversed(content.split(b"\n")):
        line_start -= len(line) + 1
        for rename in _renames_in(line):
            next_line = line_start + len(line) + 1
            yield _Block(start + next_line, content[next_line:end])
            yield _Block(start + line_start, line, rename)
            end = line_start
    yield _Block(start, content[:end])


def _renames_in(content: bytes) -> list[LogEntry]:
    """Newest first."""
    entries = [entry_in(line) for line in reversed(content.split(b"\n")) if _RENAME_MARK in line]
    return [entry for entry in entries if entry and entry.renamed_from and entry.sheet]
