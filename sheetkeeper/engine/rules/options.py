"""The options of a check or an action: from the words that someone typed to values for formulas."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.formulas.formula import Formula
from sheetkeeper.engine.formulas.values import Named, Scope, Unusable, Value, attempt, layered
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.reading import formula_value
from sheetkeeper.engine.system import Remark
from sheetkeeper.errors import Refusal
from sheetkeeper.words import choose, fold, listed, matching, quoted, suggestion

_AMOUNT = re.compile(r"[+−-]?\d.*|d[\d%f].*", re.IGNORECASE)


def read_words(options: Mapping[str, Field], words: Iterable[str], preset: Collection[str] = ()) -> dict[str, Any]:
    """Values from `key=value` words, or from bare ones such as `hard`, `+1` or a name. A repeated one is a list.

    A bare number never replaces one that is `preset`, such as a skill's own level.
    """
    unset = {key: each for key, each in options.items() if key not in preset or each.kind != "number" or each.repeat}
    typed: dict[str, list[str]] = {}
    naming = None  # The option whose value the last word began, if that is a name, which can have several words.
    for word in _phrases(options, words):
        key, equals, text = word.partition("=")
        if equals:
            option = options[choose(key, options, "option")]
        elif naming and word[:1] not in "+−-" and not _keyword(options, word, exact=True):
            typed[naming][-1] += f" {word}"
            continue
        else:
            option, text = _bare(unset, word, typed)
        typed.setdefault(option.key, []).append(text)
        naming = option.key if option.kind in ("character", "entry", "text") else None
    given = {}
    for key, texts in typed.items():
        if len(texts) > 1 and not options[key].repeat:
            raise Refusal(f"{options[key].label} is given twice, as {listed(map(quoted, texts), 'and')}")
        values = [options[key].read(text) for text in texts]
        given[key] = values if options[key].repeat else values[0]
    return given


def bind(character: Character, options: Mapping[str, Field], given: Mapping[str, Any]) -> dict[str, Value]:
    """Every option as formulas see it, but for the values of another character. A missing one is Unusable."""
    values: dict[str, Value] = {}
    for key, option in options.items():
        value = given.get(key, option.default)
        if value is None or (value == "" and option.default is None):
            missing = Unusable(f"{option.label} is needed: add {key}={_example(option)}")
            values |= _without_entry(character, option, missing)
        elif option.repeat:
            values[key] = sum(option.read(each) for each in as_list(value)) if key in given else value
        elif option.kind == "entry":
            values |= _with_entry(character, option, value) if value else _without_entry(character, option, "")
        else:
            value = option.read(value)  # It may come from an entry's field with wider bounds, or from the log.
            stats = {value: character.scope(value)} if option.kind == "stat" and value else {}
            values[key] = formula_value(option, value, stats)
    return values


def describe(option: Field) -> str:
    """What can be typed for an option, in a few words."""
    if option.choices:
        return "/".join(option.choices) if len(option.choices) <= 6 else option.noun
    if option.kind == "number" and _is_modifier(option):
        return f"{option.noun} +1"
    return option.noun + (f" ({option.shown(option.default)})" if option.default else "")


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def work_out(values: dict[str, Value], outer: Scope, let: Mapping[str, Formula], refuse: Iterable[Remark]) -> Scope:
    """Add the `let` values to `values`, and raise the first refusal that applies."""
    scope = layered(values, outer)
    for key, formula in let.items():
        values[key] = attempt(key, formula.value, scope)
    for remark in refuse:
        if remark.when.holds(scope):
            raise Refusal(remark.say.text(scope))
    return scope


def find_entry(character: Character, key: str, typed: str) -> int:
    """The index of a list entry, by its name, the start of that, or its number from 1: `2` or `items.2`."""
    place = re.fullmatch(rf"{key}\.([1-9][0-9]{{0,8}})", typed)
    if place and int(place[1]) <= len(character.entries(key)):
        return int(place[1]) - 1
    one = character.system.sheet.fields[key].one
    names = [character.entry_name(key, index) for index in range(len(character.entries(key)))]
    if typed not in names and typed in map(str, range(1, len(names) + 1)):
        return int(typed) - 1
    if not names:
        raise Refusal(f"{character.name} has no {one} {quoted(typed)}, nor any other")
    later_word = [name for name in names if f" {fold(typed)}" in fold(name)]  # `rifle` for Hunting rifle.
    name = choose(
        later_word[0] if len(set(later_word)) == 1 and not matching(typed, names, lambda n: [n]) else typed, names, one
    )
    found = [index for index, each in enumerate(names) if each == name]
    if any(character.entries(key)[index] != character.entries(key)[found[0]] for index in found):
        raise Refusal(f"{quoted(typed)} could be {listed(f'{key}.{index + 1}' for index in found)}; give its number")
    return found[0]


def _with_entry(character: Character, option: Field, typed: Any) -> dict[str, Value]:
    """The option is worth the entry's number, and `option.field` is each of its fields."""
    index = find_entry(character, option.source, option.read(typed))
    entry = character.entry_values(option.source, index)
    fields = {f"{option.key}.{name}": value for name, value in entry.items()}
    return fields | {option.key: Named(str(entry["name"]), index + 1)}


def _without_entry(character: Character, option: Field, stand_in: Value) -> dict[str, Value]:
    fields = character.system.sheet.fields[option.source].fields if option.source else {}
    blank = {name: 0 if stand_in == "" and field.kind != "dice" else stand_in for name, field in fields.items()}
    return {option.key: stand_in} | {f"{option.key}.{name}": value for name, value in blank.items()}


def _phrases(options: Mapping[str, Field], words: Iterable[str]) -> list[str]:
    """Join the words that make up one choice, such as `very hard`."""
    choices = {fold(name) for option in options.values() for name in option.choices}
    rest, phrases = list(words), []
    while rest:
        lengths = range(min(4, len(rest)), 1, -1)
        length = next((n for n in lengths if fold(" ".join(rest[:n]).rpartition("=")[2]) in choices), 1)
        phrases.append(" ".join(rest[:length]))
        del rest[:length]
    return phrases


def _bare(options: Mapping[str, Field], word: str, typed: Mapping[str, object]) -> tuple[Field, str]:
    if found := _keyword(options, word, exact=False):
        return found
    kinds = ("number", "dice") if _AMOUNT.fullmatch(word) else ("character", "entry", "text")
    if kinds[0] == "number" and "d" in word.lower():
        kinds = ("dice", "number")
    fitting = [option for kind in kinds for option in options.values() if option.kind == kind]
    if kinds[0] == "number":  # With a sign it is first a modifier, and without one anything else.
        fitting.sort(key=lambda option: (option.kind != "number", _is_modifier(option) != (word[0] in "+−-")))
    if fitting:
        return next((option for option in fitting if option.repeat or option.key not in typed), fitting[0]), word
    keywords = [name for option in options.values() if option.kind == "choice" for name in option.choices]
    keywords += [key for key, option in options.items() if option.kind == "flag"]
    hint = suggestion(word, keywords or [f"{key}=…" for key in options]) or "; there are none"
    raise Refusal(f"{quoted(word)} is not an option here{hint}")


def _is_modifier(option: Field) -> bool:
    return option.repeat or (option.min or 0) < 0 or option.default == 0


def _keyword(options: Mapping[str, Field], word: str, *, exact: bool) -> tuple[Field, str] | None:
    """A flag's name, a stat, or one of an option's choices; only choices can be cut short."""
    keywords = [(option, name, name) for option in options.values() for name in option.choices]
    keywords += [(option, option.key, "yes") for option in options.values() if option.kind == "flag"]
    found = [keyword for keyword in keywords if fold(keyword[1]) in (fold(word), fold(word).replace("_", " "))]
    if not found and not exact and not _AMOUNT.fullmatch(word):
        found = matching(word, [keyword for keyword in keywords if keyword[0].kind != "stat"], lambda k: [k[1]])
        if len(found) > 1:
            raise Refusal(f"{quoted(word)} could be {listed(name for _, name, _ in found)}")
    return (found[0][0], found[0][2]) if found else None


def _example(option: Field) -> str:
    return next(iter(option.choices), "NAME" if option.kind == "entry" else "N")
