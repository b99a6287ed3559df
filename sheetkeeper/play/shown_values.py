"""A sheet's values as text."""

from sheetkeeper.engine.edits import ABSENT, KeyPath
from sheetkeeper.engine.fields.base import ValueField
from sheetkeeper.engine.fields.stats import Stats
from sheetkeeper.engine.formulas.values import Unusable
from sheetkeeper.engine.sheet.character import Character


def text_at(character: Character, path: KeyPath) -> str:
    """A value as it is put before someone to edit. One that breaks a rule is given as the file has it."""
    field = character.field_at(path)
    value = character.value(path)
    if isinstance(field, ValueField) and value is not ABSENT and not isinstance(value, Unusable):
        return field.shown(value)
    written = character.reading.written(path)
    if isinstance(written, str):
        return written
    if isinstance(field, Stats):
        return field.short_form(value)
    if written is ABSENT:
        return ""
    from sheetkeeper.store.toml.serialise import spell  # Most sheets need none of the code that writes TOML.

    return spell(written)
