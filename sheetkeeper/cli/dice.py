"""The commands that need no game: roll and odds."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sheetkeeper import dice
from sheetkeeper.cli.console import GREEN, RED, say, say_json
from sheetkeeper.errors import Refusal
from sheetkeeper.export.roll_line import roll_line
from sheetkeeper.play.rolls import ClockAndDice, RollOptions, free_roll
from sheetkeeper.store.folders import find_folder, place_of
from sheetkeeper.store.log import Log
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.typed_dice import plain_roll, read_faces, read_roll

if TYPE_CHECKING:
    from sheetkeeper.store.campaign import Sheet

_LONGEST_POINTED_INTO = 70


def roll(arguments: Namespace) -> None:
    notation = plain_roll(" ".join(arguments.notation))
    options = roll_options(arguments)
    sheet = _sheet_if_named(arguments)
    log = Log(place_of(sheet.path.parent).root if sheet else find_folder(arguments.dir))
    with _pointing_into(notation):
        entry = free_roll(log, ClockAndDice(log), notation, options, sheet)
    say_entry(arguments, entry)


def odds(arguments: Namespace) -> None:
    from sheetkeeper.export.odds_chart import chart

    notation = plain_roll(" ".join(arguments.notation))
    sheet = _sheet_if_named(arguments)
    values = sheet.character.dice_values if sheet else None
    with _pointing_into(notation):
        found = dice.odds(read_roll(notation), values=values, depth=arguments.depth)
    if arguments.json:
        say_json(_odds_as_json(found, arguments.at_least))
    else:
        say("\n".join(chart(found, arguments.at_least)))


def roll_options(arguments: Namespace) -> RollOptions:
    """What the flags say about a roll. Not every command has all of them."""
    return RollOptions(
        faces=None if arguments.faces is None else read_faces(arguments.faces),
        seed=arguments.seed,
        note=arguments.note,
        log=not getattr(arguments, "no_log", False),
        apply=getattr(arguments, "apply", False),
    )


def say_entry(arguments: Namespace, entry: LogEntry, *, in_block: bool = False) -> None:
    if arguments.json:
        say_json(entry.as_json())
        return
    format = getattr(arguments, "format", "text")
    colour = ""
    if format == "text" and entry.success is not None:
        colour = GREEN if entry.success else RED
    say(roll_line(entry, format, in_block=in_block), colour)


def _sheet_if_named(arguments: Namespace) -> "Sheet | None":
    if not arguments.sheet:
        return None
    from sheetkeeper.cli.opening import open_sheet

    return open_sheet(arguments, arguments.sheet).sheet.sound()


def _odds_as_json(found: dice.Odds, at_least: float | None) -> dict[str, object]:
    result: dict[str, object] = {
        "notation": found.notation,
        "exact": found.exact,
        "mean": found.mean,
        "lowest": found.lowest,
        "highest": found.highest,
        "left_out": found.left_out,
        "depth": found.depth,
    }
    if not found.exact:
        result |= {"samples": found.samples, "margin": found.margin}
    if at_least is not None:
        result |= {"at_least": at_least, "chance": found.at_least(at_least)}
    return result | {"totals": found.items()}


@contextmanager
def _pointing_into(notation: str) -> Iterator[None]:
    """Show where in the notation a mistake is."""
    try:
        yield
    except dice.DiceError as error:
        if error.position is None or len(notation) > _LONGEST_POINTED_INTO or not notation.isprintable():
            raise
        raise Refusal(f"{error}\n  {notation}\n  {' ' * error.position}^") from None
