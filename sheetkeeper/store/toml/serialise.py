"""Keys and values as TOML text, in the style of what they replace."""

import re
from collections.abc import Iterable
from typing import Any

import tomli
import tomli_w

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def spell_key(steps: Iterable[str | int]) -> str:
    keys = [step for step in steps if isinstance(step, str)]
    return ".".join(tomli_w.dumps({key: 0}).removesuffix(" = 0\n") for key in keys)


def spell(value: Any, like: str = "") -> str:
    """`like` is the text that the value replaces: a block stays a block, and single quotes stay where they can."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{spell_key([key])} = {spell(inner)}' for key, inner in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, str):
        literal = like.startswith("'") and not _CONTROL.search(value)
        was_block = like[:3] in ('"""', "'''")
        if was_block or "\n" in value:
            opening = "" if was_block and like[3] not in "\r\n" and not value.startswith("\n") else "\n"
            return f"'''{opening}{value}'''" if literal and "'''" not in value else f'"""{opening}{_block(value)}"""'
        if literal and "'" not in value:
            return f"'{value}'"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


def read_value(text: str) -> Any:
    """The value that `text` spells, or the text itself if it spells none."""
    try:
        data = tomli.loads(f"v = {text}")
    except (ValueError, RecursionError):
        return text
    return data["v"] if len(data) == 1 and "#" not in text else text


def _block(text: str) -> str:
    """Unlike tomli-w, this leaves the quotes of dialogue bare, as a writer would."""
    escaped = text.replace("\\", "\\\\").replace('"""', '""\\"')
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", escaped)
