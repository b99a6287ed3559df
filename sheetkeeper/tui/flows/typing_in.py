"""Typing a value, so that neither the typed text nor a change in the file is ever lost."""

from collections.abc import Callable
from functools import partial

from sheetkeeper.engine.edits import Conflict, KeyPath, relocated
from sheetkeeper.engine.fields import STATS, Field
from sheetkeeper.play import editing
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, Key, menu, note
from sheetkeeper.tui.look import prose
from sheetkeeper.tui.panel import Row
from sheetkeeper.words import fold, from_parting, listed

LONGEST_LINE = 70  # Longer text is edited in the roomy area.


def edit_value(desk: Desk, sheet: Sheet, path: KeyPath) -> None:
    """As `ask_value`, but a draft of that field is offered first."""
    draft, saved = desk.memory.drafts.get(desk.draft_name(sheet, path)), editing.text_at(sheet.character, path)
    ask = partial(ask_value, desk, sheet, path)
    if draft in (None, saved):
        ask()
        return
    choices = [
        Choice("Go on with my draft", partial(ask, draft), "saving it replaces what the file has"),
        Choice("Drop the draft", ask, "and edit what the file has"),
        Choice("Join them", partial(ask, f"{saved}\n\n{draft}"), "one after the other"),
    ]
    title = f"{editing.label_at(sheet.character, path)} has a draft that was not saved"
    desk.ask(menu(title, choices[: 2 + _can_grow(sheet, path)], about=_both(saved, str(draft))))


def ask_value(
    desk: Desk, sheet: Sheet, path: KeyPath, draft: str | None = None, then: Callable[[], object] = lambda: None
) -> None:
    character = sheet.character
    field, saved = character.system.field_at(path), editing.text_at(character, path)
    usual = character.system.sheet.fields["bio"].fields.get(fold(str(path[-1]))) if path[0] == "bio" else field
    start = saved if draft is None else draft
    can_grow = _can_grow(sheet, path)

    def save(seen: Sheet, at: KeyPath, typed: str) -> None:
        try:
            desk.saved(editing.type_in(desk.session, seen, at, typed))
        except Conflict:
            now = desk.campaign.sheet(seen.ref)
            at = relocated(seen.character.fields, now.character.fields, at)
            if editing.text_at(now.character, at) != typed:
                desk.ask(dialog)
                desk.ask(_settle(desk, dialog, editing.text_at(now.character, at), partial(save, now, at)))
                return
        desk.memory.keep_draft(dialog.draft, None)
        then()

    dialog = Dialog(
        editing.label_at(character, path),
        lambda typed, _: save(desk.view.followed(sheet), path, typed) if typed != saved else then(),
        lambda _: [note(_advice(field))],
        start,
        verb="Save",
        prose="\n" in start or (can_grow and (len(start) > LONGEST_LINE or bool(usual and usual.kind == "prose"))),
        can_grow=can_grow,
        draft=desk.draft_name(sheet, path),
        saved=saved,
        precious=draft is not None,
    )
    dialog.keys = {"tab": Key("More room", lambda _: dialog.grow())} if can_grow and not dialog.prose else {}
    desk.ask(dialog)


def _advice(field: Field | None) -> str:
    if field is None:
        return ""
    if field.kind in STATS:
        span = f"{listed(field.ranks, 'and')}, once each" if field.ranks else next(iter(field.fields.values())).span
        stats = listed((stat.label for stat in field.fields.values()), "and")
        return f"{stats}: {span}. Type the numbers, or a short form."
    span = {"number": field.span, "pool": 'a number, or "full"'}.get(field.kind, "")
    return " · ".join(filter(None, [field.help, span, "or a whole short form" if field.short else ""]))


def _settle(desk: Desk, typing: Dialog, theirs: str, save: Callable[[str], object]) -> Dialog:
    """The file changed in the very field that is being typed in: show both, and let the user choose."""
    mine = typing.text or ""

    def keep(value: str) -> None:
        desk.dialogs.remove(typing)
        if error := desk.attempt(partial(save, value)):
            typing.error = error
            desk.ask(typing)

    choices = [Choice("Keep mine", partial(keep, mine)), Choice("Keep the file's", partial(keep, theirs))]
    choices += [Choice("Keep both", partial(keep, f"{theirs}\n\n{mine}"), "one after the other")] * typing.can_grow
    return menu(f"{typing.title} was changed in the file while you typed", choices, about=_both(theirs, mine))


def _both(theirs: str, mine: str) -> list[Row]:
    """Two texts, from just before where they part."""

    def shown(label: str, value: str, other: str) -> Row:
        excerpt = " ".join(from_parting(value, other, 40)[:200].split())
        return Row(lambda width: prose(f"{label} {excerpt}", width)[:3])

    return [shown("The file:", theirs, mine), shown("Mine:    ", mine, theirs)]


def _can_grow(sheet: Sheet, path: KeyPath) -> bool:
    field = sheet.character.system.field_at(path)
    return field is None or (field.kind in ("text", "prose") and field.key != "name")
