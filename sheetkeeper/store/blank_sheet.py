"""The text and the file name of a new sheet."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from sheetkeeper.engine.fields import STATS, Field, short_form
from sheetkeeper.engine.sheet.reading import default_of
from sheetkeeper.engine.system import System
from sheetkeeper.store.toml.serialise import spell, spell_key
from sheetkeeper.words import fold, listed, one_line

# Our own files' names, and the devices of Windows.
_RESERVED = re.compile(r"campaign|encounter|con|prn|aux|nul|(com|lpt)\d")


def free_file_name(name: str, taken: Iterable[str]) -> str:
    """Safe on any platform, and unlike every name in `taken` even where letter case does not count."""
    stem = "-".join(re.findall(r"[^\W_]+", re.sub(r"['’]", "", fold(name))))[:50].strip("-") or "character"
    stem += "-sheet" if _RESERVED.fullmatch(stem) else ""
    used = {fold(each) for each in taken}
    names = (f"{stem}.toml" if number == 1 else f"{stem}-{number}.toml" for number in range(1, len(used) + 2))
    return next(each for each in names if each not in used)


def blank_sheet(system: System, data: Mapping[str, Any]) -> str:
    """`data` as TOML, with the system's help as comments."""
    fields = system.sheet.fields
    lines = [_comment(f"A character for {system.title}. Edit it here or in sheetkeeper; comments are kept.")]
    lines += [_pair(fields[key], value) for key, value in data.items() if not fields[key].is_table]
    for key, table in fields.items():
        if table.is_table and key in data and table.fields:
            lines += ["", *map(_comment, filter(None, [table.help, _rule(table)])), f"[{spell_key([key])}]"]
            lines += [_pair(table.fields[name], value) for name, value in data[key].items()]
    for table in system.lists:
        lines += ["", _comment(f"Each {table.one} is a block like this one, without the # signs. Only name is needed.")]
        example = [_pair(field, default_of(field)) for field in table.fields.values()]
        lines += map(_comment, [f"[[{spell_key([table.key])}]]", *example])
    return "\n".join(lines) + "\n"


def _rule(table: Field) -> str:
    if table.kind == "ranking":
        example = short_form(table, dict(zip(table.fields, table.ranks, strict=True)))
        return f"Give {listed(table.fields, 'and')} the ranks {listed(table.ranks, 'and')}, as in {example}."
    span = next(iter(table.fields.values())).span
    return f"Each is {span}." if table.kind in STATS and span else ""


def _pair(field: Field, value: Any) -> str:
    hint = field.help or (listed(field.choices) if field.choices else "")
    return f"{spell_key([field.key])} = {spell(value)}" + (f"  {_comment(hint)}" if hint else "")


def _comment(text: str) -> str:
    return f"# {one_line(text)}"
