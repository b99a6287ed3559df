"""What a person can change on a sheet, as edits in the file's own spelling and forms."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from sheetkeeper.engine.edits import ABSENT, Edit, KeyPath, Put, Rename, entry_name, put, same
from sheetkeeper.engine.fields import CHOICES, FULL, STATS, Field, read_short_form, short_form
from sheetkeeper.engine.formulas.values import as_number
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.reading import Problem
from sheetkeeper.errors import Refusal


def assign(character: Character, path: KeyPath, typed: str) -> list[Edit]:
    """Set a known field from typed text. Blank text takes it back to its default."""
    field = character.system.field_at(path)
    assert field
    if path in (("system",), ("format",)):
        raise Refusal(f"a sheet's {field.key} cannot be changed here")
    if field.kind in STATS:
        stats = read_short_form(field, typed)
        kept = _numbers(character, field) if stats and field.kind == "stats" else {}
        return set_stats(character, field, kept | {key: field.fields[key].read(value) for key, value in stats.items()})
    if field.is_table or field.kind == "list":
        if not typed and _misshapen(character, path):
            return put(character.data, character.reading.spelled(path), ABSENT)
        example = [field.key, *(["1"] if field.kind == "list" else []), next(iter(field.fields), "x")]
        raise Refusal(f"{field.label} has several values; set one, like {'.'.join(example)}")
    if field.kind in ("text", "prose"):
        return write(character, path, typed if typed or character.reading.written(path) is not ABSENT else ABSENT)
    return write(character, path, field.read(typed, character.system.names) if typed.strip() else ABSENT)


def write(character: Character, path: KeyPath, value: Any) -> list[Edit]:
    """Set an understood value, or remove it with ABSENT."""
    if path in character.system.stats.values():
        group = character.system.sheet.fields[str(path[0])]
        if _on_one_line(character, group):
            return set_stats(character, group, _numbers(character, group) | {str(path[1]): value})
    if mends := _uncover(character, path):
        return mends + write(character.after(mends), path, value)
    if character.reading.written(path) is not ABSENT and same(character.value(path), value):
        return []
    return put(character.data, character.reading.spelled(path), value)


def set_stats(character: Character, group: Field, stats: Mapping[str, Any]) -> list[Edit]:
    """Set a whole group, as one line if the file has it so."""
    if not _on_one_line(character, group):
        edits: list[Edit] = []
        for key in group.fields:
            edits += write(character.after(edits), (group.key, key), stats.get(key, ABSENT))
        return edits
    if stats and stats == _numbers(character, group):
        return []
    return put(character.data, character.reading.spelled((group.key,)), short_form(group, stats))


def set_pool(character: Character, key: str, amount: int) -> list[Edit]:
    """A pool that refills is written as "full", so that it follows its maximum again."""
    maximum = int(as_number(character.scope(key)))
    follows = amount >= maximum and character.system.derived[key].pool == FULL
    value = FULL if follows else max(0, min(amount, maximum))
    return [] if character.value(("current", key)) == value else write(character, ("current", key), value)


def step(character: Character, path: KeyPath, by: int) -> list[Edit]:
    """One up or down: a number, a pool, a rank, the next choice, or a flag on or off."""
    field, value = character.system.field_at(path), character.value(path)
    if field is None and type(value) is int:
        return write(character, path, value + by)
    if field is None or isinstance(value, list) or field.kind not in ("number", "pool", "flag", *CHOICES):
        raise Refusal("this has no steps; press enter to edit it")
    if field.kind == "pool":
        now = character.current.get(field.key)
        if now is None:
            return write(character, path, field.default)
        return set_pool(character, field.key, now + by) if now + by >= 0 else []
    if field.kind == "flag":
        return write(character, path, by > 0)
    if field.kind in CHOICES:
        names = [*([] if field.default or field.infer else [""]), *field.choices]
        return write(character, path, names[(names.index(value) + by) % len(names) if value in names else 0] or ABSENT)
    if ranking := ranking_of(character, path):
        ranks = sorted(set(ranking.ranks), reverse=by < 0)
        further = [each for each in ranks if isinstance(value, int) and (each - value) * by > 0]
        return rank(character, path, further[0] if further else ranks[-1])
    if path[0] == "override" and value is None:
        value = character.derived[field.key].value
    if not isinstance(value, int):  # A number out of range steps to the nearest that is allowed.
        written = character.reading.written(path)
        return write(character, path, field.clamp(written if isinstance(written, int) else 0))
    return write(character, path, field.next_to(value, by)) if field.next_to(value, by) != value else []


def ranking_of(character: Character, path: KeyPath) -> Field | None:
    group = character.system.field_at(path[:1])
    return group if group and group.kind == "ranking" and len(path) == 2 and path[1] in group.fields else None


def rank(character: Character, path: KeyPath, wanted: int) -> list[Edit]:
    """Give a stat a rank. The others keep theirs where they can, so the result is a swap, and always valid."""
    group = ranking_of(character, path)
    assert group
    if wanted not in group.ranks:
        raise Refusal(f"there is no rank {wanted}")
    old, free, new = _numbers(character, group), sorted(group.ranks, reverse=True), {str(path[1]): wanted}
    free.remove(wanted)
    for key in group.fields:
        if key not in new and old.get(key) in free:
            new[key] = old[key]
            free.remove(old[key])
    return set_stats(character, group, {key: new[key] if key in new else free.pop(0) for key in group.fields})


def add_entry(character: Character, key: str, entry: Mapping[str, Any]) -> list[Edit]:
    path = (key, len(character.entries(key)))
    if mends := _uncover(character, path):
        return mends + add_entry(character.after(mends), key, entry)
    return [Put((*character.reading.spelled((key,)), path[1]), ABSENT, dict(entry))]


def mend(character: Character, problem: Problem) -> Rename:
    """Give a misspelt key the name that was meant."""
    return Rename(problem.path, problem.meant, entry_name(character.data, problem.path))


def new_problems(before: Character, after: Character, edits: Sequence[Edit]) -> list[Problem]:
    """A sheet that breaks a rule can be mended by any edit that adds no problem."""
    # A mended key may bring to light what was wrong behind it all along.
    meant = {(problem.path, problem.meant) for problem in before.problems}
    before = before.after(list(takewhile(lambda e: isinstance(e, Rename) and (e.path, e.name) in meant, edits)))
    added = Counter(problem.gist for problem in after.problems) - Counter(problem.gist for problem in before.problems)
    return [problem for problem in after.problems if problem.gist in added]


def _on_one_line(character: Character, group: Field) -> bool:
    """As a short form, or as some other value that a short form should replace."""
    written = character.reading.written((group.key,))
    return written is not ABSENT and not isinstance(written, dict)


def _numbers(character: Character, group: Field) -> dict[str, int]:
    """The valid stats that the file gives."""
    written = character.reading.written((group.key,))
    if isinstance(written, str) and character.problems:
        try:
            return read_short_form(group, written)
        except Refusal:
            return {}
    return {key: value for key, value in character.fields[group.key].items() if isinstance(value, int)}


def _uncover(character: Character, path: KeyPath) -> list[Edit]:
    """Mend the first misspelt key that stands where `path` leads, so that it is not given twice."""
    if len(path) > 1 and (problem := _misshapen(character, path[:1])):
        raise Refusal(problem.message)
    problem = next((problem for problem in character.problems if _hides(character, problem, path)), None)
    return [mend(character, problem)] if problem else []


def _misshapen(character: Character, path: KeyPath) -> Problem | None:
    """What is wrong with a whole table or list that the file gives as something else."""
    field, at = character.system.field_at(path), character.reading.spelled(path)
    if field and field.is_table and isinstance(character.reading.written(path), dict):
        return None
    return next((problem for problem in character.problems if problem.path == at and not problem.meant), None)


def _hides(character: Character, problem: Problem, path: KeyPath) -> bool:
    """Whether a misspelt key stands where `path` leads."""
    depth = len(problem.path) - 1
    return path[depth : depth + 1] == (problem.meant,) and character.reading.spelled(path[:depth]) == problem.path[:-1]
