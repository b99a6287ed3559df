"""Merging text, paragraph by paragraph."""

import re

from sheetkeeper.merge.sequences import Overlap, merged_sequence
from sheetkeeper.merge.versions import UNKNOWN, Choose, Clash, Versions

_PARAGRAPH = re.compile(r"[^\n]*\n+")


def merged_prose(key: str, versions: Versions, choose: Choose, *, is_doubtful: bool = False) -> str:
    """Each side's changes. Only a paragraph that both have changed is a clash."""
    is_spaced = any("\n\n" in text.strip("\n") for text in versions if text is not UNKNOWN)
    gap = "\n\n" if is_spaced or "\n" not in (versions.ours + versions.theirs).strip("\n") else "\n"
    paragraphs = versions.each(lambda text: _paragraphs(text, gap))
    if not paragraphs.base:  # Two texts that were written apart are rivals, and not additions.
        paragraphs = paragraphs._replace(base=UNKNOWN)
    merged = merged_sequence(paragraphs, is_doubtful=is_doubtful)
    pieces = [_chosen(key, piece, choose) if isinstance(piece, Overlap) else piece for piece in merged]
    endings = versions.each(_ending)
    ending: str = endings.theirs if endings.ours == endings.base else endings.ours
    return "".join(pieces).rstrip("\n") + ending


def _paragraphs(text: str, gap: str) -> list[str]:
    """Each with the line ends after it. The last gets a `gap` too, so that adding another does not change it."""
    return _PARAGRAPH.findall(text.rstrip("\n") + gap) if text.strip("\n") else []


def _ending(text: str) -> str:
    return text[len(text.rstrip("\n")) :]


def _chosen(key: str, overlap: Overlap, choose: Choose) -> str:
    ours = "".join(overlap.ours)
    theirs = "".join(overlap.theirs)
    clash = Clash(key, ours.rstrip("\n") or None, theirs.rstrip("\n") or None, is_text=True)
    if clash.ours == clash.theirs:
        return ours
    return {"ours": ours, "theirs": theirs, "both": ours + theirs}[choose(clash)]
