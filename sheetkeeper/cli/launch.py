"""Opening the app."""

import sys
from argparse import Namespace
from pathlib import Path

from sheetkeeper.cli import stdout
from sheetkeeper.cli.arguments import no_such_command
from sheetkeeper.cli.opening import open_session
from sheetkeeper.errors import Refusal
from sheetkeeper.play.lookup import NoSuchCharacter, find


def launch(arguments: Namespace) -> int:
    typed = arguments.path or ""
    if typed and Path(typed).is_dir():
        arguments.dir = typed
        typed = ""
    session = open_session(arguments, typed)
    try:
        first = find(session.campaign, typed) if typed else None
    except NoSuchCharacter:
        if not typed.isalpha():
            raise
        no_such_command(arguments.parser, typed)
    if not sys.stdin.isatty() or not stdout.is_terminal():
        raise Refusal("the app needs a terminal; for scripts, see sheetkeeper --help")

    from sheetkeeper.tui.app import Sheetkeeper
    from sheetkeeper.tui.running import run

    sys.setswitchinterval(0.001)  # So that work in the background gives way to a key at once.
    return run(Sheetkeeper(session, first))
