import datetime
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetkeeper.engine.fields.tables import Container, EntryList
from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.subjects import subjects
from sheetkeeper.engine.sheet.labels import traits
from sheetkeeper.errors import EXPECTED
from tests.engine.games import SYSTEMS, character, values


def distance(a, b):
    """Edits between two words, counting a swap of neighbours as one."""
    table = {(i, j): i + j for i, j in product(range(len(a) + 1), range(len(b) + 1)) if not i or not j}
    for i, j in product(range(1, len(a) + 1), range(1, len(b) + 1)):
        ways = [table[i - 1, j] + 1, table[i, j - 1] + 1, table[i - 1, j - 1] + (a[i - 1] != b[j - 1])]
        if i > 1 and j > 1 and (a[i - 1], a[i - 2]) == (b[j - 2], b[j - 1]):
            ways.append(table[i - 2, j - 2] + 1)
        table[i, j] = min(ways)
    return table[len(a), len(b)]


def slips(word):
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + "o" + tail, head + tail[1:], head + "e" + tail[1:], head + tail[1::-1] + tail[2:])


def test_a_key_is_a_typo_when_it_is_one_slip_from_an_absent_one():
    absent = ["armour", "armor", "warded", "evasion", "check", "attribute", "modifier", "damage", "quantity", "notes"]
    near = {far for word in ("armour", "worn", "name", "notes") for once in slips(word) for far in slips(once)}
    for key in sorted(near - {*absent, "name", "worn"}):
        who = character("basic", items=[{"name": "Mail", "worn": True, key: "mine"}])
        is_typo = any(distance(key, known) == 1 for known in absent)
        assert [problem.path for problem in who.problems] == [("items", 0, key)] * is_typo
        assert list(who.own(("items", 0))) == [(("items", 0, key), "mine")] * (not is_typo)


def test_two_typos_for_one_key_are_both_reported():
    assert [p.meant for p in character("basic", items=[{"armuor": "hard", "amour": "soft"}]).problems] == ["armour"] * 2


def test_loose_spellings_read_the_same():
    loose = {"Attributes": {"BODY": "3"}, "Items": [{"Worn": "Yes", "Armor": "SOFT", "evasion": 1, "warded": "no"}]}
    plain = {"attributes": {"body": 3}, "items": [{"worn": True, "armour": "soft", "evasion": True}]}
    assert character("basic", **loose).understood == character("basic", **plain).understood
    assert values(character("basic", Override={"Defence": "4"}))["defense"] == 4


def test_a_bad_value_spoils_only_what_rests_on_it():
    who = character("basic", attributes={"body": 9, "agility": 4})
    assert values(who) == {"health": None, "focus": None, "mobility": 2, "evasion": 1, "defense": None}


def test_the_bio_and_the_users_own_tables_are_never_questioned():
    who = character("mgs", bio={"histry": 1, "nam": [2]}, ship={"muscel": 9})
    assert not who.problems
    assert dict(who.own()) == {("ship", "muscel"): 9}


SCALARS = st.sampled_from([0, 3, -1, 10**99, 1.5, float("nan"), True, "", "hard", "M3", "1d6", datetime.date.min])


def anything_for(field):
    junk = SCALARS | st.lists(SCALARS, max_size=2) | st.just({"x": {}})
    if not isinstance(field, Container) or not field.fields:
        return junk
    table = st.fixed_dictionaries({}, optional={key: anything_for(inner) for key, inner in field.fields.items()})
    if isinstance(field, EntryList):
        return st.lists(table, max_size=2) | junk
    return table | junk


@pytest.mark.parametrize("name", SYSTEMS)
def test_any_data_gives_values_or_reasons(name):
    fields = SYSTEMS[name].sheet.fields

    @given(st.fixed_dictionaries({}, optional={key: anything_for(field) for key, field in fields.items()}))
    def holds(data):
        who = character(name, **data)
        assert all((each.value is None) == bool(each.error) for each in who.derived.values())
        assert isinstance(who.summary + who.tagline + who.understood["name"], str)
        for key, field in who.system.lists.items():
            assert all(all(traits(field, entry)) for entry in who.entries(key))
        for subject in subjects(who):
            try:
                assert 0 <= Check(who, subject, {}).chance <= 1
            except EXPECTED as refusal:
                assert str(refusal)

    holds()
