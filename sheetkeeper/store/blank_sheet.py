"""The text and the file name of a new sheet."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from sheetkeeper.engine.fields.base import Field, Understood, ValueField
from sheetkeeper.engine.fields.tables import EntryList, Table
from sheetkeeper.engine.system import System
from sheetkeeper.store.toml.serialise import spell, spell_key
from sheetkeeper.words import fold, listed, one_line

# Our own files' names, and the devices of Windows.
_RESERVED = re.compile(r"campaign|encounter|con|prn|aux|nul|(com|lpt)\d")
_LONGEST_STEM = 50


def free_file_name(name: str, taken: Iterable[str]) -> str:
    """A file name that is safe on any platform, and unlike every one in `taken` even where case does not count."""
    stem = _stem_for(name)
    used = {fold(each) for each in taken}
    file = f"{stem}.toml"
    number = 1
    while file in used:
        number += 1
        file = f"{stem}-{number}.toml"
    return file


def blank_sheet(system: System, data: Mapping[str, Understood]) -> str:
    """`data` as TOML, with the system's help as comments."""
    sheet = system.sheet
    lines = [_comment(f"A character for {system.title}. Edit it here or in sheetkeeper; comments are kept.")]
    lines += [_pair(field, data[key]) for key, field in sheet.value_fields.items() if key in data]
    for key, field in sheet.fields.items():
        if isinstance(field, Table) and key in data and field.fields:
            lines += _table(field, data[key])
    for entries in system.lists.values():
        lines += _example_entry(entries)
    return "\n".join(lines) + "\n"


def _stem_for(name: str) -> str:
    words = _words_in(re.sub(r"['’]", "", fold(name)))
    stem = "-".join(words)[:_LONGEST_STEM].strip("-") or "character"
    return f"{stem}-sheet" if _RESERVED.fullmatch(stem) else stem


def _words_in(text: str) -> list[str]:
    """The runs of letters and digits, with the marks that belong to them, such as the vowel signs of देवी."""
    words = [""]
    for character in text:
        is_mark = unicodedata.category(character).startswith("M")
        if character.isalnum() or (is_mark and words[-1]):
            words[-1] += character
        elif words[-1]:
            words.append("")
    return words


def _table(table: Table, values: Mapping[str, Understood]) -> Iterator[str]:
    yield ""
    yield from (_comment(text) for text in (table.help, table.rule) if text)
    yield f"[{spell_key([table.key])}]"
    yield from (_pair(table.fields[key], value) for key, value in values.items())


def _example_entry(entries: EntryList) -> Iterator[str]:
    yield ""
    yield _comment(f"Each {entries.one} is a block like this one, without the # signs. Only name is needed.")
    yield _comment(f"[[{spell_key([entries.key])}]]")
    yield from (_comment(_pair(field, field.left_out())) for field in entries.fields.values())


def _pair(field: Field, value: Understood) -> str:
    line = f"{spell_key([field.key])} = {spell(value)}"
    choices = field.choices if isinstance(field, ValueField) else ()
    hint = field.help or listed(choices)
    return f"{line}  {_comment(hint)}" if hint else line


def _comment(text: str) -> str:
    return f"# {one_line(text)}"
