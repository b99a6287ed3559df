"""The log: one JSON object a line, only ever appended to, and read in blocks from its end."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sheetkeeper.store.files import write_target
from sheetkeeper.store.folders import LOG
from sheetkeeper.store.log_entry import LogEntry, entry_from_json
from sheetkeeper.store.log_query import LogQuery

_BLOCK = 1 << 16
_RENAME_MARK = b'"renamed_from"'
# JSON allows these as they are, but they would steer a terminal, or end the line for some readers.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


class _Block(NamedTuple):
    """A run of whole lines."""

    start: int
    content: bytes
    moved: Mapping[str, str]  # The present name of each file that was renamed after these lines.


class Log:
    """Entries come with the present names of their files. The entries that record a rename are not given out."""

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
            self._write(data)
        except OSError as error:
            raise OSError(error.errno, error.strerror, error.filename or str(self.path)) from None

    def newest_first(self, query: LogQuery | None = None, until: int | None = None) -> Iterator[LogEntry]:
        """The entries that `query` wants, of those before the byte offset `until`."""
        return _entries(self._blocks(until), query or LogQuery())

    def renames_since(self, offset: int) -> list[LogEntry]:
        """The renames from that byte offset on, oldest first."""
        renames: list[LogEntry] = []
        for start, content in self._runs_of_lines(self.size()):
            renames += _renames_in(content[max(0, offset - start) :])
            if start <= offset:
                break
        return renames[::-1]

    def _write(self, data: bytes) -> None:
        # One unbuffered write in append mode, so that lines from several processes never mix.
        with write_target(self.path).open("a+b", buffering=0) as file:
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":
                    data = b"\n" + data  # Leave a torn line to itself.
            while data:  # A short write means a full disk, which the next write then reports.
                data = data[file.write(data) :]

    def _blocks(self, until: int | None) -> Iterator[_Block]:
        """Last first. A rename changes what older lines mean, so each line around one is a block of its own."""
        moved: Mapping[str, str] = {}
        if until is None:
            until = self.size()
        elif until < self.size():
            moved = _moved_by(reversed(self.renames_since(until)), moved)
        for start, content in self._runs_of_lines(until):
            if _RENAME_MARK not in content:
                yield _Block(start, content, moved)
                continue
            start += len(content)
            for line in reversed(content.splitlines(keepends=True)):
                start -= len(line)
                yield _Block(start, line, moved)
                moved = _moved_by(_renames_in(line), moved)

    def _runs_of_lines(self, end: int) -> Iterator[tuple[int, bytes]]:
        """Whole lines with their offset, last first. The file is not held open in between."""
        carried: list[bytes] = []  # The end of a line that starts further up, in pieces, last first.
        while end > 0:
            start = max(0, end - _BLOCK)
            try:
                chunk = self._read(start, end - start)
            except FileNotFoundError:
                return
            end = start
            first_line = chunk.find(b"\n") + 1 if start else 0
            if start and not first_line:
                carried.append(chunk)
                continue
            yield start + first_line, b"".join([chunk[first_line:], *reversed(carried)])
            carried = [chunk[:first_line]]

    def _read(self, start: int, length: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(length)


def _entries(blocks: Iterable[_Block], query: LogQuery) -> Iterator[LogEntry]:
    """What `query` wants of each block, from its last line up."""
    moved: Mapping[str, str] = {}
    patterns = query.patterns(moved)
    for block in blocks:
        if block.moved is not moved:
            moved = block.moved
            patterns = query.patterns(moved)
        for line in reversed(_lines_holding(patterns, block.content)):
            entry = _entry(line)
            if entry and moved:
                entry = entry.with_files(moved)
            if entry and not entry.renamed_from and query.matches(entry):
                yield entry


def _lines_holding(patterns: list[re.Pattern[bytes]], content: bytes) -> list[bytes]:
    """Looking at the raw bytes is far quicker than parsing them."""
    if not patterns:
        return content.split(b"\n")
    lowered = content.lower()
    if not all(pattern.search(lowered) for pattern in patterns):
        return []
    pairs = list(zip(lowered.split(b"\n"), content.split(b"\n"), strict=True))
    for pattern in patterns:
        pairs = [pair for pair in pairs if pattern.search(pair[0])]
    return [line for _, line in pairs]


def _moved_by(renames: Iterable[LogEntry], moved: Mapping[str, str]) -> Mapping[str, str]:
    """`moved` with some earlier renames, which come newest first."""
    for rename in renames:
        present_name = moved.get(rename.sheet, rename.sheet)
        moved = {**moved, rename.renamed_from: present_name}
    return moved


def _renames_in(content: bytes) -> list[LogEntry]:
    """Newest first."""
    entries = [_entry(line) for line in reversed(content.split(b"\n")) if _RENAME_MARK in line]
    return [entry for entry in entries if entry and entry.renamed_from and entry.sheet]


def _entry(line: bytes) -> LogEntry | None:
    """None for a line that is torn, or holds something else."""
    try:
        data = _DECODER.decode(line.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return entry_from_json(data) if isinstance(data, dict) else None
