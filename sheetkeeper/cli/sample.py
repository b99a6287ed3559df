"""The command sample."""

from argparse import Namespace

from sheetkeeper.cli import sheet_json
from sheetkeeper.cli.console import say, say_json
from sheetkeeper.cli.opening import open_session
from sheetkeeper.play.samples import add_sample_of


def sample(arguments: Namespace) -> None:
    session = open_session(arguments)
    sheet = session.sheet(add_sample_of(session, arguments.system).ref)
    if arguments.json:
        say_json(sheet_json.whole(sheet))
    else:
        say(str(sheet.path))
