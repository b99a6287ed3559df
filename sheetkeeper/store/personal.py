"""What one user keeps outside the campaign folder: preferences, and drafts of unsaved text."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from sheetkeeper.engine.edits import put
from sheetkeeper.store.files import locked, read_bytes, write_atomically
from sheetkeeper.store.folders import config_folder
from sheetkeeper.store.toml.document import Document


class Preferences:
    """`config.toml`, which the user may edit too."""

    def __init__(self) -> None:
        self.path = config_folder() / "config.toml"

    def read(self) -> Document:
        return Document(self.path, read_bytes(self.path) or b"")

    def set(self, path: tuple[str, ...], value: Any) -> Document:
        with locked(self.path.with_name(".lock")):
            document = self.read()
            document = document.edited(put(document.data, path, value))[0]
            write_atomically(self.path, document.raw)
        return document


class Drafts:
    """Text that was typed but not saved, a file for each field."""

    def __init__(self, state: Path) -> None:
        self._folder = state / "drafts"

    def all(self) -> dict[str, str]:
        drafts: dict[str, str] = {}
        for path in sorted(self._folder.glob("*.json")):
            with suppress(OSError, ValueError, TypeError):
                drafts |= json.loads(path.read_bytes())
        return drafts

    def keep(self, field: str, text: str) -> None:
        self._folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(self._path(field), json.dumps({field: text}).encode())

    def drop(self, field: str) -> None:
        self._path(field).unlink(missing_ok=True)

    def _path(self, field: str) -> Path:
        return self._folder / f"{zlib.crc32(ascii(field).encode()):08x}.json"
