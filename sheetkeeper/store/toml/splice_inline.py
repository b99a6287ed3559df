"""Adding, removing and moving what stands between brackets or braces, where commas have to stay right."""

from sheetkeeper.store.toml.layout import Layout, Span, Splice
from sheetkeeper.store.toml.positions import Place


def insert(layout: Layout, following: Place, member: str) -> list[Splice]:
    if not layout.remark(following):
        return [(following.start, following.start, f"{member}, ")]
    at = layout.comments_above(following)
    return [(at, at, f"{layout.indent(following)}{member},\n")]


def append(layout: Layout, container: Place, member: str) -> list[Splice]:
    assert container.value is not None
    last, inside = layout.last.get(container.path), (container.value + 1, container.end - 1)
    if last is None:
        if layout.text[container.value] == "{" and not layout.cut(inside).strip():
            return [(*inside, f" {member} ")]
        return [(inside[0], inside[0], member)]
    if not layout.remark(last):
        return [(last.end, last.end, f", {member}")]
    comma, line = layout.comma_after(last), layout.indent(last) + member
    at = layout.line_end(comma or last.end)
    if at >= container.end:  # The comma stands on the line of the closing bracket.
        return [(last.end, last.end, f", {member}")]
    return [(at, at, f"{line},\n")] if comma else [(last.end, last.end, ","), (at, at, f"{line}\n")]


def put_back(layout: Layout, array: Place, following: Place | None, lines: str) -> list[Splice]:
    """Add the lines that `remove` once took out."""
    at = following.start if following else array.end - 1
    if layout.cut((layout.line_start(at), at)).strip():
        lines = f"\n{lines}"
    else:
        at = layout.comments_above(following) if following else layout.line_start(at)
    last = layout.last.get(array.path)
    comma = [(last.end, last.end, ",")] if last and not following and not layout.comma_after(last) else []
    return [*comma, (at, at, lines)]


def remove(layout: Layout, member: Place) -> tuple[list[Splice], str]:
    """Take a member out with one comma. Also gives its text: whole lines with a comma, if it had them to itself."""
    comma = layout.comma_after(member)
    if remark := layout.remark(member):
        is_entry = isinstance(member.path[-1], int)
        start = layout.comments_above(member) if is_entry else layout.line_start(member.start)
        lines = f"{layout.cut((start, member.end))},{layout.cut(remark)}\n"
        return [(start, layout.line_end(member.end), ""), *([(comma, comma + 1, "")] if comma else [])], lines
    if comma:
        rest = layout.cut((comma + 1, layout.line_end(comma)))
        splices = [(member.start, member.end, ""), (comma, comma + 1 + len(rest) - len(rest.lstrip(" \t")), "")]
    else:
        lead = layout.indent(member)
        splices = [(member.start - len(lead) + len(lead.rstrip(" \t").removesuffix(",")), member.end, "")]
    return splices, layout.cut((member.start, member.end))


def rearrange(layout: Layout, members: list[Place], arrivals: list[Place]) -> list[Splice]:
    """Put each arrival where that member is. Comments go along if all that move have their lines to themselves."""
    moves = [(member, arrival) for member, arrival in zip(members, arrivals, strict=True) if member != arrival]
    remarks = {member: remark for member, _ in moves if (remark := layout.remark(member))}

    def pieces(member: Place) -> list[Span]:
        if len(remarks) < len(moves):
            return [(member.start, member.end)]
        return [(layout.comments_above(member), member.end), remarks[member]]

    return [
        (*old, layout.cut(new))
        for member, arrival in moves
        for old, new in zip(pieces(member), pieces(arrival), strict=True)
    ]
