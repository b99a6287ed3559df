"""Signals: those that end the app, and job control."""

import asyncio
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

Handler = Callable[[int, FrameType | None], object] | signal.Handlers

_EXIT_STATUS_BASE = 128


def _existing(*names: str) -> list[int]:
    """Those of some signals that this system has."""
    return [getattr(signal, name) for name in names if hasattr(signal, name)]


FROM_KEYS = _existing("SIGINT", "SIGQUIT", "SIGBREAK")
HANG_UP = _existing("SIGHUP")
TERMINATING = [*_existing("SIGTERM"), *HANG_UP]
ENDING = [*FROM_KEYS, *TERMINATING]
STOP = _existing("SIGTSTP")
CONTINUE = _existing("SIGCONT")


def exit_status(number: int) -> int:
    """The status by which a shell knows that a signal ended a program."""
    return _EXIT_STATUS_BASE + number


@contextmanager
def handled(numbers: list[int], handler: Handler) -> Iterator[None]:
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def in_loop(react: Callable[[int], object]) -> Handler:
    """A handler that leaves its work to the event loop, for a signal can come in the middle of a save."""

    def handler(number: int, frame: FrameType | None) -> None:
        try:
            asyncio.get_running_loop().call_soon_threadsafe(react, number)
        except RuntimeError:  # Outside the loop, the terminal is as it was and nothing is typed.
            if number in ENDING:
                raise SystemExit(exit_status(number)) from None

    return handler


def stop_until_foreground() -> None:
    """Stop this process until it has the terminal again. Meanwhile it can be killed like any other."""
    with handled([*ENDING, *CONTINUE], signal.SIG_DFL):
        os.kill(os.getpid(), signal.SIGSTOP)
        while is_in_background():
            os.kill(os.getpid(), signal.SIGSTOP)


def is_in_background() -> bool:
    with suppress(OSError):
        return os.tcgetpgrp(0) != os.getpgrp()
    return False
