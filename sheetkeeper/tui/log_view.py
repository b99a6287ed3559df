"""Keeping the log panel in step with the log, which other processes append to as well."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from sheetkeeper.store.log import LogEntry
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import note
from sheetkeeper.tui.log_rows import log_rows

FIRST_PAGE = 120


class LogView:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._shown: tuple[int, str, bool] | None = None

    def update(self) -> None:
        """The file is read from its end, and only as far as the panel is scrolled."""
        desk, log = self._desk, self._desk.campaign.log
        query, size = desk.log_filter, 0
        with suppress(OSError):
            size = log.size()
        state = size, query, bool(query and desk.dialog)  # Typing must not wait for a search, but other keys must.
        if state == self._shown:
            return
        keep = self._shown is not None and self._shown[1] == query and desk.active is desk.log and desk.log.cursor > 0
        self._shown = state
        desk.log.entitle(f"Rolls · {query}" if query else "Rolls")
        who = " ".join(word[1:] for word in query.split() if word.startswith("@"))
        words = " ".join(word for word in query.split() if not word.startswith("@"))
        entries = _readable(log.newest_first(who=who, text=words, until=size))

        def show(first: list[LogEntry]) -> None:
            if state != self._shown:
                return
            rows = log_rows(chain(first, entries), desk.session.chance.now().date().isoformat())
            key = desk.keymap.key
            empty = (
                "No roll matches."
                if query
                else f"No rolls yet: {key('check')} makes a check, {key('dice')} rolls any dice."
            )
            desk.log.show(rows if first else [note(empty)], keep=keep)

        if state[2]:
            desk.later(lambda: list(islice(entries, FIRST_PAGE)), show, "log")
        else:
            show(list(islice(entries, 1)))


def _readable(entries: Iterator[LogEntry]) -> Iterator[LogEntry]:
    with suppress(OSError):
        yield from entries
