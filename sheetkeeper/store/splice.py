"""Carrying out an edit on TOML text, so that only its own lines change."""

import re
from functools import cached_property
from typing import Any

from sheetkeeper.engine.edits import ABSENT, Edit, KeyPath, Put, Rename, Reorder
from sheetkeeper.store.places import Place, past_gap, places_in
from sheetkeeper.store.spelling import spell, spell_key

Span = tuple[int, int]
Splice = tuple[int, int, str]

_SWITCHED_OFF = re.compile(r"\s*#+\s*(\[|[\w.\"'-]+\s*=)")  # A line of TOML that was commented out.
_CLOSING = re.compile(r"(?:[ \t]*#(?![ \t#]*\[)[^\n]*\n)++(?=[ \t]*\r?\n|\Z)")
_ALONE = re.compile(r"[ \t]*,?[ \t]*(#[^\n]*)?\r?\n")


def spliced(text: str, edit: Edit) -> tuple[str, str]:
    """The text after an edit that is known to fit its data, and the whole lines that the edit took out."""
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    open_ended = bool(text) and not text.endswith("\n")
    layout = _Layout(text + newline * open_ended, newline)
    match edit:
        case Rename():
            splices = layout.rename(edit)
        case Reorder():
            splices = layout.reorder(edit)
        case Put() if edit.new is ABSENT:
            splices = layout.remove(edit.path)
        case Put():
            splices = layout.add(edit) if edit.old is ABSENT else layout.replace(edit)
    pieces, at = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [layout.text[at:start], new]
        at = max(at, end)
    result = "".join([*pieces, layout.text[at:]])
    return (re.sub(r"\r?\n\Z", "", result) if open_ended else result), layout.removed


class _Layout:
    def __init__(self, text: str, newline: str) -> None:
        self.text = text
        self.removed = ""
        self._newline = newline
        self._places = places_in(text)
        # The last place written directly in each table or array.
        self._last = {place.owner: place for place in self._places.values()}

    def replace(self, edit: Put) -> list[Splice]:
        place = self._places.get(edit.path)
        if place is None or place.value is None:
            raise ValueError("only a value can be replaced, not a whole table")
        return [(place.value, place.end, self._native(spell(edit.new, self.text[place.value : place.end])))]

    def rename(self, edit: Rename) -> list[Splice]:
        splices = []
        for place in self._under(edit.path):
            # The key as written here is the end of the path, which may or may not take in the renamed step.
            from_end = sum(isinstance(step, str) for step in place.path[len(edit.path) :]) + 1
            if from_end <= len(place.keys):
                splices.append((*place.keys[-from_end], spell_key([edit.name])))
        return splices

    def reorder(self, edit: Reorder) -> list[Splice]:
        members: dict[str | int, list[Place]] = {}
        for place in self._under(edit.path):
            if place.path != edit.path:
                members.setdefault(place.path[len(edit.path)], []).append(place)
        slots = [self._spans(places, commented=True) for places in members.values()]
        if len(slots) != len(edit.order):
            raise ValueError("the text does not hold each member")
        splices = []
        for slot, (spans, origin) in enumerate(zip(slots, edit.order, strict=True)):
            if slot != origin:
                splices.append((*spans[0], "".join(self.text[start:end] for start, end in slots[origin])))
                splices += [(*span, "") for span in spans[1:]]
        return splices

    def remove(self, path: KeyPath) -> list[Splice]:
        places = self._under(path)
        if not places:
            return []
        spans = self._spans(places, commented=isinstance(path[-1], int))
        if places[0].inline:
            return [splice for span in spans for splice in self._remove_member(*span)]
        self.removed = "".join(self.text[start:end] for start, end in spans)
        if places[0].value is None:
            spans = [self._with_blank(*span) for span in spans]
        return [(*span, "") for span in spans]

    def add(self, edit: Put) -> list[Splice]:
        path = edit.path
        if isinstance(path[-1], int):
            return self._add_entry(edit, path[-1])
        # The new key goes into the deepest table that the text has, after what is there, and in the same form.
        depth = next(depth for depth in range(len(path) - 1, -1, -1) if not depth or self._under(path[:depth]))
        above = path[:depth]
        beside = [place for place in self._under(above) if len(place.owner) <= depth and place.value is not None]
        own = self._places.get(above)
        if own and own.value is not None:
            return self._add_member(own, self._last.get(above), f"{spell_key(path[depth:])} = {spell(edit.new)}")
        if beside and beside[-1].inline:
            owner = beside[-1].owner
            pair = f"{spell_key(path[len(owner) :])} = {spell(edit.new)}"
            return self._add_member(self._places[owner], beside[-1], pair)
        after = beside[-1] if beside else own
        dotted = after is not None and len(after.owner) < depth
        in_entry = any(isinstance(step, int) for step in path)
        if not dotted and not in_entry and (len(path) > depth + 1 or (depth and after is None)):
            return self._append(f"[{spell_key(path[:-1])}]\n{spell_key(path[-1:])} = {spell(edit.new)}\n")
        key = spell_key(path[len(after.owner) if after else 0 :])
        indent = self.text[self._line_start(after.start) : after.start] if after else ""
        at = self._line_end(after.end) if after else 0
        fits = re.match(rf"\s*{re.escape(key)}\s*=", edit.source)
        return [(at, at, edit.source if fits else self._native(f"{indent}{key} = {spell(edit.new)}\n"))]

    def _add_entry(self, edit: Put, index: int) -> list[Splice]:
        path = edit.path[:-1]
        before, following = self._places.get((*path, index - 1)), self._places.get(edit.path)
        if own := self._places.get(path):
            if following:
                return [(following.start, following.start, self._native(spell(edit.new)) + self._separator(following))]
            return self._add_member(own, before, spell(edit.new))
        lines = edit.source or self._native(_section(path, edit.new))
        if following:
            at = self._spans(self._under(following.path), commented=True)[0][0]
            return [(at, at, lines + self._newline)]
        if before:
            at = self._spans(self._under(before.path), commented=True)[-1][1]
            return [(at, at, self._newline + lines)]
        return self._append(lines)

    def _add_member(self, container: Place, after: Place | None, member: str) -> list[Splice]:
        member = self._native(member)
        if after is None:
            assert container.value is not None
            inside = container.value + 1
            if self.text[container.value] == "{" and not self.text[inside : container.end - 1].strip():
                return [(inside, container.end - 1, f" {member} ")]
            return [(inside, inside, member)]
        if not self._is_alone(after.start, after.end):
            return [(after.end, after.end, f", {member}")]
        had_comma = self.text[past_gap(self.text, after.end)] == ","
        at = self._line_end(past_gap(self.text, after.end) if had_comma else after.end)
        line = self.text[self._line_start(after.start) : after.start] + member + "," * had_comma + self._newline
        return [(after.end, after.end, "" if had_comma else ","), (at, at, line)]

    def _remove_member(self, start: int, end: int) -> list[Splice]:
        """Take a member out of braces or brackets, with one comma."""
        comma = past_gap(self.text, end)
        has_comma = self.text[comma] == ","
        if self._is_alone(start, end):
            return [(self._line_start(start), self._line_end(end), ""), *[(comma, comma + 1, "")] * has_comma]
        if has_comma:
            rest = self.text[comma + 1 : self._line_end(comma)]
            return [(start, end, ""), (comma, self._line_end(comma) - len(rest.lstrip(" \t")), "")]
        lead = self.text[self._line_start(start) : start].rstrip(" \t")
        return [(self._line_start(start) + len(lead.removesuffix(",")), end, "")]

    def _separator(self, member: Place) -> str:
        if self._is_alone(member.start, member.end):
            return "," + self._newline + self.text[self._line_start(member.start) : member.start]
        return ", "

    def _append(self, lines: str) -> list[Splice]:
        gap = "" if not self.text.strip() or self.text.endswith(self._newline * 2) else self._newline
        return [(len(self.text), len(self.text), gap + self._native(lines))]

    def _under(self, path: KeyPath) -> list[Place]:
        return [place for place in self._places.values() if place.path[: len(path)] == path]

    def _spans(self, places: list[Place], *, commented: bool) -> list[Span]:
        """The stretches of text that make up one key or entry; `commented` takes in the comments that belong to it."""
        spans: list[Span] = []
        for place in places:
            if spans and place.start < spans[-1][1]:
                continue
            if place.inline:
                spans.append((place.start, place.end))
                continue
            last = self._last[place.path] if place.value is None else place
            start, end = self._line_start(place.start), self._line_end(last.end)
            if commented:
                start = max(self._comments_above(start), spans[-1][1] if spans else 0)
                end = self._comments_below(end) if place.value is None else end
            spans.append((start, end))
        return spans

    def _comments_above(self, start: int) -> int:
        # A block string's last line may look like a comment, so go no further up than the end of the last value.
        floor = self._floors[start]
        while start > floor:
            line = self.text[self._line_start(start - 1) : start]
            if not line.lstrip().startswith("#") or _SWITCHED_OFF.match(line):
                break
            start -= len(line)
        return start

    @cached_property
    def _floors(self) -> dict[int, int]:
        """For each line that starts a header or pair, where the one before it ends."""
        lines = [place for place in self._places.values() if not place.inline]
        ends = [0, *(self._line_end(place.end) for place in lines)]
        return {self._line_start(place.start): end for place, end in zip(lines, ends, strict=False)}

    def _comments_below(self, end: int) -> int:
        """Comments that close an entry: those right under it, with a blank line or nothing after them."""
        closing = _CLOSING.match(self.text, end)
        return closing.end() if closing else end

    def _with_blank(self, start: int, end: int) -> Span:
        """A section goes with one of the blank lines around it."""
        above = self._line_start(start - 1) if start else start
        if not self.text[above:start].strip() and not self.text[end : self._line_end(end)].strip():
            return (above, end) if start else (start, self._line_end(end))
        return start, end

    def _is_alone(self, start: int, end: int) -> bool:
        return not self.text[self._line_start(start) : start].strip() and bool(_ALONE.match(self.text, end))

    def _line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def _line_end(self, at: int) -> int:
        return self.text.find("\n", at) + 1 or len(self.text)

    def _native(self, text: str) -> str:
        return text.replace("\r\n", "\n").replace("\n", self._newline)


def _section(path: KeyPath, entry: dict[str, Any]) -> str:
    return f"[[{spell_key(path)}]]\n" + "".join(
        f"{spell_key([key])} = {spell(value)}\n" for key, value in entry.items()
    )
