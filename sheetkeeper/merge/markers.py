"""Git's conflict markers: reading the versions out of them, and writing them."""

import re
from collections.abc import Sequence

from sheetkeeper.merge.sequences import Overlap, Piece
from sheetkeeper.merge.versions import UNKNOWN, Versions

_CONFLICT = re.compile(
    rb"^(?P<mark>\xef\xbb\xbf)?<{7}(?: [^\n]*)?\r?\n(?P<ours>(?:(?![<|=]{7})[^\n]*\n|[<|=]{8}[^\n]*\n)*+)"
    rb"(?:\|{7}(?: [^\n]*)?\r?\n(?P<base>(?:(?![<=]{7}\s)[^\n]*\n)*+))?"
    rb"={7}\r?\n(?P<theirs>(?:(?![<>]{7}\s)[^\n]*\n)*+)"
    rb">{7}(?: [^\n]*)?\r?(?:\n|\Z)",
    re.MULTILINE,
)


def line_of_conflict(raw: bytes) -> int | None:
    found = _CONFLICT.search(raw) if b"<<<<<<<" in raw else None
    return raw.count(b"\n", 0, found.start()) + 1 if found else None


def versions_in(raw: bytes) -> Versions:
    """Each side's whole file. The base is known only if git was set to write it too."""

    def version(side: str) -> bytes:
        return _CONFLICT.sub(lambda found: (found["mark"] or b"") + found[side], raw)

    has_base = all(found["base"] is not None for found in _CONFLICT.finditer(raw))
    return Versions(version("base") if has_base else UNKNOWN, version("ours"), version("theirs"))


def lines_of(raw: bytes) -> list[str]:
    """Lines with their ends. Latin-1 carries any bytes through unchanged."""
    if raw and not raw.endswith(b"\n"):
        raw += b"\n"
    return re.findall(r"[^\n]*\n", raw.decode("latin-1"))


def with_markers(pieces: Sequence[Piece]) -> bytes:
    lines: list[str] = []
    for piece in pieces:
        if isinstance(piece, Overlap):
            lines += ["<<<<<<< ours\n", *piece.ours, "=======\n", *piece.theirs, ">>>>>>> theirs\n"]
        else:
            lines.append(piece)
    return "".join(lines).encode("latin-1")
