"""Games that are not built in, against their dice counted out."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from sheetkeeper import dice
from sheetkeeper.engine.rules.checks import entry_subject, subjects
from sheetkeeper.errors import Refusal
from tests.engine.games import ROOT, chances, character, check, do, game, values

D6, D20, FUDGE = range(1, 7), range(1, 21), (-1, 0, 1)
STATS = "[fields.stats]\nkind = 'stats'\nstats = { might = '', wits = '' }\n"
PASS_ON = "outcomes = [{{ name = 'yes', when = '{}' }}, {{ name = 'no' }}]\n".format


def recipe(name):
    return game(re.search(rf"# systems/{name}.toml\n(.*?)```", (ROOT / "docs/systems.md").read_text("utf-8"), re.S)[1])


def counted(sides, judge):
    found = Counter(judge(*faces) for faces in product(*sides))
    return {name: Fraction(count, found.total()) for name, count in found.items()}


def possible(prepared):
    assert prepared.exact
    return {name: chance for name, chance in chances(prepared).items() if chance}


@pytest.mark.parametrize(("stress", "added"), [(0, 2), (6, 2), (7, 1)])
def test_three_bands_and_a_stress_track(stress, added):
    who = character("nightshift", stats="NER2 WIT1 HEA0 HAN-1", current={"stress": stress})
    bands = ["trouble"] * 7 + ["at a cost"] * 3 + ["clean"] * 5
    assert possible(check(who, "nerve")) == counted([D6, D6], lambda a, b: bands[a + b + added])
    assert do(who, "strain 3").after.current["stress"] == min(7, stress + 3)


@pytest.mark.parametrize(
    ("words", "weight", "pick"), [("", 0, None), ("edge", 0, min), ("", 14, max), ("edge", 14, None)]
)
def test_rolling_under_with_a_load(words, weight, pick):
    who = character("barrow", stats={"might": 13}, gear=[{"weight": weight}])
    expected = counted([D20, D20], lambda a, b: (pick(a, b) if pick else a) <= 13)
    assert check(who, f"might {words}").chance == expected[True]


def test_armour_money_levels_and_supplies():
    gear = [{"worn": True, "armour": 2}, {"worn": True, "armour": 2}, {"armour": 1}, {"name": "Torch"}]
    who = character("barrow", coins=5, xp=90, gear=gear)
    assert values(who) == {"level": 1, "life": 7, "armour": 3, "load": 4}
    assert [do(who, f"wound {blow}").after.current["life"] for blow in (2, 5, 20)] == [7, 5, 0]
    rich = do(who, "loot 10").after
    assert (rich.fields["coins"], values(rich)["level"]) == (15, 2)
    with pytest.raises(Refusal, match="only 5 coins"):
        do(who, "pay 6")
    with pytest.raises(Refusal, match="no Torch left"):
        do(do(who, "use torch").after, "use torch")


@pytest.mark.parametrize(("die", "pick"), [("advantage", max), ("disadvantage", min)])
def test_a_d20_with_natural_rolls(die, pick):
    def judge(*faces):
        face = pick(faces)
        return {20: "critical", 1: "fumble"}.get(face, "success" if face - 2 + 1 >= 12 else "failure")

    who = character(recipe("twenty"), abilities={"strength": 7})
    assert possible(check(who, f"strength +1 12 {die}")) == counted([D20, D20], judge)


def test_percentile_skills_roll_even_at_their_default():
    who = character(recipe("hundred"), skills=[{"name": "Listen"}, {"name": "Drive", "rating": 71}])
    assert check(who, "listen").chance == Fraction(20, 100)
    assert possible(check(who, "drive hard"))["critical"] == Fraction(len([11, 22, 33]), 100)


@pytest.mark.parametrize("size", range(5))
def test_pools_sized_by_a_stat(size):
    who = character(recipe("pool"), ratings={"shoot": size})
    bands = dict(zip(D6, ["bad"] * 3 + ["partial"] * 2 + ["full"], strict=True))
    assert possible(check(who, "shoot")) == counted([D6] * (size or 2), lambda *f: bands[max(f) if size else min(f)])
    hits = counted([D6] * size, lambda *faces: sum(face >= 5 for face in faces) >= 2)
    assert check(who, "volley need=2").chance == hits.get(True, 0)


def test_fudge_dice_against_a_difficulty_or_an_opponent():
    system = recipe("ladder")
    who, foe = character(system, skills={"fight": 3}), character(system, skills={"dodge": 1})
    assert check(who, "fight against=4").chance == counted([FUDGE] * 4, lambda *f: sum(f) + 3 >= 4)[True]
    assert check(who, "clash", foe).chance == counted([FUDGE] * 8, lambda *f: sum(f[:4]) + 3 > sum(f[4:]) + 1)[True]
    with pytest.raises(Refusal, match="with whom"):
        check(who, "clash")


@pytest.mark.parametrize(
    ("roll", "when", "sides", "judge"),
    [
        ("2d6", "alike(faces) == 2 and total > 6", [D6] * 2, lambda a, b: a == b > 3),
        ("4d6kh1", "tally(6, faces) >= 2", [D6] * 4, lambda *faces: faces.count(6) >= 2),
        ("1d6 + 2 + 0 * 1d20", "total > nth(2, faces)", [D6, D20], lambda a, b: a + 2 > b),
        ("1d6ro", "1 in faces and total > 3", [D6] * 2, lambda a, b: a == 1 and b > 3),
    ],
)
def test_outcomes_that_look_at_the_dice(roll, when, sides, judge):
    prepared = check(character(game(f"[check]\nroll = '{roll}'\n{PASS_ON(when)}")), "check")
    assert possible(prepared)["yes"] == counted(sides, judge)[True]
    for seed in map(str, range(30)):
        rolled = dice.roll(roll, seed=seed)
        assert prepared.outcome(rolled.total, rolled.faces).success == judge(*[*rolled.faces, 0][: len(sides)])


@pytest.mark.parametrize(
    ("roll", "when", "chance"),
    [("6d6", "6 in faces", 1 - (5 / 6) ** 6), ("1d6!", "6 in faces", 1 / 6), ("1d9000", "total > 3000", 2 / 3)],
)
def test_too_many_rolls_give_an_estimate(roll, when, chance):
    prepared = check(character(game(f"[check]\nroll = '{roll}'\n{PASS_ON(when)}")), "check")
    assert prepared.percent().startswith("~")
    assert float(prepared.chance) == pytest.approx(chance, abs=0.04)


def test_an_entry_rolls_unless_it_says_nothing_about_a_roll():
    system = game(f"""{STATS}
        [fields.skills]
        kind = 'list'
        fields.level = {{ kind = 'number' }}
        [fields.gear]
        kind = 'list'
        fields.level = {{ kind = 'number' }}
        fields.stat = {{ kind = 'stat' }}
        [check]
        options.stat = {{ kind = 'stat' }}
        options.level = {{ kind = 'number', default = 0 }}
        roll = '1d6 + @stat + @level'
        {PASS_ON("total > 5")}""")
    who = character(system, stats={"wits": 2}, skills=[{"name": "Swim"}], gear=[{}, {"stat": "wits"}, {"level": 1}])
    assert check(who, "swim wits").notation == "1d6+2"
    assert [bool(entry_subject(who, "gear", index)) for index in range(3)] == [False, True, True]
    with pytest.raises(Refusal, match="Stat is needed"):
        check(who, "swim")


def test_two_groups_of_stats_fill_two_options():
    system = game(f"""{STATS}
        [fields.arts]
        kind = 'stats'
        stats.brawl = ''
        [check]
        options.stat = {{ kind = 'stat', from = 'stats' }}
        options.art = {{ kind = 'stat', from = 'arts', default = '' }}
        roll = '(@stat + @art)d10>=8'
        {PASS_ON("total")}""")
    who = character(system, stats={"might": 2}, arts={"brawl": 3})
    assert check(who, "might brawl").notation == check(who, "brawl might").notation == "5d10>=8"
    assert check(who, "might").notation == "2d10>=8"


def test_an_option_that_only_an_outcome_uses_is_asked_for_before_rolling():
    who = character(game(f"[check]\noptions.goal = {{ kind = 'number' }}\nroll = '1d6'\n{PASS_ON('total >= goal')}"))
    assert check(who, "check 5").chance == Fraction(1, 3)
    with pytest.raises(Refusal, match="Goal is needed"):
        check(who, "check")


def test_a_game_needs_no_stats_and_no_check():
    system = game("""
        fields.tired = { kind = 'flag' }
        fields.purse = { kind = 'group', fields.gold = { kind = 'number', min = 0 } }
        actions.carouse = { set.tired = 'true', change.purse.gold = '-5' }""")
    who = character(system, purse={"gold": 3})
    assert (subjects(who), who.summary) == ([], "")
    assert do(who, "carouse").effects == ["Tired no → yes", "Gold 3 → 0"]
    with pytest.raises(Refusal, match="has no checks"):
        check(who, "luck")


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


def test_a_printed_system_works_under_a_new_name(party, run):
    (party / "systems").mkdir()
    (party / "systems/ours.toml").write_text(run("systems", "basic").out, "utf-8")
    (party / "twin.toml").write_text((party / "wren.toml").read_text("utf-8").replace('"basic"', '"ours"'), "utf-8")
    derived = run("show", party / "twin.toml", "--json").json["derived"]
    assert [each["value"] for each in derived.values()] == [10, 5, 6, 2, 4]
    assert run("check", party / "twin.toml", "longbow", "--faces", "4,1,2", "--json").json["raw_damage"] == 5


def test_a_broken_system_changes_nothing_and_stops_no_other_game(party, run):
    (party / "systems").mkdir()
    (party / "systems/basic.toml").write_text("[derived]\nhealth = 'helth +'")
    before = (party / "wren.toml").read_bytes()
    ran = run("set", party / "wren.toml", "attributes.body=1")
    assert (ran.status, (party / "wren.toml").read_bytes()) == (1, before)
    assert "basic.toml:2:" in ran.err
    assert run("show", "vesper", "--json").json["summary"] == "M3 G1 S2"
