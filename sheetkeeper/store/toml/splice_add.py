"""The splices that add an entry or a key, in the form of those that are there."""

from sheetkeeper.engine.edits import KeyPath, Put
from sheetkeeper.store.toml import splice_inline as inline
from sheetkeeper.store.toml.layout import Layout, Splice, insertion
from sheetkeeper.store.toml.positions import Position, past_gap, positions_in
from sheetkeeper.store.toml.serialise import spell, spell_key, spell_pair


def add_entry(layout: Layout, edit: Put) -> list[Splice]:
    """Add an entry between its list's brackets or, if there are none, as a `[[section]]`."""
    list_path = edit.path[:-1]
    following = layout.positions.get(edit.path)
    if array := layout.positions.get(list_path):
        return _add_to_array(layout, edit, array, following)

    lines = _entry_section(edit)
    if following:
        return [insertion(layout.comments_above(following), f"{lines}\n")]
    index = int(edit.path[-1])
    previous = layout.positions.get((*list_path, index - 1))
    if previous:
        return _add_section(layout, previous.path, lines)
    return _add_section(layout, list_path, lines)


def _add_to_array(layout: Layout, edit: Put, array: Position, following: Position | None) -> list[Splice]:
    source = "" if _is_entry_section(edit.source) else edit.source
    if _is_whole_lines(source):
        return inline.put_back(layout, array, following, source)
    member = source or spell(edit.new)
    return inline.add(layout, array, following, member)


def _entry_section(edit: Put) -> str:
    """The new entry as a section: the one that it once stood in, or else a fresh one."""
    if _is_entry_section(edit.source):
        return edit.source
    header = f"[[{spell_key(edit.path[:-1])}]]\n"
    pairs = [f"{spell_pair([key], value)}\n" for key, value in edit.new.items()]
    return header + "".join(pairs)


def add_key(layout: Layout, edit: Put) -> list[Splice]:
    """Add a key to the deepest table on its path that the text has."""
    table = _deepest_table(layout, edit.path)
    siblings = layout.pairs_of(table)
    following = _following(siblings, edit)

    if braces := _braces_around(layout, table, siblings):
        key = edit.path[len(braces.path) :]
        return inline.add(layout, braces, following, spell_pair(key, edit.new))

    was_section = edit.source.lstrip().startswith("[")
    if was_section:
        return _add_section(layout, edit.path, edit.source)

    # The table's last pair or, if it has none, its header.
    last = siblings[-1] if siblings else layout.positions.get(table)
    if _needs_header(edit, table, last):
        header = f"[{spell_key(edit.path[:-1])}]\n"
        line = _line(edit, edit.path[-1:])
        return _add_section(layout, edit.path, header + line)
    return _add_line(layout, edit, last, following)


def _deepest_table(layout: Layout, path: KeyPath) -> KeyPath:
    """The longest start of `path` that the text has a table for."""
    table = path[:-1]
    while table and not layout.under(table):
        table = table[:-1]
    return table


def _following(siblings: list[Position], edit: Put) -> Position | None:
    """The pair that the key stood ahead of before it was removed, if that is still there."""
    if edit.ahead_of is None:
        return None
    wanted = (*edit.path[:-1], edit.ahead_of)
    for sibling in siblings:
        if sibling.path[: len(wanted)] == wanted:
            return sibling
    return None


def _braces_around(layout: Layout, table: KeyPath, siblings: list[Position]) -> Position | None:
    """The inline table that a table's keys are written in: itself, or one that holds them as dotted keys."""
    own = layout.positions.get(table)
    if own and not own.is_header:
        return own
    if siblings and siblings[-1].inline:
        return layout.positions[siblings[-1].owner]
    return None


def _needs_header(edit: Put, table: KeyPath, last: Position | None) -> bool:
    """Whether the key goes under a new `[header]`, and not on a line after `last`."""
    if _gives_key(edit.source, _key_beside(last, edit.path)):
        return False
    is_new_table = table != edit.path[:-1]
    if last is None:
        # Only the top of the file can take a line with no header or pair ahead of it.
        return is_new_table or table != ()
    among_dotted_keys = len(last.owner) < len(table)
    in_entry = _innermost_entry(edit.path) is not None  # An entry reads best as one block.
    return is_new_table and not among_dotted_keys and not in_entry


def _add_line(layout: Layout, edit: Put, last: Position | None, following: Position | None) -> list[Splice]:
    if last is None:
        return [insertion(0, _line(edit, edit.path))]
    key = _key_beside(last, edit.path)
    line = _line(edit, key, layout.indent(last))
    if following:
        return [insertion(layout.comments_above(following), line)]
    return [insertion(layout.line_end(last.end), line)]


def _key_beside(neighbour: Position | None, path: KeyPath) -> KeyPath:
    """The part of `path` that has to be written out in the neighbour's section."""
    if neighbour is None:
        return path
    return path[len(neighbour.owner) :]


def _line(edit: Put, key: KeyPath, indent: str = "") -> str:
    """The line that gives the new key: the one that it once stood in, or else a fresh one."""
    if _gives_key(edit.source, key):
        return edit.source
    return f"{indent}{spell_pair(key, edit.new)}\n"


def _add_section(layout: Layout, path: KeyPath, lines: str) -> list[Splice]:
    """Add a section at the end of the entry that `path` leads into, or else at the end of the text."""
    if entry := _innermost_entry(path):
        spans = layout.line_spans(layout.under(entry), below=True)
        _, entry_end = spans[-1]
        return [insertion(entry_end, f"\n{lines}")]
    ends_in_blank_line = layout.text.endswith(layout.newline * 2)
    if layout.text.strip() and not ends_in_blank_line:
        lines = f"\n{lines}"
    return [insertion(len(layout.text), lines)]


def _innermost_entry(path: KeyPath) -> KeyPath | None:
    """`path` up to and with its last index, if it has one."""
    for depth in reversed(range(len(path))):
        if isinstance(path[depth], int):
            return path[: depth + 1]
    return None


def _gives_key(source: str, key: KeyPath) -> bool:
    """Whether `source` is whole lines that give this key. The file may have been laid out anew since they left it."""
    if not _is_whole_lines(source):
        return False
    positions = positions_in(source)
    if any(position.is_header for position in positions.values()):
        return False
    return all(path[: len(key)] == key for path in positions)


def _is_whole_lines(source: str) -> bool:
    return source.endswith("\n")


def _is_entry_section(source: str) -> bool:
    return source.startswith("[[", past_gap(source, 0))
