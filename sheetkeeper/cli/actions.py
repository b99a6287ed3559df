"""The command do."""

from argparse import Namespace

from sheetkeeper.cli.dice import roll_options
from sheetkeeper.cli.opening import open_target, refs_with
from sheetkeeper.cli.telling import say_acted
from sheetkeeper.engine.rules.actions import find_action
from sheetkeeper.play import acting
from sheetkeeper.play.lookup import find_target


def do(arguments: Namespace) -> None:
    session, sheet = open_target(arguments, arguments.sheet)
    action = find_action(sheet.sound().character.system, arguments.action).name
    given = acting.typed_options(sheet, action, arguments.options)
    everyone = dict.fromkeys(refs_with(session, sheet.ref, arguments.others), given)
    targets = [find_target(session.campaign, name) for name in arguments.targets]
    say_acted(arguments, session, acting.act(session, action, everyone, roll_options(arguments), targets))
