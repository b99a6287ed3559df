"""Changing a sheet. Each function takes the sheet as the user saw it, and returns words for what it did."""

import re
from typing import Any

from sheetkeeper.engine.edits import ABSENT, Edit, KeyPath, Rename, entry_name, moved, put, value_at
from sheetkeeper.engine.fields import STATS, short_form
from sheetkeeper.engine.sheet import changes
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.reading import Problem
from sheetkeeper.engine.system import System
from sheetkeeper.errors import Refusal
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import Campaign, Sheet
from sheetkeeper.store.toml.serialise import read_value, spell
from sheetkeeper.words import choose, fold, label_of, quoted


def text_at(character: Character, path: KeyPath) -> str:
    """A value as it is put before someone to edit. One that breaks a rule is given as the file has it."""
    field, value = character.system.field_at(path), character.value(path)
    if field and field.kind in STATS and not isinstance(character.reading.written(path), str):
        return short_form(field, value)
    if field and not field.is_table and isinstance(value, str | int | list | None):
        return field.shown(value)
    value = character.reading.written(path)
    return "" if value is ABSENT else value if isinstance(value, str) else spell(value)


def label_at(character: Character, path: KeyPath) -> str:
    """`Body`, `Way level`, `Longbow damage`."""
    field, table = character.system.field_at(path), character.system.field_at(path[:1])
    if table and table.kind == "list" and len(path) > 1:
        owner = character.entry_name(table.key, int(path[1]))
        return " ".join([owner, *([field.label.lower()] if field and len(path) > 2 else map(str, path[2:]))])
    label = field.label if field else label_of(" ".join(map(str, path[path[0] == "bio" and len(path) > 1 :])))
    if field and table and table.kind == "group" and len(path) > 1 and table.key != "current":
        return (
            f"{label} ({table.label.lower()})"
            if table.key in ("override", "reasons")
            else f"{table.label} {label.lower()}"
        )
    return label


def typed_edits(character: Character, path: KeyPath, text: str) -> list[Edit]:
    if character.system.field_at(path):
        return changes.assign(character, path, text)
    # The user's own keys keep their type. New ones are text, but for plain whole numbers.
    old = character.reading.written(path)
    if isinstance(old, dict):
        raise Refusal(f"{label_at(character, path)} is a table; set one of its keys")
    as_value = re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text) if old is ABSENT else not isinstance(old, str)
    return changes.write(character, path, read_value(text) if as_value else text)


def type_in(session: Session, seen: Sheet, path: KeyPath, text: str) -> str:
    """A rank that is typed swaps with the stat that had it, and a short form sets the whole group."""
    character = seen.character
    if path in character.system.stats.values() and len(re.findall(r"\d+", text)) > 1 and "." not in text:
        path = path[:1]
    ranking = changes.ranking_of(character, path)
    if ranking and text.strip():
        return _set(session, seen, path, changes.rank(character, path, ranking.fields[str(path[1])].read(text)))
    path = path[:1] if ranking else path  # A ranking is cleared as a whole.
    return _set(session, seen, path, typed_edits(character, path, text))


def step(session: Session, seen: Sheet, path: KeyPath, by: int) -> str:
    return _set(session, seen, path, changes.step(seen.character, path, by))


def add(session: Session, seen: Sheet, key: str, name: str) -> str:
    """An entry for a list or group, from the catalogue if it has one of that name, or a new bio field."""
    return _save(session, seen, f"added {name}", added(session.campaign, seen.character, key, name))


def remove(session: Session, seen: Sheet, path: KeyPath) -> str:
    """An entry or one of the user's own keys goes; a field of the game goes back to its default."""
    character = seen.character
    if character.system.field_at(path) and not isinstance(path[-1], int):
        return type_in(session, seen, path, "")
    edits = put(character.data, character.reading.spelled(path), ABSENT)
    return _save(session, seen, f"removed {label_at(character, path)}", edits)


def move(session: Session, seen: Sheet, path: KeyPath, by: int) -> str:
    edits = moved(seen.character.data, seen.character.reading.spelled(path), by)
    return _save(session, seen, f"moved {label_at(seen.character, path)} {'up' if by < 0 else 'down'}", edits)


def rename(session: Session, seen: Sheet, path: KeyPath, name: str) -> str:
    """Rename one of the user's own keys."""
    character, at = seen.character, seen.character.reading.spelled(path)
    edits: list[Edit] = []
    if name != path[-1]:
        _require_free(value_at(character.data, at[:-1]), name, but=str(path[-1]))
        edits.append(Rename(at, name, entry_name(character.data, at)))
    return _save(session, seen, f"renamed {label_at(character, path)} to {name}", edits)


def mend(session: Session, seen: Sheet, problem: Problem, *, by_removing: bool) -> str:
    """Deal with a key that does not belong: give it the name that was meant, or take it out."""
    key, character = problem.path[-1], seen.character
    if by_removing:
        return _save(session, seen, f"removed {key}", put(character.data, problem.path, ABSENT))
    return _save(session, seen, f"renamed {key} to {problem.meant}", [changes.mend(character, problem)])


def set_rule(session: Session, system: System, name: str, text: str) -> str:
    """Change a house rule of the campaign."""
    name = choose(name, system.rules.fields, "house rule")
    with session.step() as step:
        before = session.campaign.settings(system, sound=False)
        step.files.edit(session.campaign.settings_path, before.set_rule(name, text))
        step.label = f"house rule {system.rules.fields[name].label.lower()}: {text or 'default'}"
    return step.label


def added(campaign: Campaign, character: Character, key: str, name: str) -> list[Edit]:
    if not (field := character.system.sheet.fields.get(key)):
        raise Refusal(f"{character.system.title} has no {key} now")
    if field.kind == "free":
        _require_free(character.value((key,)), name)
        return changes.write(character, (key, name), "")
    if field not in character.system.pickable or not name.strip():
        raise Refusal(f"nothing can be added to {field.label}" if name.strip() else "a name is needed")
    return campaign.settings(character.system).pick(character, key, name.strip())


def _require_free(table: Any, name: str, but: str = "") -> None:
    if not name.strip():
        raise Refusal("a name is needed")
    if any(fold(key) == fold(name) for key in table if key != but):
        raise Refusal(f"there is a field {quoted(name)} already")


def _set(session: Session, seen: Sheet, path: KeyPath, edits: list[Edit]) -> str:
    before, after = seen.character, seen.character.after(edits)
    if changes.ranking_of(before, path):
        path = path[:1]
    old, new = (text_at(each, path) or "none" for each in (before, after))
    if path[0] == "current" and path[-1] in before.current and path[-1] in after.current:
        old, new = (str(each.current[str(path[-1])]) for each in (before, after))
    short = len(old + new) <= 40 and "\n" not in old + new
    return _save(session, seen, f"{label_at(before, path)} {f'{old} → {new}' if short else 'edited'}", edits)


def _save(session: Session, seen: Sheet, label: str, edits: list[Edit]) -> str:
    if not edits:
        return ""
    with session.step(f"{seen.name}: {label}") as step:
        step.change(seen, edits)
    return label
