"""The commands. Each imports only what it needs, because start-up is most of its time."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from sheetkeeper.cli.arguments import parse
from sheetkeeper.cli.console import complain
from sheetkeeper.errors import EXPECTED, explain

INTERRUPTED = 130


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        # Nearly all that a command makes lives until it ends, so collecting only costs time. The app undoes this.
        gc.disable()
        atexit.register(gc.freeze)
        _speak_utf8()
    try:
        return _run(sys.argv[1:] if words is None else words)
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except EXPECTED as error:
        complain(explain(error))
        return 1


def _run(words: Sequence[str]) -> int:
    try:
        arguments = parse(words)
        module, _, function = arguments.run.partition(":")
        return getattr(import_module(f"sheetkeeper.cli.{module}"), function)(arguments) or 0
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits.
            raise


def _speak_utf8() -> None:
    if sys.getfilesystemencoding() == "ascii":  # Otherwise 李雷 could be neither typed nor a file's name.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # They may be closed.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
