"""Systems and characters for tests, made without any files but the shipped ones."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
import tomli

from sheetkeeper.engine.loader.mistakes import BadSystem
from sheetkeeper.engine.loader.system import define
from sheetkeeper.engine.rules.actions import find_action, perform
from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.subjects import find_subject
from sheetkeeper.engine.rules.typed_options import read_words
from sheetkeeper.engine.sheet.character import Character

ROOT = Path(__file__).parents[2]
FILES = sorted([*(ROOT / "sheetkeeper/systems").glob("*.toml"), *(ROOT / "docs/examples/systems").glob("*.toml")])
DATA = {path.stem: tomli.loads(path.read_text("utf-8")) for path in FILES}
SYSTEMS = {name: define(name, data) for name, data in DATA.items()}

# Pieces of a system file.
STATS = "[fields.stats]\nkind = 'stats'\nstats = { might = '', wits = '' }\n"
PASS_ON = "outcomes = [{{ name = 'yes', when = '{}' }}, {{ name = 'no' }}]\n".format


def game(text):
    return define("game", tomli.loads(text))


def mistakes(text):
    with pytest.raises(BadSystem) as bad:
        game(text)
    return [problem.message for problem in bad.value.problems]


def character(system, rules=None, /, **data):
    system = SYSTEMS[system] if isinstance(system, str) else system
    usual = {key: field.default for key, field in system.rules.fields.items()}
    return Character(system, {"system": system.name, **data}, usual | (rules or {}), "Nameless")


def check(who, words, target=None):
    what, *options = words.split()
    subject = find_subject(who, what)
    return Check(who, subject, read_words(who, subject.rule.options, options, subject.preset), target)


def do(who, words, source=None):
    name, *options = words.split()
    rule = find_action(who.system, name)
    return perform(who, rule, read_words(who, rule.options, options), source)


def values(who):
    return {key: derived.value for key, derived in who.derived.items()}


def chances(prepared):
    return {outcome.name: chance for outcome, chance in prepared.chances}


def counted(sides, judge):
    found = Counter(judge(*faces) for faces in product(*sides))
    return {name: Fraction(count, found.total()) for name, count in found.items()}


def possible(prepared):
    assert prepared.exact
    return {name: chance for name, chance in chances(prepared).items() if chance}
