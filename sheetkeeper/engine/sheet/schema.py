"""A system's sheets as draft-07 JSON Schema, for editors that complete and check TOML."""

import re
from typing import Any

from sheetkeeper.engine.fields import CHOICES, FULL, STATS, Field
from sheetkeeper.engine.loader.table_reader import MAX_NAME_LENGTH
from sheetkeeper.engine.system import System


def schema(system: System) -> dict[str, Any]:
    sheet = _table(system.sheet)
    sheet["properties"]["system"] = {"description": "The game that this sheet is for", "enum": [system.name]}
    sheet["properties"]["format"]["maximum"] = 1
    heading = {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"A character sheet for {system.title}"}
    return heading | sheet | {"required": ["system"]}


def _field(field: Field) -> dict[str, Any]:
    about = {"title": field.label} | ({"description": field.help} if field.help else {})
    usual = {} if field.default in (None, "") or field.infer else {"default": field.default}
    return about | usual | _shape(field)


def _shape(field: Field) -> dict[str, Any]:
    bounds = {name: bound for name, bound in (("minimum", field.min), ("maximum", field.max)) if bound is not None}
    number = {"type": "integer", **bounds}
    if field.rungs:
        return {"enum": [*field.rungs, *(map(field.shown, field.rungs) if field.prefix else ())]}
    if field.kind in CHOICES:
        numbers = [worth for name, worth in field.choices.items() if name == str(worth) and isinstance(worth, int)]
        return {"enum": [*field.choices, *numbers, *([] if field.default else [""])]}
    if field.kind in STATS:
        return {"anyOf": [_table(field), {"type": "string", "description": "The short form, on one line"}]}
    if field.is_table:
        return _table(field)
    match field.kind:
        case "list":
            return {"type": "array", "items": _table(field)}
        case "number":
            return {"anyOf": [number, {"type": "array", "items": number, "minItems": 1}]} if field.by else number
        case "pool":
            return {"anyOf": [number, {"enum": [FULL]}]}
        case "dice":
            return {"anyOf": [{"type": "integer", "minimum": 0}, {"type": "string"}]}
    return {"type": "boolean" if field.kind == "flag" else "string"}


def _table(table: Field) -> dict[str, Any]:
    free = table.kind == "free"
    properties = {
        name: {"title": field.label} if free else _field(field)
        for field in table.fields.values()
        for name in (field.key, *field.also)
    }
    shape = {"type": "object", "properties": properties, "additionalProperties": not table.closed}
    if table.ranks:
        shape["properties"] = {name: each | {"enum": sorted(set(table.ranks))} for name, each in properties.items()}
    elif not table.closed and not free and properties:
        shape["allOf"] = [_no_slips(field, list(properties)) for field in table.fields.values()]
    return shape


def _no_slips(field: Field, known: list[str]) -> dict[str, Any]:
    """While a field is absent, a key that is one slip from its name is a typo, and not the user's own."""
    names = (field.key, *field.also)
    slips = "|".join(dict.fromkeys(slip for name in names for slip in _slips(name[:MAX_NAME_LENGTH])))
    return {
        "if": {"anyOf": [{"required": [name]} for name in names]},
        "else": {"propertyNames": {"anyOf": [{"enum": known}, {"not": {"pattern": f"^({slips})$"}}]}},
    }


def _slips(name: str) -> list[str]:
    """Patterns for a letter added, dropped or changed, and for two swapped."""
    letters = [re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", letter) for letter in name]
    slips = [[*letters[:at], ".", *letters[at:]] for at in range(len(letters) + 1)]
    slips += [[*letters[:at], ".?", *letters[at + 1 :]] for at in range(len(letters))]
    slips += [[*letters[:at], letters[at + 1], letters[at], *letters[at + 2 :]] for at in range(len(letters) - 1)]
    return ["".join(slip) for slip in slips]
