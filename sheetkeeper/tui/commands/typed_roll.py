"""The parts of a roll's prompt that the commands take as flags: real dice, and a note."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sheetkeeper.plain_forms import plain_signs
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.typed_dice import read_faces, read_roll

_FACES_BY_KEY = r"(?:^|\s)(?:faces)?=\s*([-+\d][-+\d,\s]*)$"
_BARE_FACES = r"(?:^|\s)((?:[-+]?\d+|[-+])(?:,\s?(?:[-+]?\d+|[-+]))+)(?=\s|$)"
_FACES = re.compile(f"{_FACES_BY_KEY}|{_BARE_FACES}")


class TypedRoll(NamedTuple):
    rest: str
    faces: str
    note: str

    @property
    def options(self) -> RollOptions:
        faces = read_faces(self.faces) if self.faces else None
        return RollOptions(faces, note=self.note)

    def notation(self) -> str:
        """The dice that were typed. They are read together with the note, which may hold some by mistake."""
        read_roll(f"{self.rest} #{self.note}" if self.note else self.rest)
        return read_roll(self.rest)


def split_check(typed: str, names: Iterable[str] = ()) -> TypedRoll:
    """Take the faces and the note off a check's text. A `#` within one of `names` starts no note."""
    start = _note_start(typed, names)
    return _with_faces(typed[:start], note=typed[start + 1 :])


def split_dice(typed: str) -> TypedRoll:
    """As `split_check`, for dice, among which a bare `6,1` is not taken for faces."""
    rest, _, note = typed.partition("#")
    if "faces" in rest:
        return _with_faces(rest, note)
    return TypedRoll(rest.strip(), "", note.strip())


def _with_faces(rest: str, note: str) -> TypedRoll:
    rest = plain_signs(rest)
    found = _FACES.search(rest.rstrip())
    if not found:
        return TypedRoll(rest.strip(), "", note.strip())
    return TypedRoll(rest.replace(found[0], " ").strip(), found[1] or found[2], note.strip())


def _note_start(typed: str, names: Iterable[str]) -> int:
    masked = typed
    for name in names:
        if "#" in name:
            masked = re.sub(re.escape(name), "x" * len(name), masked, flags=re.IGNORECASE)
    return masked.find("#") if "#" in masked else len(typed)
