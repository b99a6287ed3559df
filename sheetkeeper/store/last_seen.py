"""Which sheets a campaign had when it was last looked at. A file that is new since then may be a renamed one."""

import json
from collections.abc import Iterable
from pathlib import Path


class LastSeen:
    def __init__(self, state: Path) -> None:
        self._path = state / "last-seen.json"

    def read(self) -> set[str]:
        """Empty if there is none, or it was cut short: then no file counts as gone."""
        try:
            return set(json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return set()

    def write(self, files: Iterable[str]) -> None:
        """The caller holds the campaign's lock."""
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._path.write_text(json.dumps(sorted(files)), "ascii")
