"""The rows of the sheet editor, built from any system's fields."""

from collections.abc import Callable, Collection, Hashable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from rich.text import Text

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields import STATS, Field
from sheetkeeper.engine.formulas.values import Unusable
from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.subjects import Subject, entry_subject, stat_subject
from sheetkeeper.engine.sheet.character import Character, entry_traits
from sheetkeeper.engine.sheet.reading import Problem
from sheetkeeper.errors import EXPECTED
from sheetkeeper.play.editing import text_at
from sheetkeeper.tui.look import fitted, prose, spread, text, widest, wrapped
from sheetkeeper.tui.panel import Row
from sheetkeeper.words import label_of

LABEL_WIDTH = 13
MOST_PIPS = 10
READABLE_WIDTH = 100


class Spot(NamedTuple):
    """What a row of the editor or the sidebar stands for."""

    role: Literal["value", "fold", "add", "problem"]
    path: KeyPath
    problem: Problem | None = None


def anchor(character: Character, path: KeyPath) -> tuple[str | int, ...]:
    """A path that still means the same after entries have moved: each goes by its name."""
    field = character.system.field_at(path[:1])
    if field and field.kind == "list" and len(path) > 1:
        return (path[0], character.entry_name(field.key, int(path[1])), *path[2:])
    return path


def first_row(character: Character) -> Hashable:
    """The key of the row where the cursor starts: the first stat, or else the name."""
    return ("value", *next(iter(character.system.stats.values()), ("name",)))


def subject_at(character: Character, path: KeyPath) -> Subject | None:
    field = character.system.field_at(path[:1])
    if field and field.kind == "list" and len(path) > 1:
        return entry_subject(character, field.key, int(path[1]))
    is_stat = field and (field.kind in STATS or field.key == "reasons") and path[-1] in character.system.stats
    return stat_subject(character, str(path[-1])) if is_stat else None


class SheetRows:
    def __init__(
        self,
        character: Character,
        unfolded: Collection[Hashable],
        has_draft: Callable[[KeyPath], bool],
        prose_lines: int,
    ) -> None:
        self._character = character
        self._unfolded = unfolded
        self._has_draft = has_draft
        self._prose_lines = prose_lines
        self._unplaced = {problem.path: problem for problem in character.problems}
        names = [str(entry["name"]) for field in character.system.lists for entry in character.entries(field.key)[:50]]
        self._labels = max(LABEL_WIDTH, widest(names, LABEL_WIDTH + 3) + 2)
        self._seen: dict[Hashable, int] = {}

    def rows(self) -> list[Row]:
        character, fields = self._character, self._character.system.sheet.fields
        # Short values go first, where they do not seem to belong to the section above them.
        shown = [field for key, field in fields.items() if key not in ("system", "format")]
        shown.sort(key=lambda field: field.is_table or field.kind in ("list", "prose"))
        rows = [row for field in shown for row in self._section(field)]
        if own := [self._value(path) for path, _ in character.own()]:
            rows += [_title("Your own keys"), *own]
        stray = [self._problem(problem) for problem in self._unplaced.values()]
        return [*([_title("To mend")] if stray else []), *stray, *rows]

    def _section(self, field: Field) -> Iterator[Row]:
        character, path = self._character, (field.key,)
        if field.kind == "list":
            yield _title(field.label)
            for index, entry in enumerate(character.entries(field.key)):
                yield from self._fold(field, (*path, index), any(isinstance(each, Unusable) for each in entry.values()))
            yield self._adder(path, field.one)
        elif field.kind == "free":
            yield _title(field.label)
            yield from (self._value(each) for each, _ in character.own(path))
            yield self._adder(path, "field")
        elif not field.is_table:
            yield self._value(path)
        elif field in character.system.pickable or (field.key == "override" and field.fields):
            yield from self._fold(
                field, path, any(isinstance(each, Unusable) for each in character.value(path).values())
            )
        elif field.fields:
            yield _title(field.label, "check" if field.kind in STATS and character.system.checks else "")
            yield from self._members(field, path, 0)

    def _members(self, table: Field, path: KeyPath, indent: int) -> Iterator[Row]:
        yield from (self._value((*path, key), indent) for key in table.fields)
        if not table.closed:
            yield from (self._value(each, indent) for each, _ in self._character.own(path))

    def _row(self, spot: Spot, draw: Callable[[int], list[Text]]) -> Row:
        key = (spot.role, *anchor(self._character, spot.path))
        self._seen[key] = self._seen.get(key, -1) + 1  # Two entries can have the same name.
        return Row(draw, spot, (*key, self._seen[key]) if self._seen[key] else key)

    def _adder(self, path: KeyPath, one: str) -> Row:
        return self._row(Spot("add", path), lambda width: [text((f"+ add {one}", "faint"))])

    def _problem(self, problem: Problem) -> Row:
        draw = partial(wrapped, text((f"✗ {problem.message}", "bad")), hanging=2)
        return Row(draw, Spot("problem", (), problem), ("problem", *problem.path))

    def _fold(self, table: Field, path: KeyPath, faulty: bool) -> Iterator[Row]:
        """One line for a group or an entry, with its fields under it when it is open."""
        is_open = faulty or anchor(self._character, path) in self._unfolded
        yield self._row(Spot("fold", path), partial(self._draw_fold, table, path, is_open))
        if is_open:
            yield from self._members(table, path, 2)

    def _draw_fold(self, table: Field, path: KeyPath, is_open: bool, width: int) -> list[Text]:
        values = self._character.value(path)
        traits = [] if is_open else entry_traits(table, values)
        if table.kind == "list":
            label, name = self._character.entry_name(table.key, int(path[1])), ""
        else:
            label, name = table.label, values["name"] if isinstance(values.get("name"), str) else ""
        left = text(("▾ " if is_open else "› ", "faint"), label)
        left = text(fitted(left, max(self._labels, left.cell_len)), " ", f"{name} " if name else "")
        return [spread(text(left, (" · ".join(traits), "faint")), self._chance(path), width)]

    def _value(self, path: KeyPath, indent: int = 0) -> Row:
        character = self._character
        value, problem = character.value(path), self._unplaced.pop(character.reading.spelled(path), None)
        fault = problem.message if problem else value.why if isinstance(value, Unusable) else ""
        return self._row(Spot("value", path), partial(self._draw_value, path, indent, fault))

    def _draw_value(self, path: KeyPath, indent: int, fault: str, width: int) -> list[Text]:
        character = self._character
        field, value = character.system.field_at(path), text_at(character, path)
        own_steps = path[2 if indent and isinstance(path[1], int) else 1 if indent or path[0] == "bio" else 0 :]
        name = field.label if field else label_of(" ".join(str(s + 1) if isinstance(s, int) else s for s in own_steps))
        label = text(" " * indent, name, (" ✎ draft", "notice") if self._has_draft(path) else "")
        label = text(fitted(label, max(self._labels, label.cell_len)), " ")
        if "\n" in value or label.cell_len + text(value[:width]).cell_len > width:
            label.stylize("bold")
            lines = [label, *prose(value, min(width, READABLE_WIDTH), indent + 2, most=self._prose_lines)]
        else:
            shown = self._shown(field, path, value) if field else text(value)
            is_stat = path in character.system.stats.values()
            lines = [
                spread(text(label, shown or text(("·", "faint"))), self._chance(path) if is_stat else text(), width)
            ]
        return lines + (wrapped(text((f"✗ {fault}", "bad")), width, indent + 2, hanging=2) if fault else [])

    def _shown(self, field: Field, path: KeyPath, value: str) -> Text:
        character, number = self._character, self._character.value(path)
        if (
            path in character.system.stats.values()
            and field.max
            and field.max <= MOST_PIPS
            and (field.min or 0) >= 0
            and not field.rungs
        ):
            filled = number if isinstance(number, int) else 0
            return text(("●" * filled, "accent"), ("○" * (field.max - filled), "faint"), "  ", value)
        if field.kind == "pool" and field.key in character.current:
            return text(value, (f" of {character.derived[field.key].value}", "faint") if value != "full" else "")
        return text((value, "faint") if number == field.default and field.kind not in ("text", "prose") else value)

    def _chance(self, path: KeyPath) -> Text:
        try:
            subject = subject_at(self._character, path)
            return text(Check(self._character, subject, {}).percent() if subject else "")
        except EXPECTED:
            return text()


def _title(label: str, right: str = "") -> Row:
    return Row(lambda width: [spread(text((label.upper(), "head")), text((right, "faint")), width)])
