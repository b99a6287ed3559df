"""A system's sheets as draft-07 JSON Schema, for editors that complete and check TOML."""

from sheetkeeper.engine.fields.base import Schema
from sheetkeeper.engine.system import System


def schema(system: System) -> Schema:
    sheet = system.sheet.schema()
    sheet["properties"]["system"] = {"description": "The game that this sheet is for", "enum": [system.name]}
    sheet["properties"]["format"]["maximum"] = 1
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"A character sheet for {system.title}",
        **sheet,
        "required": ["system"],
    }
