"""The rows of the sidebar: each derived value with where it comes from, or else the odds of each stat."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text

from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.subjects import stat_subject
from sheetkeeper.engine.sheet.character import Character, Derived
from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.tui.dialog import note
from sheetkeeper.tui.look import fitted, flowed, meter, spread, text, widest, wrapped
from sheetkeeper.tui.panel import Row, line
from sheetkeeper.tui.sheet_rows import Spot
from sheetkeeper.words import label_of


def derived_rows(character: Character, height: int) -> list[Row]:
    values = character.derived.values()
    # Each part has a line of its own where there is room for that.
    roomy = sum(1 + len(value.parts) + len(value.ignored) for value in values) <= height
    labels = widest([value.field.label for value in values], 14)
    rows = []
    for key, value in character.derived.items():
        spot = Spot("value", ("current" if character.system.derived[key].pool else "override", key))
        rows.append(Row(partial(_draw, value, character.current.get(key), labels, roomy), spot, key))
    faults = [(key, why) for key, why in character.faults.items() if key not in character.derived]
    rows += [note(f"✗ {key}: {why}", "bad") for key, why in faults if not character.problems]
    return [*rows, *_odds_rows(character, spaced=bool(rows))]


def _draw(derived: Derived, now: int | None, labels: int, roomy: bool, width: int) -> list[Text]:
    label = text(fitted(text((derived.field.label, "bold")), labels), " ")
    if derived.value is None:
        return [spread(label, text(("?", "bad")), width), *wrapped(text((derived.error, "bad")), width, 2)]
    number = text((str(derived.value) if now is None else f"{now}/{derived.value}", "head"))
    room = min(20, width - label.cell_len - 7)
    picture = meter(now, derived.value, room) if now is not None and room > 1 else text()
    lines = [spread(text(label, picture), number, width)]
    parts = [(f"{part.value:+}" if at else str(part.value), part.label) for at, part in enumerate(derived.parts)]
    if derived.by_hand:
        lines.append(text(("  set by hand", "notice")))
    elif roomy:
        lines += [text((f"{amount:>4} {label}", "faint")) for amount, label in parts]
    else:
        lines += flowed([text((f"{amount} {label}", "faint")) for amount, label in parts], width, ", ", 2)
    for part in derived.ignored[:8]:
        lines += wrapped(text((f"({part.label}: {part.ignored})", "faint")), width, 2, hanging=1)
    return lines


def _odds_rows(character: Character, *, spaced: bool) -> Iterator[Row]:
    """For a check with a choice, such as how hard it is: each stat's chance at each."""
    system, plain = character.system, character.system.checks.get("")
    choice = next((option for option in plain.options.values() if option.kind == "choice"), None) if plain else None
    if spaced and not choice:
        return
    yield from [line(text())] * spaced
    yield line(text((character.summary, "head")))
    subjects = [subject for stat in system.stats if (subject := stat_subject(character, stat))]
    if not choice or not subjects:
        return
    names, labels = list(choice.choices)[:6], widest([subject.label for subject in subjects], 12)

    def across(first: Text, cells: list[Text], width: int) -> list[Text]:
        each = max(5, min(11, (width - labels) // len(cells)))
        return [text(fitted(first, labels), *(text(" ", fitted(cell, each - 1, right=True)) for cell in cells))]

    try:
        checks = [[Check(character, subject, {choice.key: name}) for name in names] for subject in subjects]
        chances = [[text(check.percent()) for check in row] for row in checks]
    except EXPECTED as error:
        yield note(f"{explain(error)}." + ("" if character.summary else " Press + on a stat, or paste a short form."))
        return
    yield line(text())
    yield Row(partial(across, text(), [text((label_of(name), "faint")) for name in names]))
    for subject, cells in zip(subjects, chances, strict=True):
        yield Row(partial(across, text((subject.label, "bold")), cells))
