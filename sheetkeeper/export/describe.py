"""From a character of any game to its description."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from sheetkeeper.dice import DiceError
from sheetkeeper.engine.edits import ABSENT, KeyPath
from sheetkeeper.engine.fields import STATS, Field
from sheetkeeper.engine.formulas.values import Unusable
from sheetkeeper.engine.rules.checks import Check, Subject, entry_subject, stat_subject
from sheetkeeper.engine.sheet.character import Character, Derived
from sheetkeeper.errors import Refusal
from sheetkeeper.export.description import Chance, DerivedValue, Description, Prose, Row, Section, Stat, StatGroup
from sheetkeeper.words import clean, label_of, one_line

MAX_BOXES = 60
MAX_VARIANTS = 4
UNKNOWN = "?"

# The keys of every sheet that have a place of their own in the description.
_PLACED = ("system", "format", "name", "player", "reasons", "bio", "notes", "current", "override")


def describe(character: Character) -> Description:
    system = character.system
    player, tagline = _line(character.fields["player"]), _line(character.tagline)
    states = [_line(label_of(state)) for state in character.states]
    named = [Subject(label_of(name), name, {}) for name in system.checks if name or not system.stats]
    return Description(
        name=_line(character.name) or UNKNOWN,
        player=player,
        tagline=tagline,
        summary=_line(character.summary),
        states=states,
        byline=" · ".join(filter(None, [tagline, _line(system.title), player and f"played by {player}", *states])),
        system=_line(system.name),
        game=_line(system.title),
        credit=_line(system.credit),
        rules=[_line(line) for line in character.rules_summary.splitlines() if line.strip()],
        stat_groups=[_stat_group(character, group) for group in system.stat_groups],
        checks=[chance for subject in named for chance in _chance(character, subject, subject.label or "Check", {})],
        derived=[_derived(character, derived) for derived in character.derived.values()],
        sections=[section for section in _sections(character) if section["rows"]],
    )


def _stat_group(character: Character, group: Field) -> StatGroup:
    values = character.fields[group.key]
    stats = [
        Stat(
            key=key,
            label=_line(field.label),
            value=_line(_shown(field, values[key])) or UNKNOWN,
            help=_line(field.help),
            reason=Prose(
                _line(character.value(("reasons", key)) if character.system.field_at(("reasons", key)) else "")
            ),
            chances=_chances(character, stat_subject(character, key)),
        )
        for key, field in group.fields.items()
    ]
    begun = any(values[stat["key"]] is not None or stat["reason"] for stat in stats)
    return StatGroup(key=group.key, label=_line(group.label), stats=stats if begun else [])


def _chances(character: Character, subject: Subject | None) -> list[Chance]:
    """One chance or, if the check offers a short choice such as a difficulty, one for each way to choose."""
    if not subject or not (rule := character.system.checks.get(subject.check)):
        return []
    for key, option in rule.options.items():
        if (
            option.kind == "choice"
            and len(option.choices) <= MAX_VARIANTS
            and key not in {*rule.preset, *subject.options}
        ):
            return [chance for name in option.choices for chance in _chance(character, subject, name, {key: name})]
    return _chance(character, subject, "", {})


def _chance(character: Character, subject: Subject, label: str, given: dict[str, str]) -> list[Chance]:
    """Empty if the check cannot be made as it stands: it may need a number, or a stat that is not there yet."""
    with suppress(Refusal, DiceError):
        check = Check(character, subject, given)
        can_succeed = any(outcome.success for outcome in check.rule.outcomes)
        return [
            Chance(label=_line(label), notation=_line(check.notation), percent=check.percent() if can_succeed else "")
        ]
    return []


def _derived(character: Character, derived: Derived) -> DerivedValue:
    value, current = derived.value, character.current.get(derived.field.key)
    parts = ", ".join(f"{part.label} {part.value:+}" for part in derived.parts)
    return DerivedValue(
        key=derived.field.key,
        label=_line(derived.field.label),
        value=value,
        current=current,
        shown=UNKNOWN if value is None else str(value) if current is None else f"{current}/{value}",
        working=_line(derived.error or ("set by hand" if derived.by_hand else parts)),
        ignored=[_line(f"{part.label}: {part.ignored}") for part in derived.ignored],
        boxes=value if value and current is not None and value <= MAX_BOXES else 0,
    )


def _sections(character: Character) -> Iterator[Section]:
    own: dict[str, list[Row]] = {"": []}  # The user's own tables, after their keys that are in none.
    for path, value in character.own():
        table = str(path[0]) if len(path) > 1 else ""
        own.setdefault(table, []).append(_own_row(path[1:] if table else path, value))
    fields = character.system.sheet.fields
    details = [row for key, field in fields.items() if key not in _PLACED for row in _details(character, field)]
    yield _section("details", "Details", details + own.pop(""))
    for field in character.system.lists:
        entries = [_entry(character, field, index) for index in range(len(character.entries(field.key)))]
        yield _section(field.key, field.label, entries, is_list=True)
    for key in ("reasons", "bio"):
        if key in fields:
            rows = (_own_row(path[1:], value) for path, value in character.own((key,)))
            yield _section(key, fields[key].label, [row for row in rows if row["text"]])
    for key, table_rows in own.items():
        yield _section(key, label_of(key), table_rows)
    notes = _prose(character.fields["notes"])
    yield _section("notes", fields["notes"].label, [_row("notes", "", notes)] if notes else [])


def _details(character: Character, field: Field) -> Iterator[Row]:
    """A plain field of the game, or a group of them, which shares one row but for its prose."""
    value = character.fields[field.key]
    if field.kind == "group" and character.reading.written((field.key,)) is not ABSENT:
        shown = {key: _shown(inner, value[key]) for key, inner in field.fields.items() if inner.kind != "prose"}
        name = shown.pop("name", "").strip()
        traits = [f"{field.fields[key].label.lower()} {text}" for key, text in shown.items() if text]
        rest = "; ".join([*traits, *_own_traits(character, (field.key,))])
        if name or rest:
            yield _row(field.key, field.label, _line(f"{name} ({rest})" if name and rest else name or rest))
        for key, text in _prose_fields(field, value):
            yield _row(f"{field.key}.{key}", f"{field.label} {field.fields[key].label.lower()}", text)
    elif field.kind not in ("group", "list", *STATS) and (text := _prose(_shown(field, value))):
        yield _row(field.key, field.label, text if field.kind in ("text", "prose") else _line(text))


def _entry(character: Character, field: Field, index: int) -> Row:
    def by_name(found: re.Match[str]) -> str:
        return label_of(found[1]) if found[1] in character.system.names else found[0]

    name, texts = character.entry_name(field.key, index), _prose_fields(field, character.entries(field.key)[index])
    # On paper, `1d6 + Might` reads better than `1d6 + @might`.
    traits = re.sub(r"(?<!\w)@(\w+)", by_name, ", ".join(character.traits(field.key, index)))
    several = sum(inner.kind == "prose" for inner in field.fields.values()) > 1
    prose = "\n".join(f"{field.fields[key].label}: {text}" if several else text for key, text in texts)
    row = _row(name, name, Prose(clean(prose)))
    row["traits"] = _line(", ".join(filter(None, [traits, *_own_traits(character, (field.key, index))])))
    row["chances"] = _chances(character, entry_subject(character, field.key, index))
    return row


def _prose_fields(table: Field, values: dict[str, Any]) -> list[tuple[str, Prose]]:
    texts = [(key, _prose(values[key])) for key, field in table.fields.items() if field.kind == "prose"]
    return [(key, text) for key, text in texts if text]


def _own_traits(character: Character, table: KeyPath) -> list[str]:
    return [f"{_words(path[len(table) :])} {_line(value)}".strip() for path, value in character.own(table)]


def _own_row(path: KeyPath, value: Any) -> Row:
    return _row(".".join(map(str, path)), label_of(_words(path)), _prose(value))


def _row(key: str, label: str, text: str) -> Row:
    return Row(key=_line(key), label=_line(label), traits="", text=text, chances=[])


def _section(key: str, label: str, rows: Iterable[Row], *, is_list: bool = False) -> Section:
    return Section(key=_line(key), label=_line(label) or UNKNOWN, is_list=is_list, rows=list(rows))


def _words(path: KeyPath) -> str:
    return " ".join(str(step + 1) if isinstance(step, int) else step.replace("_", " ") for step in path)


def _shown(field: Field, value: Any) -> str:
    return UNKNOWN if isinstance(value, Unusable) else field.shown(value)


def _text(value: Any) -> str:
    """Anything that TOML can hold, in words."""
    match value:
        case Unusable():
            return UNKNOWN
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(f"{key} {_text(inner)}" for key, inner in value.items())
        case list():
            return ", ".join(f"({_text(each)})" if isinstance(each, list | dict) else _text(each) for each in value)
    return "" if value is None else str(value).replace("\r\n", "\n")


def _line(value: Any) -> str:
    return one_line(_text(value)).strip()


def _prose(value: Any) -> Prose:
    return Prose(clean(_text(value)).strip())
