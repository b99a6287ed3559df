"""The commands that need no game: roll, odds and log."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from sheetkeeper import dice
from sheetkeeper.cli.console import GREEN, RED, say, say_json
from sheetkeeper.errors import Refusal
from sheetkeeper.export.roll_line import roll_line
from sheetkeeper.play.rolls import Chance, RollOptions, free_roll
from sheetkeeper.store.folders import find_folder
from sheetkeeper.store.log import Log, LogEntry


def roll(arguments: Namespace) -> None:
    notation, how, sheet = " ".join(arguments.notation), how_of(arguments), None
    if arguments.sheet:
        from sheetkeeper.cli.opening import open_sheet

        sheet = open_sheet(arguments, arguments.sheet)[1].sound()
    with _pointing_into(notation):
        entry = free_roll(Chance(), notation, how, sheet)
    if how.log:
        Log(sheet.path.parent if sheet else find_folder(arguments.dir)).append([entry])
    say_entry(arguments, entry)


def odds(arguments: Namespace) -> None:
    from sheetkeeper.export.odds_chart import chart

    notation, values = " ".join(arguments.notation), None
    if arguments.sheet:
        from sheetkeeper.cli.opening import open_sheet

        values = open_sheet(arguments, arguments.sheet)[1].sound().character.dice_values
    with _pointing_into(notation):
        found = dice.odds(notation, values=values, depth=arguments.depth)
    if not arguments.json:
        say("\n".join(chart(found, arguments.at_least)))
        return
    result = {"notation": found.notation, "exact": found.exact, "mean": found.mean}
    result |= {"lowest": found.lowest, "highest": found.highest, "left_out": found.left_out, "depth": found.depth}
    if not found.exact:
        result |= {"samples": found.samples, "margin": found.margin}
    if arguments.at_least is not None:
        result |= {"at_least": arguments.at_least, "chance": found.at_least(arguments.at_least)}
    say_json(result | {"totals": found.items()})


def log(arguments: Namespace) -> None:
    newest = Log(find_folder(arguments.dir)).newest_first(who=arguments.who, text=arguments.search)
    for entry in reversed(list(islice(newest, arguments.last))):
        if arguments.json:
            say_json(entry.as_json())
        else:
            when = f"{entry.time[:16].replace('T', ' ')}  " if arguments.format == "text" else ""
            say(when + roll_line(entry, arguments.format))


def how_of(arguments: Namespace) -> RollOptions:
    faces = None if arguments.faces is None else dice.read_faces(arguments.faces)
    logged, apply = not getattr(arguments, "no_log", False), getattr(arguments, "apply", False)
    return RollOptions(faces, arguments.seed, arguments.note, logged, apply)


def say_entry(arguments: Namespace, entry: LogEntry) -> None:
    if arguments.json:
        say_json(entry.as_json())
        return
    format = getattr(arguments, "format", "text")
    say(roll_line(entry, format), "" if entry.success is None or format != "text" else GREEN if entry.success else RED)


@contextmanager
def _pointing_into(notation: str) -> Iterator[None]:
    """Show where in the notation a mistake is."""
    try:
        yield
    except dice.DiceError as error:
        if error.position is None or len(notation) > 70 or not notation.isprintable():
            raise
        raise Refusal(f"{error}\n  {notation}\n  {' ' * error.position}^") from None
