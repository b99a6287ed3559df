"""Opening the app."""

import sys
from argparse import Namespace
from pathlib import Path

from sheetkeeper.cli.arguments import no_such_command
from sheetkeeper.cli.opening import campaign_of
from sheetkeeper.errors import Refusal
from sheetkeeper.play.lookup import NoSuchCharacter, as_path, find
from sheetkeeper.play.session import Session


def launch(arguments: Namespace) -> int:
    typed, file = arguments.path or "", None
    if typed and Path(typed).is_dir():
        arguments.dir, typed = typed, ""
    campaign = campaign_of(arguments, typed)
    try:
        file = Path(typed).name if as_path(typed) else find(campaign, typed).file if typed else None
    except NoSuchCharacter:
        if not typed.isalpha():
            raise
        no_such_command(arguments.parser, typed)
    if not sys.stdin.isatty() or not sys.stdout.isatty():
        raise Refusal("the app needs a terminal; for scripts, see sheetkeeper --help")

    from sheetkeeper.tui.app import Sheetkeeper

    sys.setswitchinterval(0.001)  # So that work in the background gives way to a key at once.
    app = Sheetkeeper(Session(campaign), file)
    app.run()
    return app.return_code or 0
