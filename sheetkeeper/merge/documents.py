"""Merging two versions of a TOML file, with the comments and the layout of both.

The data is merged first. Each version is then edited to hold that data, so that they differ in nothing but comments
and layout, and those differences are merged line by line.
"""

import codecs
from collections.abc import Mapping
from contextlib import suppress

from sheetkeeper.engine.edits import same
from sheetkeeper.errors import Refusal
from sheetkeeper.merge.comments import comments_in, with_comments_of
from sheetkeeper.merge.differences import edits_between
from sheetkeeper.merge.sequences import Overlap, merged_sequence
from sheetkeeper.merge.versions import UNKNOWN, Versions
from sheetkeeper.store.toml.document import Document


def holding(data: Mapping[str, object], documents: Versions) -> Document:
    """A document with the merged `data`, in our line ends."""
    ours = _edited(documents.ours, data)
    text = _text_of(ours)
    with suppress(Refusal):  # Our layout serves where the other cannot be had.
        if documents.base is not UNKNOWN:
            text = _in_both_layouts(ours, documents.each(lambda document: _text_of(_edited(document, data))))

    old_comments = set() if documents.base is UNKNOWN else comments_in(_text_of(documents.base))
    for side in documents.sides:
        text = with_comments_of(_text_of(side), text, but_for=old_comments)
    merged = _like(documents.ours, text)
    if not same(merged.data, ours.data):
        raise Refusal(f"the comments of {ours.path.name} cannot be merged; do that in your editor")
    return merged


def _in_both_layouts(ours: Document, texts: Versions) -> str:
    lines: list[str] = []
    for piece in merged_sequence(texts.each(lambda text: text.split("\n"))):
        lines += piece.ours if isinstance(piece, Overlap) else [piece]
    text = "\n".join(lines)
    return text if same(_like(ours, text).data, ours.data) else str(texts.ours)


def _edited(document: Document, data: Mapping[str, object]) -> Document:
    edits = list(edits_between(document.data, data))
    return document.edited(edits)[0] if edits else document


def _text_of(document: Document) -> str:
    return document.text.replace("\r\n", "\n")


def _like(document: Document, text: str) -> Document:
    if "\r\n" in document.text:
        text = text.replace("\n", "\r\n")
    mark = codecs.BOM_UTF8 if document.raw.startswith(codecs.BOM_UTF8) else b""
    return Document(document.path, mark + text.encode())
