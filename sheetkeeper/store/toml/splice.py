"""Carrying out an edit on TOML text, so that only its own lines change."""

from sheetkeeper.engine.edits import ABSENT, Edit, Put, Rename, Reorder, is_entry, keys_in
from sheetkeeper.store.toml import splice_inline as inline
from sheetkeeper.store.toml.layout import Layout, Splice, deletion, outermost
from sheetkeeper.store.toml.positions import Position
from sheetkeeper.store.toml.serialise import spell, spell_key
from sheetkeeper.store.toml.splice_add import add_entry, add_key
from sheetkeeper.store.toml.splice_reorder import reorder


def spliced(text: str, edit: Edit) -> tuple[str, str]:
    """The text after an edit that is known to fit its data, and the text that the edit took out."""
    layout = _layout_of(text)
    removed = ""
    match edit:
        case Rename():
            splices = _rename(layout, edit)
        case Reorder():
            splices = reorder(layout, edit)
        case Put() if edit.old is ABSENT:
            add = add_entry if is_entry(edit.path) else add_key
            splices = add(layout, edit)
        case Put() if edit.new is ABSENT:
            positions = outermost(layout.under(edit.path))
            if len(positions) > 1 and positions[0].inline:
                return _remove_one_by_one(text, edit, positions[0])
            splices, removed = _remove(layout, edit, positions)
        case Put():
            position = layout.positions.get(edit.path)
            if position is None or position.is_header:
                return _replace_table(text, edit)
            splices, removed = _replace_value(layout, edit, position)
    return _ended_like(text, layout.text_after(splices)), removed


def _layout_of(text: str) -> Layout:
    """The layout of `text`, with its last line ended as most of its lines are."""
    mostly_crlf = text.count("\r\n") * 2 > text.count("\n")
    newline = "\r\n" if mostly_crlf else "\n"
    if _is_open_ended(text):
        text += newline
    return Layout(text, newline)


def _ended_like(original: str, text: str) -> str:
    """`text` without its last line end, if the original had none."""
    if _is_open_ended(original):
        return text.removesuffix("\n").removesuffix("\r")
    return text


def _is_open_ended(text: str) -> bool:
    return bool(text) and not text.endswith("\n")


def _rename(layout: Layout, edit: Rename) -> list[Splice]:
    new_key = spell_key([edit.name])
    splices = []
    for position in layout.under(edit.path):
        # The key as written here is the end of the path, which may or may not take in the renamed key.
        keys_below = keys_in(position.path[len(edit.path) :])
        from_end = len(keys_below) + 1
        if from_end <= len(position.key_spans):
            splices.append(Splice(position.key_spans[-from_end], new_key))
    return splices


def _replace_value(layout: Layout, edit: Put, position: Position) -> tuple[list[Splice], str]:
    old_text = layout.text_at(position.value_span)
    new_text = edit.source or spell(edit.new, like=old_text)
    return [Splice(position.value_span, new_text)], old_text


def _replace_table(text: str, edit: Put) -> tuple[str, str]:
    """A whole table gives way to a value: the one is removed, and then the other is added."""
    without_table, _ = spliced(text, edit._replace(new=ABSENT))
    return spliced(without_table, edit._replace(old=ABSENT, source=""))


def _remove_one_by_one(text: str, edit: Put, first: Position) -> tuple[str, str]:
    """Remove the first of a table's dotted keys and then the rest, since between braces they share their commas."""
    without_first, _ = spliced(text, edit._replace(path=first.path))
    return spliced(without_first, edit)


def _remove(layout: Layout, edit: Put, positions: list[Position]) -> tuple[list[Splice], str]:
    if positions and positions[0].inline:
        splices, removed = inline.remove(layout, positions[0])
        if not is_entry(edit.path):
            removed = ""  # A key between braces is spelled anew if it comes back.
        return splices, removed

    spans = layout.line_spans(positions, above=is_entry(edit.path))
    splices = []
    for position, span in zip(positions, spans, strict=True):
        gone = layout.with_blank_line(span) if position.is_header else span
        splices.append(deletion(gone))
    removed = "".join(map(layout.text_at, spans))
    return splices, removed
