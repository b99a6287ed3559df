"""The commands of play: check, reroll and do."""

from argparse import Namespace

from sheetkeeper.cli.console import say_json
from sheetkeeper.cli.dice import roll_options, say_entry
from sheetkeeper.cli.opening import open_sheet, open_target
from sheetkeeper.engine.rules.actions import find_action
from sheetkeeper.engine.rules.subjects import find_subject
from sheetkeeper.play import acting, checking
from sheetkeeper.play.results import Checked


def check(arguments: Namespace) -> None:
    session, sheet = open_sheet(arguments, arguments.sheet)
    subject = find_subject(sheet.sound().character, arguments.what)
    request = checking.typed_request(session.campaign, sheet, subject, arguments.options)
    prepared = checking.prepare(session, sheet, request).sound()
    _say_check(arguments, checking.make_check(session, prepared, roll_options(arguments)))


def reroll(arguments: Namespace) -> None:
    session, sheet = open_sheet(arguments, arguments.sheet)
    _say_check(arguments, checking.reroll(session, sheet.sound().ref, roll_options(arguments)))


def do(arguments: Namespace) -> None:
    session, sheet = open_target(arguments, arguments.sheet)
    action = find_action(sheet.sound().character.system, arguments.action).name
    given = acting.typed_options(sheet, action, arguments.options)
    (entry,) = acting.act(session, action, {sheet.ref: given}, roll_options(arguments)).entries
    if arguments.json:
        after = session.sheet(sheet.ref).character
        say_json(entry.as_json() | {"current": after.current, "states": after.states})
    else:
        say_entry(arguments, entry)


def _say_check(arguments: Namespace, checked: Checked) -> None:
    if arguments.json and arguments.apply:
        say_json(checked.entry.as_json() | {"applied": checked.applied is not None})
        return
    say_entry(arguments, checked.entry)
    if checked.applied:
        say_entry(arguments, checked.applied)
