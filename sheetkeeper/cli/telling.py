"""Saying what a check or an action has done."""

from argparse import Namespace
from collections.abc import Iterable

from sheetkeeper.cli import sheet_json
from sheetkeeper.cli.console import complain, say_json
from sheetkeeper.cli.dice import say_entry
from sheetkeeper.play.results import Acted, Checked, PassedOver
from sheetkeeper.play.session import Session
from sheetkeeper.play.wording import with_reasons


def say_check(arguments: Namespace, checked: Checked, *, in_block: bool = False) -> None:
    entries = [checked.entry, *checked.followers, *checked.applied]
    if arguments.json and arguments.apply:
        say_json(checked.entry.as_json() | {"applied": bool(checked.applied)})
        entries = list(checked.followers)
    for entry in entries:
        say_entry(arguments, entry, in_block=in_block)
    say_passed_over(checked.passed_over)


def say_acted(arguments: Namespace, session: Session, acted: Acted) -> None:
    for entry in acted.entries:
        if arguments.json and entry.ref:
            after = session.sheet(entry.ref).character
            now = {"current": after.current, "states": after.states, "effects": sheet_json.effects(after)}
            say_json(entry.as_json() | now)
        else:
            say_entry(arguments, entry)
    say_passed_over(acted.passed_over)


def say_passed_over(passed_over: Iterable[PassedOver]) -> None:
    for each in passed_over:
        complain(f"passed over: {with_reasons([each])}")
