"""Changing a sheet with KEY=VALUE words, as the commands do."""

import re
from collections.abc import Sequence

from sheetkeeper.engine.edits import ABSENT, Edit, KeyPath, put
from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.rules.options import find_entry
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.errors import Refusal
from sheetkeeper.play.editing import added, typed_edits
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import Campaign, Sheet
from sheetkeeper.words import closest, fold, quoted, suggestion


def set_all(session: Session, sheet: Sheet, assignments: Sequence[str]) -> None:
    with session.step() as step:
        sheet = step.fresh(sheet)
        step.change(sheet, assigned(session.campaign, sheet.character, assignments))


def assigned(campaign: Campaign, character: Character, assignments: Sequence[str]) -> list[Edit]:
    """The edits for words like `attributes.body=4`, `items+=Rope` and `items-=Rope`."""
    edits: list[Edit] = []
    for assignment in assignments:
        parts = re.fullmatch(r"([^=]*?[^=\s])\s*([+-]?=)(.*)", assignment, re.DOTALL)
        if not parts:
            raise Refusal(f"{quoted(assignment)} must be KEY=VALUE, like name=Wren")
        key, sign, text = parts.groups()
        path = _path(character, key.split("."))
        field = character.system.field_at(path)
        if sign != "=" and not isinstance(character.value(path), dict | list) and not (field and field.kind == "list"):
            raise Refusal(f"{sign} is for lists and tables; to set {key}, write {key}=VALUE")
        if sign == "-=":
            path = _path(character, [*key.split("."), text])
            more = put(character.data, character.reading.spelled(path), ABSENT)
            if not more:
                raise Refusal(f"{character.name} has no {key}.{text} to remove")
        elif field and len(path) == 1 and (sign == "+=" or (text and _is_picked(character, field))):
            more = added(campaign, character, field.key, text)
        elif sign == "+=":
            raise Refusal(f"+= adds to a list; to set {key}, write {key}=VALUE")
        else:
            more = typed_edits(character, path, text)
        character = character.after(more)
        edits += more
    return edits


def _is_picked(character: Character, field: Field) -> bool:
    """Whether `key=NAME` fills this group from the catalogue."""
    return field.kind == "group" and field in character.system.pickable


def _path(character: Character, words: Sequence[str]) -> KeyPath:
    """A typed key such as `Attributes.body`, `body` or `items.longbow.worn`, in standard spelling."""
    system, dotted = character.system, ".".join(words)
    if fold(dotted) in system.stats:
        return system.stats[fold(dotted)]
    path: KeyPath = ()
    for word in words:
        table, held = system.field_at(path), character.value(path)
        known = table.spellings if table and table.kind != "free" else {}
        own = {fold(key): key for key in held} if isinstance(held, dict) else {}
        if table and table.kind == "list" and len(path) == 1:
            path = (*path, find_entry(character, table.key, word))
        elif not word or not (isinstance(held, dict) or held is ABSENT):
            raise Refusal(f"there is no key {quoted(dotted)}")
        elif fold(word) in known or fold(word) in own:
            path = (*path, known[fold(word)].key if fold(word) in known else own[fold(word)])
        elif not path and fold(word) in system.sheet.fields["override"].spellings:
            pool = (
                f"current.{word} for what is left, or " if fold(word) in system.sheet.fields["current"].fields else ""
            )
            raise Refusal(f"{word} is worked out; set {pool}override.{word} to replace it")
        elif table and (table.closed or closest(word, known)):
            raise Refusal(f"unknown key {quoted(word)}{suggestion(word, table.fields)}")
        else:
            path = (*path, word)
    return path
