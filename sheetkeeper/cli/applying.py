"""The command apply."""

from argparse import Namespace

from sheetkeeper.cli.opening import open_sheet
from sheetkeeper.cli.telling import say_acted
from sheetkeeper.play import applying, check_history
from sheetkeeper.play.lookup import find_target
from sheetkeeper.typed_dice import read_faces


def apply(arguments: Namespace) -> None:
    session, sheet = open_sheet(arguments, arguments.sheet)
    log = session.campaign.log
    last = check_history.next_to_apply(log, sheet.ref) or check_history.last_check(log, sheet)
    targets = dict.fromkeys(find_target(session.campaign, name) for name in arguments.targets)
    faces = None if arguments.faces is None else read_faces(arguments.faces)
    if arguments.options:
        from sheetkeeper.play.late_choices import open_action

        last = open_action(session.campaign, last, list(targets)).with_words(arguments.options)
    say_acted(arguments, session, applying.apply(session, last, list(targets), faces))
