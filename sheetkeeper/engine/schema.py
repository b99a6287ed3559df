"""A system's sheets as draft-07 JSON Schema, for editors that complete and check TOML."""

from typing import Any

from sheetkeeper.engine.fields import CHOICES, FULL, STATS, Field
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
    if field.kind in CHOICES:
        return {"enum": [*field.choices, *([] if field.default else [""])]}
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
    return {"type": "object", "properties": properties, "additionalProperties": not table.closed}
