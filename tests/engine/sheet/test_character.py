from fractions import Fraction

from tests.engine.games import PASS_ON, STATS, character, check, game, values


def test_a_failing_formula_marks_its_value_and_leaves_the_rest():
    system = game(f"""{STATS}
        [let]
        ratio = 'might / wits'
        [derived]
        direct = 'might / wits'
        indirect = 'ratio + 1'
        sound = 'might + 1'
        [states]
        dim = 'might % wits == 0'
        strong = 'might > 1'
        [check]
        options.stat = {{ kind = 'stat' }}
        let.unused = '1 / wits'
        roll = '1d6 + @stat'
        notices = [{{ when = 'dim', say = 'Think' }}]
        {PASS_ON("total > 5")}""")
    who = character(system, stats={"might": 2})
    assert values(who) == {"direct": None, "indirect": None, "sound": 3}
    assert who.derived["indirect"].error == "division by zero in ratio"
    assert who.states == ["strong"]
    assert who.faults == {"dim": "division by zero in dim", "ratio": "division by zero in ratio"}
    assert check(who, "might").chance == Fraction(1, 2)
    assert check(who, "might").notices == ["Perhaps: Think (division by zero in dim)"]


def test_too_much_work_over_a_list_marks_only_what_goes_through_it():
    system = game(f"fields.kit.kind = 'list'\n[derived]\nplain = '1'\nheavy = 'sum_of(kit, {'1+' * 400}1)'")
    assert values(character(system, kit=[{}] * 10)) == {"plain": 1, "heavy": 4010}
    assert values(character(system, kit=[{}] * 2000)) == {"plain": 1, "heavy": None}
    assert values(character("basic", items=[{"worn": True, "armour": "soft"}] * 2000))["defense"] == 2
