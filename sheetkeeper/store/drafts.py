"""Text that was typed but not saved, kept in the user's state folder with a file for each field."""

import json
import zlib
from contextlib import suppress
from pathlib import Path

from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.files import write_atomically

_SEPARATOR = " › "


def draft_name(ref: CharacterRef, *keys: object) -> str:
    """The name that a draft is kept and shown under."""
    owner = [ref.file, ref.copy] if ref.copy else [ref.file]
    return _SEPARATOR.join([*owner, *map(str, keys)])


class Drafts:
    def __init__(self, state: Path) -> None:
        self._folder = state / "drafts"
        self.texts: dict[str, str] = {}
        self.read()

    def read(self) -> None:
        self.texts = {}
        for path in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError, TypeError):
                self.texts.update(json.loads(path.read_bytes()))

    def keep(self, name: str, text: str) -> None:
        if self.texts.get(name) != text:
            self._folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(self._path(name), json.dumps({name: text}).encode())
            self.texts[name] = text

    def drop(self, name: str) -> None:
        if name in self.texts:
            self._path(name).unlink(missing_ok=True)
            del self.texts[name]

    def rename(self, old_file: str, new_file: str) -> None:
        self.read()
        for name, text in list(self.texts.items()):
            if name.startswith(old_file + _SEPARATOR):
                self.keep(new_file + name.removeprefix(old_file), text)
                self.drop(name)

    def _path(self, name: str) -> Path:
        return self._folder / f"{zlib.crc32(ascii(name).encode()):08x}.json"
