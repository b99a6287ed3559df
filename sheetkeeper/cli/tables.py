"""The command for random tables: draw."""

from argparse import Namespace

from sheetkeeper.cli.console import say_columns, say_json
from sheetkeeper.cli.dice import roll_options, say_entry
from sheetkeeper.cli.opening import open_session, open_target
from sheetkeeper.cli.telling import say_passed_over
from sheetkeeper.engine.rules.typed_options import read_words
from sheetkeeper.play import random_tables
from sheetkeeper.play.random_tables import Found


def draw(arguments: Namespace) -> None:
    session, sheet = open_target(arguments, arguments.sheet) if arguments.sheet else (open_session(arguments), None)
    game = sheet.sound().character.system if sheet else None
    if not arguments.table:
        _list(arguments, random_tables.at_hand(session.campaign, game))
        return
    found = random_tables.find(session.campaign, arguments.table, game)
    given = read_words(random_tables.drawer(session.campaign, found, sheet), found.table.options, arguments.options)
    drawn = random_tables.draw_on(session, found, given, sheet, roll_options(arguments))
    for entry in drawn.entries:
        say_entry(arguments, entry)
    say_passed_over(drawn.passed_over)


def _list(arguments: Namespace, tables: list[Found]) -> None:
    rows = [{"name": table.name, "system": system.name, "help": table.help or table.label} for system, table in tables]
    if not arguments.json:
        say_columns([list(row.values()) for row in rows])
        return
    for row in rows:
        say_json(row)
