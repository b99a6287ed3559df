"""The splices that rearrange a list's entries or a table's keys."""

from itertools import chain
from typing import TypeAlias

from sheetkeeper.engine.edits import KeyPath, Reorder
from sheetkeeper.errors import Refusal
from sheetkeeper.store.toml import splice_inline as inline
from sheetkeeper.store.toml.layout import Layout, Splice, deletion, is_comment, outermost
from sheetkeeper.store.toml.positions import Position, Span

# One entry or key. Dotted keys and headers of its own can spread it over several positions.
_Member: TypeAlias = list[Position]


def reorder(layout: Layout, edit: Reorder) -> list[Splice]:
    members = _members(layout, edit.path)
    arrivals = [members[index] for index in edit.order]
    if members and members[0][0].inline:
        return _reorder_inline(layout, members, arrivals)

    splices = []
    for member, arrival in zip(members, arrivals, strict=True):
        if _is_section(member) != _is_section(arrival):
            raise Refusal("a plain key cannot change places with a table that has its own [header]")
        if member is not arrival:
            splices += _replace_member(layout, member, arrival)
    return splices


def _members(layout: Layout, path: KeyPath) -> list[_Member]:
    """The members of the list or table at `path`, in the order in which they start."""
    return [outermost(positions) for positions in layout.members(path).values()]


def _reorder_inline(layout: Layout, members: list[_Member], arrivals: list[_Member]) -> list[Splice]:
    old_order = sorted(chain.from_iterable(members), key=lambda position: position.start)
    new_order = list(chain.from_iterable(arrivals))
    return inline.rearrange(layout, old_order, new_order)


def _replace_member(layout: Layout, member: _Member, arrival: _Member) -> list[Splice]:
    """Put all the lines of `arrival` where `member` starts, and remove the other lines of `member`."""
    first, *others = _moving_spans(layout, member)
    blocks = [layout.text_at(span) for span in _moving_spans(layout, arrival)]
    if _is_section(member):
        lines = "\n".join(blocks)
        if _needs_blank_line(layout, lines, first):
            lines += "\n"
    else:
        lines = "".join(blocks)
    deletions = [deletion(layout.with_blank_line(span)) for span in others]
    return [Splice(first, lines), *deletions]


def _moving_spans(layout: Layout, member: _Member) -> list[Span]:
    """The lines that move with a member. One with both plain lines and sections moves the kind that it starts with."""
    is_section = _is_section(member)
    alike = [position for position in member if position.is_header == is_section]
    return layout.line_spans(alike, above=True, below=True)


def _needs_blank_line(layout: Layout, section: str, destination: Span) -> bool:
    """Whether the comments that close `section` would seem to be about what follows its destination."""
    last_line = section.splitlines()[-1]
    if not is_comment(last_line):
        return False
    _, end = destination
    return bool(layout.rest_of_line(end).strip())


def _is_section(member: _Member) -> bool:
    return member[0].is_header
