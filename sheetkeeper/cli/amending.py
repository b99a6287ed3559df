"""The commands amend and reroll."""

from argparse import Namespace

from sheetkeeper.cli.console import complain, say_columns, say_json
from sheetkeeper.cli.dice import roll_options
from sheetkeeper.cli.opening import open_sheet
from sheetkeeper.cli.telling import say_check
from sheetkeeper.play import amending


def reroll(arguments: Namespace) -> None:
    _amend(arguments, "reroll", arguments.options)


def amend(arguments: Namespace) -> None:
    if arguments.amendment:
        _amend(arguments, arguments.amendment, arguments.options)
    else:
        _list_offers(arguments)


def _amend(arguments: Namespace, name: str, words: list[str]) -> None:
    session, sheet = open_sheet(arguments, arguments.sheet)
    checked = amending.amend(session, sheet.sound().ref, name, amending.in_words(words), roll_options(arguments))
    say_check(arguments, checked)


def _list_offers(arguments: Namespace) -> None:
    session, sheet = open_sheet(arguments, arguments.sheet)
    last = amending.LastCheck(session.campaign, sheet.sound())
    offers = last.offers()
    rows = [{"name": each.amendment.name, "price": each.price_told, "result": each.foretold()} for each in offers]
    if arguments.json:
        for row in rows:
            say_json(row)
    elif rows:
        say_columns([list(row.values()) for row in rows])
    else:
        complain(last.why_no_offers())
