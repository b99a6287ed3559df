"""Choosing, making, deleting and restoring characters."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from rich.text import Text

from sheetkeeper.engine.fields import STATS, Field
from sheetkeeper.errors import EXPECTED, Refusal
from sheetkeeper.play import restoring, roster
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, Key, choice_rows, menu, narrowed, note, run_choice
from sheetkeeper.tui.flows import editing
from sheetkeeper.tui.flows.typing_in import ask_value
from sheetkeeper.tui.look import fitted, text
from sheetkeeper.tui.panel import Row
from sheetkeeper.tui.sheet_rows import first_row


def start(desk: Desk, file: str | None) -> None:
    """Open the sheet that was asked for, or the last one, or the newest; with none, offer to make one."""
    campaign, last = desk.campaign, desk.memory.here("last")
    at_table = not file and desk.memory.here("at_table") is True
    if not file and last in campaign.sheet_files():
        file = last
    desk.view.open(file := file or roster.newest(desk.campaign))
    desk.view.at_table = at_table
    if not at_table:
        desk.open(file)
    if not file:
        about = note(f"There are no characters in {campaign.folder} yet.")
        welcome = menu("Welcome to sheetkeeper", _ways_to_begin(desk), about=[about])
        welcome.reread = partial(_open_any, desk, welcome)
        desk.ask(welcome)
    if problem := desk.memory.problem or "".join(f"config.toml: {each}" for each in desk.keymap.problems[:1]):
        desk.fail(problem)
    elif desk.memory.drafts:
        desk.say(f"Unsaved text is kept as a draft: {', '.join(desk.memory.drafts)}", "notice")


def choose(desk: Desk) -> None:
    names: dict[str, str] = {}

    def reread() -> None:
        names.clear()
        names.update(desk.view.names())

    def rows(typed: str) -> list[Row]:
        files = narrowed([(f"{name}\n{file}", file) for file, name in names.items()], typed)
        found = [Row(partial(_draw, desk, file), Choice(file, partial(desk.open, file)), file) for file in files]
        begin = narrowed([(choice.label, choice) for choice in _ways_to_begin(desk, samples=not names)], typed)
        return found + choice_rows(begin) or [note("Nobody matches.")]

    def on_file(run: partial[None], choice: Choice | None) -> None:
        if choice and choice.label in names:
            desk.dialogs.remove(dialog)
            run(choice.label)

    def new(_: object) -> None:
        desk.dialogs.remove(dialog)
        create(desk)

    reread()
    dialog = Dialog("Characters", run_choice, rows, verb="Open", placeholder="type to search", lines=999, reread=reread)
    dialog.start = desk.view.file
    dialog.keys = {
        "ctrl+n": Key("New", new),
        "ctrl+d": Key("Duplicate", partial(on_file, partial(duplicate, desk))),
        "ctrl+x": Key("Delete", partial(on_file, partial(delete, desk))),
    }
    desk.ask(dialog)


def create(desk: Desk, *, random: bool = False) -> None:
    def ask_name(game: str) -> None:
        desk.campaign.system(game)
        desk.ask(Dialog("Name", partial(make, game), verb="Create", placeholder="the character's name"))

    def make(game: str, name: str, _: object) -> None:
        ref = roster.create(desk.session, game, name, luck=desk.session.chance.fair() if random else None)
        desk.open(ref.file)
        desk.view.read()
        desk.saved(f"created {ref.file}")
        system = desk.sheet().character.system
        if not random:
            groups = [field for field in system.pickable if field.kind == "group"]
            _walk(desk, [*groups, *system.stat_groups, *system.lists])

    choices = []
    for game in desk.campaign.system_files():
        title = "has a mistake"
        with suppress(*EXPECTED):
            title = desk.campaign.system(game).title
        choices.append(Choice(game, partial(ask_name, game), title))
    desk.ask(menu("Which game?", choices))


def duplicate(desk: Desk, file: str = "") -> None:
    copy = roster.duplicate(desk.session, file or desk.sheet().ref.file).file
    desk.open(copy)
    desk.saved(f"duplicated as {copy}")


def delete(desk: Desk, file: str = "") -> None:
    file = file or desk.view.file or desk.sheet().ref.file

    def confirmed() -> None:
        restoring.delete(desk.session, file)
        if file == desk.view.file and not desk.view.at_table:
            desk.open(roster.newest(desk.campaign))
        desk.saved(f"deleted {file}", undoable=True)

    choices = [Choice("Delete", confirmed, "it stays among the backups"), Choice("Keep it", lambda: None)]
    desk.ask(menu(f"Delete {file}?", choices))


def restore(desk: Desk) -> None:
    """The open sheet's backups, and the sheets that were deleted."""
    campaign = desk.campaign

    def bring_back(file: str, version: restoring.Version) -> None:
        restoring.restore(desk.session, file, version)
        if file in campaign.sheet_files():
            desk.open(file)
        desk.saved(f"restored {file}", undoable=True)

    def versions_of(file: str) -> list[Choice]:
        return [
            Choice(
                f"{datetime.fromtimestamp(version.backup.time):%Y-%m-%d %H:%M:%S}",
                partial(bring_back, file, version),
                version.difference,
            )
            for version in restoring.versions(campaign, file)
        ]

    def open_deleted(file: str) -> None:
        desk.ask(menu(f"Restore {file}", versions_of(file)))

    choices = versions_of(desk.view.file) if desk.view.file else []
    choices += [Choice(file, partial(open_deleted, file), "deleted") for file in restoring.deleted(campaign)]
    if not choices:
        raise Refusal("there are no backups yet; one is kept whenever a sheet is changed")
    desk.ask(menu(f"Restore {desk.view.file or 'a sheet'}", choices))


def undo(desk: Desk, *, redo: bool = False) -> None:
    existed = desk.view.file in desk.campaign.sheet_files()
    label = desk.session.redo() if redo else desk.session.undo()
    gone = existed and desk.view.file not in desk.campaign.sheet_files()
    if (gone or not desk.view.file) and not desk.view.at_table:
        desk.open(roster.newest(desk.campaign))
    desk.saved(f"{'Redid' if redo else 'Undid'} “{label}”")


def _walk(desk: Desk, fields: Sequence[Field]) -> None:
    """Ask for each part of a new character in turn. Escape skips one."""
    if not fields:
        desk.goto = first_row(desk.sheet().character)
        return
    field, onward = fields[0], partial(_walk, desk, fields[1:])

    def ask_each(keys: Sequence[str]) -> None:
        desk.view.read()
        if keys:
            ask_value(desk, desk.sheet(), (field.key, keys[0]), then=partial(ask_each, keys[1:]))
            desk.dialogs[-1].cancel = onward
        else:
            onward()

    desk.view.read()
    if field.kind in STATS:
        ask_value(desk, desk.sheet(), (field.key,), then=onward)
    elif field.kind == "list":
        editing.ask_entry(desk, field, lambda typed: _walk(desk, fields))
    else:
        editing.ask_entry(desk, field, lambda typed: ask_each([key for key in field.fields if typed and key != "name"]))
    dialog = desk.dialogs[-1]
    dialog.cancel, dialog.escape = onward, "Done" if field.kind == "list" else "Skip"


def _ways_to_begin(desk: Desk, *, samples: bool = True) -> list[Choice]:
    def add_samples() -> None:
        roster.add_samples(desk.session)
        desk.open(roster.newest(desk.campaign))
        desk.saved(f"added the samples; {desk.keymap.key('characters')} lists them")

    return [
        Choice("+ New character", partial(create, desk)),
        Choice("+ Random character", partial(create, desk, random=True)),
        *[Choice("+ The samples", add_samples, "eight invented characters, and a catalogue")] * samples,
    ]


def _open_any(desk: Desk, welcome: Dialog) -> None:
    """Another program may make the first sheet."""
    if file := roster.newest(desk.campaign):
        desk.dialogs.remove(welcome)
        desk.open(file)


def _draw(desk: Desk, file: str, width: int) -> list[Text]:
    each = roster.listed(desk.campaign, file)
    name = fitted(text((each.name if each else file, "bold")), min(28, width // 3))
    if each and each.error:
        return [text(name, "  ", (f"✗ {each.error.brief}", "bad"))]
    if not each or not each.sheet:
        return [name]
    character = each.sheet.character
    game = fitted(text((character.system.name, "faint")), 7)
    return [text(name, "  ", game, " ", fitted(text(character.summary), 16), " ", (file, "faint"))]
