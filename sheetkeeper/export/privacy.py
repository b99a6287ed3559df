"""Which parts of a sheet are private: its `notes`, and its `[private]` table."""

from collections.abc import Iterable

from sheetkeeper.engine.fields.tables import Group
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.words import fold, is_one_slip_from, listed, one_line

NOTES = "notes"
PRIVATE = "private"


def private_keys(character: Character) -> list[str]:
    """The private ones among the keys of `character.fields`, whether or not they hold anything."""
    return [key for key in character.fields if _is_notes(character, key) or is_private_table(character, key)]


def _is_notes(character: Character, key: str) -> bool:
    # A lone `note` is a problem on the sheet, but one that stands beside `notes` is not, and would be posted.
    is_own = key not in character.system.sheet.fields
    return key == NOTES or (is_own and fold(key) == "note")


def is_private_table(character: Character, key: str) -> bool:
    """Whether a key is `[private]`. A slip such as `[privat]` counts, since a post cannot be taken back."""
    if field := character.system.sheet.fields.get(key):
        return isinstance(field, Group) and fold(key) == PRIVATE
    is_so_named = fold(key) == PRIVATE or is_one_slip_from(fold(key), PRIVATE)
    return is_so_named and isinstance(character.fields[key], dict)


def without_private(character: Character) -> Character:
    """The character as if nothing private had been written, which tells what a game's formulas drew from there."""
    hidden = private_keys(character)
    if not any(isinstance(character.system.sheet.fields.get(key), Group) for key in hidden):
        return character  # Formulas can name neither `notes` nor the user's own keys.
    written = {character.reading.spelled((key,))[0] for key in hidden}
    data = {key: value for key, value in character.data.items() if key not in written}
    return Character(character.system, data, character.rules, character.name)


def private_parts(characters: Iterable[Character]) -> list[str]:
    """What an export of these leaves out unless asked, as a file spells it: `notes`, `[private]`."""
    parts = []
    for character in characters:
        for key in private_keys(character):
            value = character.data.get(str(character.reading.spelled((key,))[0]), "")
            if _is_blank(value):
                continue
            name = one_line(fold(key))
            parts.append(f"[{name}]" if isinstance(value, dict) else name)
    return list(dict.fromkeys(parts))


def in_words(parts: Iterable[str]) -> str:
    return listed(parts, "and")


def _is_blank(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(_is_blank, value.values()))
    if isinstance(value, list):
        return all(map(_is_blank, value))
    return not str(value).strip()
