"""The commands of play: check, reroll and do."""

from argparse import Namespace
from collections.abc import Sequence

from sheetkeeper.cli.console import say_json
from sheetkeeper.cli.dice import how_of, say_entry
from sheetkeeper.cli.opening import open_sheet
from sheetkeeper.engine.rules.checks import find_subject
from sheetkeeper.play import acting, checking
from sheetkeeper.play.session import Session
from sheetkeeper.store.log import LogEntry


def check(arguments: Namespace) -> None:
    campaign, sheet = open_sheet(arguments, arguments.sheet)
    subject = find_subject(sheet.sound().character, arguments.what)
    prepared = checking.prepare(campaign, sheet, subject, arguments.options)
    if prepared.target:
        prepared.target.sound()
    _say_check(arguments, checking.make_check(Session(campaign), prepared, how_of(arguments)))


def reroll(arguments: Namespace) -> None:
    campaign, sheet = open_sheet(arguments, arguments.sheet)
    _say_check(arguments, checking.reroll(Session(campaign), sheet.sound(), how_of(arguments)))


def do(arguments: Namespace) -> None:
    campaign, sheet = open_sheet(arguments, arguments.sheet, as_target=True)
    (entry,) = acting.act(Session(campaign), [sheet.sound()], arguments.action, arguments.options, how_of(arguments))
    if arguments.json:
        after = campaign.sheet(sheet.ref).character
        say_json(entry.as_json() | {"current": after.current, "states": after.states})
    else:
        say_entry(arguments, entry)


def _say_check(arguments: Namespace, entries: Sequence[LogEntry]) -> None:
    """The check, and its effect if that was applied."""
    if arguments.json:
        say_json(entries[0].as_json() | ({"applied": len(entries) > 1} if arguments.apply else {}))
        return
    for entry in entries:
        say_entry(arguments, entry)
