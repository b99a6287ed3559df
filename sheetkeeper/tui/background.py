"""Slow work, done off the thread that takes the keys."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from textual.app import App
from textual.worker import get_current_worker

T = TypeVar("T")
ECHO_SECONDS = 0.03


class Background:
    def __init__(self, app: App[None], redraw: Callable[[], object]) -> None:
        self._app = app
        self._redraw = redraw
        self._one_at_a_time: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def run(self, work: Callable[[], T], then: Callable[[T], object], group: str) -> None:
        """Do `work`, and hand its result to `then` in turn with the keys. Newer work replaces older of its group."""

        def in_thread() -> None:
            worker = get_current_worker()
            time.sleep(ECHO_SECONDS)  # Let the key that caused this be drawn first, and the next one arrive.
            with self._one_at_a_time[group]:
                if worker.is_cancelled:
                    return
                result = work()

            def finish() -> object:
                if worker.is_cancelled:
                    return None
                then(result)
                return self._redraw()

            self._app.call_later(finish)

        self._app.run_worker(in_thread, group=group, exclusive=True, thread=True)
