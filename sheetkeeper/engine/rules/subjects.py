"""What a character can check: its stats, the game's named checks, and entries of its lists."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields.base import Understood, ValueField
from sheetkeeper.engine.fields.choice import CheckName, Choice, StatName
from sheetkeeper.engine.fields.dice import Dice
from sheetkeeper.engine.fields.reference_options import EntryOption
from sheetkeeper.engine.formulas.values import Unusable
from sheetkeeper.engine.play_rules import CheckRule
from sheetkeeper.engine.rules.options import NO_OPTIONS, Given, can_pick
from sheetkeeper.engine.rules.typed_names import find_entry
from sheetkeeper.engine.sheet.character import Character, EntryRef
from sheetkeeper.engine.system import System
from sheetkeeper.errors import Refusal
from sheetkeeper.record import Record
from sheetkeeper.words import choose, fold, label_of, matching, plain

_MOST_WORDS = 8  # In a name.


class Subject(Record):
    """Something that can be checked, as a check and the options that it fills in."""

    label: str
    rule: CheckRule
    options: Given = NO_OPTIONS
    stat: str | None = None
    entry: EntryRef | None = None
    fault: Unusable | None = None  # Why it cannot be rolled, if the sheet does not say which check it is for.

    @property
    def identity(self) -> Hashable:
        """What tells it from every other subject of its sheet, even one with the same label."""
        return self.rule.name, self.stat, self.entry

    @property
    def preset(self) -> set[str]:
        """The options that it or its check fills in."""
        return {*self.rule.preset, *self.options}

    @property
    def open_choice(self) -> Choice | None:
        """The first choice that is left to the player, such as how hard the check is."""
        for key, option in self.rule.options.items():
            if isinstance(option, Choice) and key not in self.preset and key not in self.rule.idle:
                return option
        return None

    @property
    def has_odds_by_choice(self) -> bool:
        """Whether its open choice bears on the result, and does not only describe the roll."""
        return bool(self.open_choice and self.open_choice.key in self.rule.deciding)

    @property
    def is_weapon(self) -> bool:
        """Whether it brings dice of its own, for what a success leads to."""
        return any(isinstance(self.rule.options.get(key), Dice) for key in self.options)


def stat_subject(character: Character, stat: str) -> Subject | None:
    """A stat, or another number, fills in the first option that offers it: the plain check's, or a named one's own."""
    for rule, key, option in _own_options(character.system):
        if isinstance(option, StatName) and stat in option.choices:
            return Subject(
                _through(character.system, rule, label_of_number(character.system, stat)), rule, {key: stat}, stat=stat
            )
    return None


def named_subject(rule: CheckRule) -> Subject:
    return Subject(rule.label, rule)


def entry_subject(character: Character, entry: EntryRef) -> Subject | None:
    """An entry fills in any option that picks from its list, and any that shares a name with one of its fields.

    It can be checked unless it says nothing about a roll: such a field is blank, and the others are as they start.
    """
    system = character.system
    if not system.checks or entry.key not in system.game_lists:
        return None
    fields = system.lists[entry.key].value_fields
    written = character.value(entry.path)
    values = {key: field.value_in(written) for key, field in fields.items()}
    naming = next((key for key, field in fields.items() if isinstance(field, CheckName)), None)
    check_name = values[naming] if naming else ""
    if isinstance(check_name, Unusable):
        return Subject(entry.name, system.checks[0], entry=entry, fault=check_name)
    if check_name:
        return _filled_in(character, system.check_called(check_name), entry, values, is_named=True)
    subject = _filled_in(character, system.plain_check, entry, values) if system.plain_check else None
    return subject or _picked_by_named_check(character, entry, values)


def _picked_by_named_check(character: Character, entry: EntryRef, values: Given) -> Subject | None:
    system = character.system
    for rule, _, option in _own_options(system):
        if option.default is None and _picks(character, option, entry):
            subject = _filled_in(character, rule, entry, values)
            return subject and subject._replace(label=_through(system, rule, entry.name))
    return None


def _picks(character: Character, option: ValueField, entry: EntryRef) -> bool:
    return isinstance(option, EntryOption) and option.source == entry.key and can_pick(character, option, entry)


def _filled_in(
    character: Character, rule: CheckRule, entry: EntryRef, values: Given, *, is_named: bool = False
) -> Subject | None:
    fields = character.system.lists[entry.key].value_fields
    can_name = any(isinstance(field, CheckName) for field in fields.values())
    picking = [key for key, option in rule.options.items() if _picks(character, option, entry)]
    shared = [key for key in rule.options if key in fields and key != "name"]
    filled = [key for key in shared if values[key] not in (None, "")]
    is_complete = bool(shared) and filled == shared and not can_name
    is_changed = any(values[key] != fields[key].default for key in filled)
    if not (is_named or picking or is_complete or is_changed):
        return None
    options: dict[str, Understood] = {key: values[key] for key in filled}
    options |= dict.fromkeys(picking, entry)
    return Subject(entry.name, rule, options, entry=entry)


def subject_at(character: Character, path: KeyPath) -> Subject | None:
    """What a row of the editor can check: its entry, its named check, its stat, or the stat that it is about."""
    system = character.system
    if entry := character.entry_at(path):
        return entry_subject(character, entry)
    stat = str(path[-1]) if path else ""
    if path[:-1] == ("check",) and stat in system.named_checks:
        return named_subject(system.named_checks[stat])
    if path in (system.stats.get(stat), (stat,), ("reasons", stat), ("current", stat), ("override", stat)):
        return stat_subject(character, stat)
    return None


def stat_subjects(character: Character) -> Iterator[Subject]:
    return filter(None, (stat_subject(character, stat) for stat in character.system.stats))


def subjects(character: Character) -> list[Subject]:
    """All that a character can check, the most particular first."""
    of_entries = [entry_subject(character, entry) for entry in _entries(character)]
    common = list(_common_subjects(character).values())
    if not character.system.plain_check:  # Its first check is the usual one then.
        common.sort(key=lambda subject: subject.rule is not character.system.checks[0])
    return [*filter(None, of_entries), *common]


def find_subject(character: Character, typed: str) -> Subject:
    """A subject by its name, by the start of that, or as `items.2`."""
    if not character.system.checks:
        raise Refusal(f"{character.system.title} has no checks; roll its dice with the roll command")
    key, _, name = typed.partition(".")
    if name and key in character.system.lists:
        return _rollable(character, find_entry(character, key, name))
    by_key = _common_subjects(character)
    if fold(typed) in by_key:
        return by_key[fold(typed)]
    by_label = {subject.label: subject for subject in by_key.values()}
    if not matching(
        typed, list(by_label), lambda label: [label]
    ):  # It may be the start of a key that is unlike its label.
        by_label |= {label_of(key): by_key[key] for key in matching(typed, list(by_key), lambda key: [label_of(key)])}
    lists = {entry.name: entry.key for entry in _candidates(character, typed, by_label)}
    name = choose(typed, [*by_label, *lists], "check called")
    if name in by_label:
        return by_label[name]
    return _rollable(character, find_entry(character, lists[name], name))


def subject_in(character: Character, words: Sequence[str]) -> tuple[Subject, Sequence[str]]:
    """The subject that some words begin with, and the rest. A name of several words needs no quotes."""
    if len(words) > 1:
        names = [*character.system.named_checks, *(rule.label for rule in character.system.checks)]
        names += [entry.name for entry in _entries(character)]
        known = {plain(name.replace("_", " ")): name for name in names if " " in name or "_" in name}
        for length in range(min(len(words), _MOST_WORDS), 1, -1):
            if name := known.get(plain(" ".join(words[:length]))):
                return find_subject(character, name), words[length:]
    return find_subject(character, words[0]), words[1:]


def _rollable(character: Character, entry: EntryRef) -> Subject:
    if subject := entry_subject(character, entry):
        return subject
    raise Refusal(f"{entry.name} does not say what to roll; give it a check or a stat")


def _entries(character: Character) -> list[EntryRef]:
    return [entry for key in character.system.game_lists for entry in character.entry_refs(key)]


def _candidates(character: Character, typed: str, common: Iterable[str]) -> list[EntryRef]:
    """The entries that `typed` may mean. One that cannot be rolled does not make a shortened name ambiguous."""
    entries = _entries(character)
    found = matching(typed, entries, lambda entry: [entry.name])
    if rollable := [entry for entry in found if entry_subject(character, entry)]:
        return rollable
    is_exact = any(plain(entry.name) == plain(typed) for entry in found)
    begins_common = any(plain(label).startswith(plain(typed)) for label in common)
    return [] if begins_common and not is_exact else entries


def _common_subjects(character: Character) -> dict[str, Subject]:
    """Named checks and stats by their keys. The plain check stands alone if no stat leads to it."""
    system = character.system
    found = {name: named_subject(rule) for name, rule in system.named_checks.items()}
    offered = [name for _, _, option in _own_options(system) if isinstance(option, StatName) for name in option.choices]
    of_numbers = [stat_subject(character, name) for name in dict.fromkeys([*system.stats, *offered])]
    for subject in filter(None, of_numbers):
        found.setdefault(str(subject.stat), subject)
    if system.plain_check and not any(each and each.rule is system.plain_check for each in of_numbers):
        found["check"] = named_subject(system.plain_check)
    return found


def _own_options(system: System) -> Iterator[tuple[CheckRule, str, ValueField]]:
    """The options that each check defines itself and leaves open."""
    for rule in system.checks:
        for key, option in rule.options.items():
            if key not in rule.inherited and key not in rule.preset and not option.infer:
                yield rule, key, option


def _through(system: System, rule: CheckRule, label: str) -> str:
    """`Resist (Insight)`, for what leads to a check without naming it. The game's first goes without saying."""
    return label if rule is system.checks[0] else f"{rule.label} ({label})"


def label_of_number(system: System, name: str) -> str:
    paths = [system.stats.get(name, ()), ("current", name), ("override", name), tuple(name.split("."))]
    fields = [system.value_field_at(path) for path in paths]
    return next((field.label for field in fields if field), label_of(name))
