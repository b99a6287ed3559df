"""Adding, removing and moving what stands between brackets or braces, where commas have to stay right."""

from sheetkeeper.engine.edits import is_entry
from sheetkeeper.store.toml.layout import Layout, Splice, deletion, insertion
from sheetkeeper.store.toml.positions import Position, Span


def add(layout: Layout, container: Position, following: Position | None, member: str) -> list[Splice]:
    """Add a member ahead of `following`, or else at the end."""
    if following:
        return _add_before(layout, following, member)
    if last := layout.last_in.get(container.path):
        return _add_after(layout, container, last, member)
    return _add_to_empty(layout, container, member)


def _add_before(layout: Layout, following: Position, member: str) -> list[Splice]:
    if not layout.has_own_lines(following):
        return [insertion(following.start, f"{member}, ")]
    line = f"{layout.indent(following)}{member},\n"
    return [insertion(layout.comments_above(following), line)]


def _add_after(layout: Layout, container: Position, last: Position, member: str) -> list[Splice]:
    on_same_line = [insertion(last.end, f", {member}")]
    if not layout.has_own_lines(last):
        return on_same_line
    comma = layout.comma_after(last)
    next_line = layout.line_end(comma or last.end)
    if next_line >= container.end:  # The comma stands on the line of the closing bracket.
        return on_same_line
    line = layout.indent(last) + member
    if comma:
        return [insertion(next_line, f"{line},\n")]
    return [insertion(last.end, ","), insertion(next_line, f"{line}\n")]


def _add_to_empty(layout: Layout, container: Position, member: str) -> list[Splice]:
    start, end = container.value_span
    inside = (start + 1, end - 1)
    is_table = layout.text[start] == "{"
    if is_table and not layout.text_at(inside).strip():
        return [Splice(inside, f" {member} ")]
    return [insertion(start + 1, member)]


def put_back(layout: Layout, array: Position, following: Position | None, lines: str) -> list[Splice]:
    """Add the lines that `remove` once took out."""
    splices = []
    last = layout.last_in.get(array.path)
    if last and not following and not layout.comma_after(last):
        splices.append(insertion(last.end, ","))

    closing_bracket = array.end - 1
    at = following.start if following else closing_bracket
    if not layout.starts_line(at):
        splices.append(insertion(at, f"\n{lines}"))
    elif following:
        splices.append(insertion(layout.comments_above(following), lines))
    else:
        splices.append(insertion(layout.line_start(closing_bracket), lines))
    return splices


def remove(layout: Layout, member: Position) -> tuple[list[Splice], str]:
    """Take a member out with one comma. Also gives its text: whole lines with a comma, if it had them to itself."""
    comma = layout.comma_after(member)
    if remark := layout.remark(member):
        return _remove_lines(layout, member, comma, remark)
    if comma:
        splices = [deletion(member.span), deletion(_with_space_after(layout, comma))]
    else:
        splices = [deletion(_with_comma_before(layout, member))]
    return splices, layout.text_at(member.span)


def _remove_lines(layout: Layout, member: Position, comma: int | None, remark: Span) -> tuple[list[Splice], str]:
    start = layout.comments_above(member) if is_entry(member.path) else layout.line_start(member.start)
    end = layout.line_end(member.end)
    splices = [deletion((start, end))]
    if comma:  # It may stand on a later line.
        splices.append(deletion((comma, comma + 1)))
    up_to_comma = layout.text[start : member.end]
    return splices, f"{up_to_comma},{layout.text_at(remark)}\n"


def _with_space_after(layout: Layout, comma: int) -> Span:
    rest = layout.rest_of_line(comma + 1)
    spaces = len(rest) - len(rest.lstrip(" \t"))
    return comma, comma + 1 + spaces


def _with_comma_before(layout: Layout, member: Position) -> Span:
    """The span of a member with the space and any comma ahead of it on its line."""
    kept = layout.indent(member).rstrip(" \t").removesuffix(",")
    start = layout.line_start(member.start) + len(kept)
    return start, member.end


def rearrange(layout: Layout, members: list[Position], arrivals: list[Position]) -> list[Splice]:
    """Put each arrival where that member is. Comments go along if all that move have their lines to themselves."""
    pairs = zip(members, arrivals, strict=True)
    moves = [(member, arrival) for member, arrival in pairs if member != arrival]
    with_comments = all(layout.has_own_lines(member) for member, _ in moves)
    splices = []
    for member, arrival in moves:
        old_spans = _moving_spans(layout, member, with_comments=with_comments)
        new_spans = _moving_spans(layout, arrival, with_comments=with_comments)
        for old, new in zip(old_spans, new_spans, strict=True):
            splices.append(Splice(old, layout.text_at(new)))
    return splices


def _moving_spans(layout: Layout, member: Position, *, with_comments: bool) -> list[Span]:
    """The text that moves with a member, on either side of its comma, which stays."""
    if not with_comments:
        return [member.span]
    remark = layout.remark(member)
    assert remark, "the member has its lines to itself"
    return [(layout.comments_above(member), member.end), remark]
