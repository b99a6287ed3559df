"""The commands about past rolls: log, which holds only a few of them at a time, and note."""

from argparse import Namespace
from datetime import date

from sheetkeeper import garbage
from sheetkeeper.cli.console import say, say_json
from sheetkeeper.export.roll_line import roll_line
from sheetkeeper.store.folders import find_folder
from sheetkeeper.store.log import Log
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.store.log_query import LogQuery


def log(arguments: Namespace) -> None:
    query = _query(arguments)
    if arguments.since is not None:
        from sheetkeeper.play.typed_dates import read_since

        query.since = read_since(arguments.since, date.today())
    garbage.resume_collecting()
    for entry in Log(find_folder(arguments.dir)).oldest_first(query, arguments.last):
        if arguments.json:
            say_json(entry.as_json())
        else:
            say(_line(entry, arguments.format))


def note(arguments: Namespace) -> None:
    from sheetkeeper.cli.dice import say_entry
    from sheetkeeper.cli.opening import open_sheet
    from sheetkeeper.play.roll_notes import note_last_roll

    session, sheet = open_sheet(arguments, arguments.sheet)
    (entry,) = note_last_roll(session, sheet, arguments.text).entries
    say_entry(arguments, entry)


def _query(arguments: Namespace) -> LogQuery:
    if not arguments.who:
        return LogQuery(text=arguments.search)
    from sheetkeeper.cli.looking import open_campaign
    from sheetkeeper.play.lookup import log_query

    return log_query(open_campaign(arguments), arguments.who, arguments.search)


def _line(entry: LogEntry, format: str) -> str:
    line = roll_line(entry, format, in_block=True)
    if format == "text":
        when = entry.time[:16].replace("T", " ")
        return f"{when}  {line}"
    return line
