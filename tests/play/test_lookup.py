"""Which character some typed words mean."""

import pytest

from sheetkeeper.play import encounter


@pytest.mark.parametrize("typed", ["wren", "WREN", "wren.toml", "Wren Ashdown", "wren a", "w"])
def test_a_sheet_goes_by_stem_name_or_start(run, party, typed):
    assert run("show", typed, "--json").json["name"] == "Wren Ashdown"


def test_an_exact_stem_wins_and_an_ambiguous_name_gives_the_candidates(run, party):
    (party / "other.TOML").write_text('system = "mgs"\nname = "\\u0057ren Ashdown"')
    assert run("show", "wren", "--json").json["system"] == "basic"
    ran = run("show", "wren ashdown")
    assert (ran.status, "other.TOML" in ran.err, "wren.toml" in ran.err) == (1, True, True)
    assert "did you mean wren" in run("show", "wern").err


@pytest.fixture
def write(party):
    def write(stem, name):
        (party / f"{stem}.toml").write_text(f'system = "basic"\nname = "{name}"\noverride.health = 9\n')

    return write


@pytest.fixture
def foes(session, write):
    """Eleven Goblin Archers and a Bridge Troll, as copies."""
    write("goblin-archer", "Goblin Archer")
    write("troll", "Bridge Troll")
    encounter.join(session, "goblin-archer.toml", 11)
    encounter.join(session, "troll.toml", 1)


@pytest.fixture
def shown(run):
    return lambda typed: run("show", typed, "--json").json["name"]


@pytest.fixture
def hit(run):
    """Whom an action lands on, which must be whom a check is aimed at."""

    def hit(typed):
        name = run("do", typed, "hurt", "1", "--json").json["character"]
        assert run("check", "odo", "melee", f"target={typed}", "--json").json["target"] == name
        return name

    return hit


@pytest.mark.parametrize("typed", ["Goblin Archer 1", "archer 1", "ARCHER 1", "ga1", "g1", "gob arch 1", "goblin 1"])
def test_a_copy_goes_by_any_words_or_its_initials(foes, shown, hit, typed):
    assert shown(typed) == hit(typed) == "Goblin Archer 1"


@pytest.mark.parametrize("typed", ["troll", "Bridge Troll", "bridge", "bt1"])
def test_a_monster_with_one_copy_is_hit_as_that_copy(party, foes, hit, typed):
    before = (party / "troll.toml").read_bytes()
    assert hit(typed) == "Bridge Troll 1"
    assert (party / "troll.toml").read_bytes() == before


def test_its_sheet_is_still_in_reach(foes, shown, hit):
    assert shown("troll") == shown("Bridge Troll") == hit("troll.toml") == "Bridge Troll"


@pytest.mark.parametrize("typed", ["archer", "goblin", "goblin-archer", "Goblin Archer"])
def test_of_several_copies_none_is_guessed(run, party, foes, typed):
    before = {path: path.read_bytes() for path in party.iterdir()}
    assert "Goblin Archer 1, Goblin Archer 2" in run("do", typed, "hurt", "1").err
    assert {path: path.read_bytes() for path in party.iterdir()} == before


def test_a_number_is_never_the_start_of_another(run, foes, hit):
    assert hit("archer 11") == hit("ga11") == "Goblin Archer 11"
    assert "no character" in run("do", "ga12", "hurt", "1").err


@pytest.mark.parametrize("typed", ["ashdown", "wa", "wr ash"])
def test_a_sheet_goes_by_any_words_or_its_initials(party, shown, typed):
    assert shown(typed) == "Wren Ashdown"


def test_a_combatant_wins_over_a_bystander(run, session, write, hit):
    write("gate", "Guard")
    write("wall", "Guard")
    assert "Guard (gate.toml) or Guard (wall.toml)" in run("do", "guard", "hurt", "1").err
    encounter.join(session, "wall.toml")
    for typed in ("guard", "gua"):
        assert run("do", typed, "hurt", "1", "--json").json["sheet"] == "wall.toml"


def test_a_stem_comes_before_a_name_and_a_name_before_a_start(session, write, shown, hit):
    write("tam", "Old Tamsin")
    write("a", "Tam")
    write("b", "Ash")
    write("c", "Ashe")
    encounter.join(session, "c.toml")
    assert shown("TAM") == hit("TAM") == "Old Tamsin"
    assert shown("ash") == hit("ash") == "Ash"


def test_while_the_encounter_is_broken_a_monsters_sheet_is_not_hit_for_its_copy(run, party, foes, retype):
    retype("encounter.toml", "round = 1", "round = one")
    before = (party / "troll.toml").read_bytes()
    for typed in ("troll", "bridge"):
        assert "encounter.toml" in run("do", typed, "hurt", "1").err
    assert (party / "troll.toml").read_bytes() == before
    assert run("do", "troll.toml", "hurt", "1").status == 0
