"""Opening the app."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from sheetkeeper.cli import stdout
from sheetkeeper.cli.arguments import no_such_command
from sheetkeeper.cli.opening import open_session
from sheetkeeper.errors import Refusal
from sheetkeeper.play.lookup import NoSuchCharacter, find
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.folders import is_empty, is_personal, is_same_file

_THREAD_TURN_SECONDS = 0.0002  # So that neither a key nor a finished frame waits for another thread's work.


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

    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    app = Sheetkeeper(session, first)
    if not typed and is_personal(arguments.dir):
        app.state.offered_folder = _folder_to_offer(session.campaign)
    status = run(app)
    if app.state.next_folder and not status:
        return run(Sheetkeeper(Session(CampaignFolder(app.state.next_folder))))
    return status


def _folder_to_offer(personal: CampaignFolder) -> Path | None:
    """The current folder, as the place for a new campaign. Whoever has personal sheets is asked only if it is empty."""
    try:
        current = Path.cwd()
    except OSError:  # It has been deleted.
        return None
    if is_same_file(current, personal.folder) or not os.access(current, os.W_OK):
        return None
    return current if is_empty(current) or not personal.sheet_files() else None
