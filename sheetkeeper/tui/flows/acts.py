"""The game's own actions, such as damage, in the editor and at the table."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from sheetkeeper.engine.rules.options import describe
from sheetkeeper.engine.system import ActionRule
from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.play import acting
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.log import LogEntry
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, menu
from sheetkeeper.tui.look import text
from sheetkeeper.tui.panel import Row

MOST_TRIED = 30


def act_by_number(desk: Desk, number: int) -> None:
    system = _sheets(desk)[0].character.system
    if number >= len(system.actions):
        raise Refusal(f"{system.title} has no action for that key")
    act(desk, list(system.actions.values())[number])


def action_choices(desk: Desk) -> list[Choice]:
    sheet = desk.sheet_if_any()
    rules = sheet.character.system.actions.values() if sheet else ()
    return [Choice(rule.label, partial(act, desk, rule), rule.help) for rule in rules]


def choose_action(desk: Desk) -> None:
    if not (choices := action_choices(desk)):
        raise Refusal(f"{desk.sheet().character.system.title} has no actions")
    desk.ask(menu(_names(_sheets(desk)), choices))


def act(desk: Desk, rule: ActionRule) -> None:
    """To everyone who is marked, or else to the highlighted character."""
    sheets = _sheets(desk)

    def do(words: Sequence[str]) -> None:
        say_done(desk, acting.act(desk.session, sheets, rule.name, words, RollOptions()))
        desk.view.marked.clear()

    def draw(sheet: Sheet, typed: str, width: int) -> list[Text]:
        if any(option.kind == "dice" for option in rule.options.values()):
            return [text((rule.help, "faint"))]  # A preview would roll dice that then do not count.
        try:
            return [text((sheet.name, "bold"), "  ", acting.preview(sheet, rule.name, typed.split()).text)]
        except EXPECTED as error:
            return [
                text((sheet.name, "bold"), "  ", (explain(error), "bad") if typed.strip() else (rule.help, "faint"))
            ]

    title, options = f"{rule.label}: {_names(sheets)}", list(rule.options.values())
    if not options:
        do([])
    elif len(options) == 1 and options[0].kind == "entry":
        character, key = sheets[0].character, options[0].source
        if not (count := len(character.entries(key))):
            raise Refusal(f"{sheets[0].name} has no {key}")
        traits = {character.entry_name(key, index): " · ".join(character.traits(key, index)) for index in range(count)}
        words = {name: [f"{options[0].key}={name}"] for name in traits}
        idle = [name for name in list(words)[:MOST_TRIED] if _does_nothing(sheets[0], rule, words[name])]
        names = sorted(words, key=idle.__contains__)
        desk.ask(menu(title, [Choice(name, partial(do, words[name]), traits[name]) for name in names]))
    else:
        desk.ask(
            Dialog(
                title,
                lambda typed, _: do(typed.split()),
                lambda typed: [Row(partial(draw, sheet, typed)) for sheet in sheets],
                verb=rule.label,
                placeholder=" · ".join(map(describe, options)),
            )
        )


def say_done(desk: Desk, entries: Sequence[LogEntry]) -> None:
    first = entries[0]
    told = f"{first.character}: {first.text}" if len(entries) == 1 else f"{first.what} to {len(entries)} at once"
    desk.saved(told, undoable=True)


def _does_nothing(sheet: Sheet, rule: ActionRule, words: Sequence[str]) -> bool:
    try:
        return not acting.preview(sheet, rule.name, words).edits
    except EXPECTED:
        return False


def _sheets(desk: Desk) -> list[Sheet]:
    return [seat.needed_sheet() for seat in desk.seats()] if desk.view.at_table else [desk.sheet()]


def _names(sheets: Sequence[Sheet]) -> str:
    return ", ".join(sheet.name for sheet in sheets)
