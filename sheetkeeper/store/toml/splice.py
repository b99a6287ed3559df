"""Carrying out an edit on TOML text, so that only its own lines change."""

from sheetkeeper.engine.edits import ABSENT, Edit, KeyPath, Put, Rename, Reorder
from sheetkeeper.errors import Refusal
from sheetkeeper.store.toml import splice_inline as inline
from sheetkeeper.store.toml.layout import Layout, Span, Splice, outermost
from sheetkeeper.store.toml.positions import Place, past_gap, places_in
from sheetkeeper.store.toml.serialise import spell, spell_key


def spliced(text: str, edit: Edit) -> tuple[str, str]:
    """The text after an edit that is known to fit its data, and the text that the edit took out."""
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    open_ended = bool(text) and not text.endswith("\n")
    layout, removed = Layout(text + newline * open_ended, newline), ""
    match edit:
        case Rename():
            splices = _rename(layout, edit)
        case Reorder():
            splices = _reorder(layout, edit)
        case Put() if edit.old is ABSENT:
            splices = _add_entry(layout, edit) if isinstance(edit.path[-1], int) else _add_key(layout, edit)
        case Put() if edit.new is ABSENT:
            places = outermost(layout.under(edit.path))
            if len(places) > 1 and places[0].inline:  # Dotted keys share their commas, so they go one by one.
                return spliced(spliced(text, edit._replace(path=places[0].path))[0], edit)
            splices, removed = _remove(layout, places, is_entry=isinstance(edit.path[-1], int))
        case Put() if (place := layout.places.get(edit.path)) and place.value is not None:
            removed = layout.cut((place.value, place.end))
            splices = [(place.value, place.end, edit.source or spell(edit.new, removed))]
        case Put():  # A whole table gives way to a value.
            without, _ = spliced(text, edit._replace(new=ABSENT))
            return spliced(without, edit._replace(old=ABSENT, source=""))
    result = layout.after(splices)
    return (result.removesuffix("\n").removesuffix("\r") if open_ended else result), removed


def _rename(layout: Layout, edit: Rename) -> list[Splice]:
    splices = []
    for place in layout.under(edit.path):
        # The key as written here is the end of the path, which may or may not take in the renamed step.
        from_end = sum(isinstance(step, str) for step in place.path[len(edit.path) :]) + 1
        if from_end <= len(place.keys):
            splices.append((*place.keys[-from_end], spell_key([edit.name])))
    return splices


def _reorder(layout: Layout, edit: Reorder) -> list[Splice]:
    by_member: dict[str | int, list[Place]] = {}
    for place in layout.under(edit.path):
        if place.path != edit.path:
            by_member.setdefault(place.path[len(edit.path)], []).append(place)
    members = [outermost(places) for places in by_member.values()]
    moves = [(here, members[origin]) for here, origin in zip(members, edit.order, strict=True)]
    if members and members[0][0].inline:
        in_text = sorted((place for places in members for place in places), key=lambda place: place.start)
        return inline.rearrange(layout, in_text, [place for _, arrival in moves for place in arrival])

    def spans(places: list[Place]) -> list[Span]:
        # A key with both lines of its own and [sections] takes its turn by the first of them.
        alike = [place for place in places if (place.value is None) == (places[0].value is None)]
        return layout.spans(alike, above=True, below=True)

    splices = []
    for here, arrival in moves:
        if (here[0].value is None) != (arrival[0].value is None):
            raise Refusal("a plain key cannot change places with a table that has its own [header]")
        if here is not arrival:
            (start, end), *others = spans(here)
            is_section = here[0].value is None
            lines = ("\n" * is_section).join(map(layout.cut, spans(arrival)))
            # Without a blank line, the comments that close a section would seem to be about the next one.
            closed = is_section and lines.splitlines()[-1].lstrip().startswith("#")
            gap = "\n" if closed and layout.cut((end, layout.line_end(end))).strip() else ""
            splices += [(start, end, lines + gap), *((*_with_blank(layout, *span), "") for span in others)]
    return splices


def _remove(layout: Layout, places: list[Place], *, is_entry: bool) -> tuple[list[Splice], str]:
    if places and places[0].inline:
        splices, removed = inline.remove(layout, places[0])
        return splices, removed if is_entry else ""
    spans = layout.spans(places, above=is_entry)
    gone = [
        _with_blank(layout, *span) if place.value is None else span for place, span in zip(places, spans, strict=True)
    ]
    return [(*span, "") for span in gone], layout.cut(*spans)


def _with_blank(layout: Layout, start: int, end: int) -> Span:
    """A section goes with one of the blank lines around it."""
    above, below = layout.line_start(start - 1) if start else start, layout.line_end(end)
    if layout.cut((above, start), (end, below)).strip():
        return start, end
    return (above, end) if start else (start, below)


def _add_entry(layout: Layout, edit: Put) -> list[Splice]:
    path, index = edit.path[:-1], int(edit.path[-1])
    before, following = layout.places.get((*path, index - 1)), layout.places.get(edit.path)
    was_section = edit.source.startswith("[[", past_gap(edit.source, 0))
    if array := layout.places.get(path):
        source = "" if was_section else edit.source
        if source.endswith("\n"):
            return inline.put_back(layout, array, following, source)
        member = source or spell(edit.new)
        return inline.insert(layout, following, member) if following else inline.append(layout, array, member)
    pairs = "".join(f"{_pair((key,), value)}\n" for key, value in edit.new.items())
    lines = edit.source if was_section else f"[[{spell_key(path)}]]\n{pairs}"
    if following:
        at = layout.comments_above(following)
        return [(at, at, f"{lines}\n")]
    return _add_section(layout, before.path if before else path, lines)


def _add_key(layout: Layout, edit: Put) -> list[Splice]:
    """A new key goes into the deepest table that the text has, in the form of the keys that are there."""
    path = edit.path
    depth = next(depth for depth in range(len(path) - 1, -1, -1) if not depth or layout.under(path[:depth]))
    beside = [place for place in layout.under(path[:depth]) if len(place.owner) <= depth and place.value is not None]
    own = layout.places.get(path[:depth])
    after = own if own and own.value is not None else beside[-1] if beside else own
    following = next((place for place in beside if place.path[: len(path)] == (*path[:-1], edit.ahead_of)), None)

    if after and (after.inline or (after is own and own.value is not None)):
        table = after if after is own else layout.places[after.owner]
        member = _pair(path[len(table.path) :], edit.new)
        return inline.insert(layout, following, member) if following else inline.append(layout, table, member)

    if edit.source.lstrip().startswith("["):
        return _add_section(layout, path, edit.source)
    # A new table gets a header, but not among dotted keys, and not in an entry, which reads best as one block.
    among_pairs = after is not None and (len(after.owner) < depth or any(isinstance(step, int) for step in path))
    key = path[len(after.owner) if after else 0 :]
    if not (_fits(edit.source, key) or among_pairs) and (len(path) > depth + 1 or (depth and after is None)):
        return _add_section(layout, path, f"[{spell_key(path[:-1])}]\n{_line(path[-1:], edit)}")
    line = _line(key, edit, layout.indent(after) if after else "")
    at = layout.comments_above(following) if following else layout.line_end(after.end) if after else 0
    return [(at, at, line)]


def _add_section(layout: Layout, path: KeyPath, lines: str) -> list[Splice]:
    """At the end of the entry that `path` leads into, or else at the end of the text."""
    if depths := [depth for depth, step in enumerate(path, start=1) if isinstance(step, int)]:
        at = layout.spans(layout.under(path[: depths[-1]]), below=True)[-1][1]
        return [(at, at, f"\n{lines}")]
    at, spaced = len(layout.text), not layout.text.strip() or layout.text.endswith(layout.newline * 2)
    return [(at, at, lines if spaced else f"\n{lines}")]


def _line(key: KeyPath, edit: Put, indent: str = "") -> str:
    return edit.source if _fits(edit.source, key) else f"{indent}{_pair(key, edit.new)}\n"


def _fits(source: str, key: KeyPath) -> bool:
    """Whether `source` is whole lines that give this key. The file may have been laid out anew since they left it."""
    if not source.endswith("\n"):
        return False
    return all(place.value is not None and path[: len(key)] == key for path, place in places_in(source).items())


def _pair(key: KeyPath, value: object) -> str:
    return f"{spell_key(key)} = {spell(value)}"
