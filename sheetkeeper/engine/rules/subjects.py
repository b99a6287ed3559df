"""What a character can roll: its stats, the game's named checks, and entries of its lists."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sheetkeeper.engine.formulas.values import Unusable
from sheetkeeper.engine.rules.options import find_entry
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.reading import is_set
from sheetkeeper.errors import Refusal
from sheetkeeper.words import choose, fold, label_of, matching


class Subject(NamedTuple):
    """Something that can be checked: a stat, a named check or a list entry, as the options that it presets."""

    label: str
    check: str
    options: Mapping[str, Any]


def stat_subject(character: Character, stat: str) -> Subject | None:
    """A stat fills in the first option that offers it."""
    plain = character.system.checks.get("")
    options = plain.options.items() if plain else ()
    key = next((key for key, option in options if option.kind == "stat" and stat in option.choices), "")
    field = character.system.field_at(character.system.stats[stat])
    return Subject(field.label, "", {key: stat}) if key and field else None


def entry_subject(character: Character, key: str, index: int) -> Subject | None:
    """An entry fills in any option that picks from its list, and any that shares a name with one of its fields.

    It can be checked unless it says nothing about a roll: such a field is blank, and the others are as they start.
    """
    checks = character.system.checks
    if not checks:
        return None
    fields, entry = character.system.sheet.fields[key].fields, character.entries(key)[index]
    naming = [name for name, field in fields.items() if field.kind == "check"][:1]
    named = entry[naming[0]] if naming else ""
    if isinstance(named, Unusable):
        return Subject(character.entry_name(key, index), "", {"": named})  # The check is refused with the reason.
    options = checks[named].options
    picking = {name: f"{key}.{index + 1}" for name, option in options.items() if option.source == key}
    shared = [name for name in options if name in fields and name != "name"]
    given = {name: entry[name] for name in shared if is_set(entry[name])}
    complete = shared and len(given) == len(shared) and not naming
    if not (named or picking or complete or any(value != fields[name].default for name, value in given.items())):
        return None
    given |= {name: character.entry_values(key, index)[name] for name in given if fields[name].by}
    return Subject(character.entry_name(key, index), named, given | picking)


def subjects(character: Character) -> list[Subject]:
    """All that a character can check, the most particular first."""
    entries = [entry_subject(character, key, index) for key, index in _entries(character)]
    return [subject for subject in entries if subject] + list(_common_subjects(character).values())


def find_subject(character: Character, typed: str) -> Subject:
    """By name, by the start of one, or as `items.2`."""
    if not character.system.checks:
        raise Refusal(f"{character.system.title} has no checks; roll its dice with the roll command")
    key, _, name = typed.partition(".")
    if not name or key not in (field.key for field in character.system.lists):
        by_key = _common_subjects(character)
        if fold(typed) in by_key:
            return by_key[fold(typed)]
        common = {subject.label: subject for subject in by_key.values()}
        lists = {character.entry_name(key, index): key for key, index in _candidates(character, typed, common)}
        name = choose(typed, [*common, *lists], "check called")
        if name in common:
            return common[name]
        key = lists[name]
    index = find_entry(character, key, name)
    if subject := entry_subject(character, key, index):
        return subject
    raise Refusal(f"{character.entry_name(key, index)} does not say what to roll; give it a check or a stat")


def _entries(character: Character) -> list[tuple[str, int]]:
    return [
        (field.key, index) for field in character.system.lists for index in range(len(character.entries(field.key)))
    ]


def _candidates(character: Character, typed: str, common: Iterable[str]) -> list[tuple[str, int]]:
    """The entries that `typed` may mean. One that cannot be rolled does not make a shortened name ambiguous."""
    entries = _entries(character)
    found = matching(typed, entries, lambda entry: [character.entry_name(*entry)])
    rollable = [entry for entry in found if entry_subject(character, *entry)]
    exact = any(fold(character.entry_name(*entry)) == fold(typed) for entry in found)
    begins_common = any(fold(label).startswith(fold(typed)) for label in common)
    return rollable if rollable or (begins_common and not exact) else entries


def _common_subjects(character: Character) -> dict[str, Subject]:
    """Named checks and stats by their keys. The plain check stands alone if no stat leads to it."""
    system = character.system
    stats = {stat: subject for stat in system.stats if (subject := stat_subject(character, stat))}
    named = {name: Subject(label_of(name), name, {}) for name in system.checks if name}
    plain = {"check": Subject("Check", "", {})} if system.checks and not stats else {}
    return named | {stat: subject for stat, subject in stats.items() if stat not in named} | plain
