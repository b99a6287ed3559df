"""A typed roll does what was meant, or is refused with the spelling that probably was."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetkeeper import dice
from sheetkeeper.typed_dice import read_roll


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2d6 >= 8", "{2d6}>=8"),
        ("2d6≥8", "{2d6}>=8"),
        ("2d6<=7", "{2d6}<=7"),
        ("3+2d6>=8", "{3+2d6}>=8"),
        ("1d20+1d4>=15", "{1d20+1d4}>=15"),
        ("4d6kh3>=12", "{4d6kh3}>=12"),
        ("2d6=7", "{2d6}=7"),
        ("2d6!>=8", "{2d6!}>=8"),
        ("4d6//2", "floor(4d6/2)"),
        ("1d4 + 4d6 // 2 + 1", "1d4 + floor(4d6/2)+ 1"),
        ("(2d6+1)//2", "floor"),
        ("6#4d6k3", "{4d6k3, 4d6k3, 4d6k3, 4d6k3, 4d6k3, 4d6k3}"),
        ("1d20 # +5", "1d20+5"),
        ("1d8[1d6]", "1d8+1d6"),
        ("2d6x10", "2d6*10"),
        ("2d6min7", "max(2d6, 7)"),
        ("2d6max10", "min(2d6, 10)"),
        ("2d6d4", "2d6+1d4"),
    ],
)
@pytest.mark.parametrize("command", ["roll", "odds"])
def test_a_roll_that_cannot_count_is_refused_with_what_was_meant(run, folder, command, typed, meant):
    ran = run(command, typed)
    assert (ran.status, ran.out, meant in ran.err) == (1, "", True), ran.err
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    "typed",
    ["5d10>=8", "{2d6}>=8", "2d6+3>=8", "2d6>=8!!", "1d20<=20", "2d6 # 2 goblins", "1d20 #2", "2d6[fire]", "7/2"],
)
def test_a_roll_that_counts_is_left_alone(typed):
    assert read_roll(typed) == typed


@given(st.integers(2, 3), st.integers(2, 8), st.sampled_from(["<", "<=", "=", ">=", ">", "<>"]), st.integers(0, 10))
def test_a_count_is_refused_just_when_every_roll_comes_to_the_same(count, sides, symbol, number):
    notation = f"{count}d{sides}{symbol}{number}"
    every_roll = itertools.product(range(1, sides + 1), repeat=count)
    totals = {dice.roll(notation, faces=faces).total for faces in every_roll}
    if len(totals) > 1:
        assert read_roll(notation) == notation
    else:
        with pytest.raises(dice.DiceError, match="to test the sum"):
            read_roll(notation)


@pytest.mark.parametrize(
    ("words", "total"),
    [
        (["1d6−1", "--faces", "4"], 3),
        (["1d6 – 1", "--faces", "4"], 3),
        (["1d6\xa0×\xa010", "--faces", "4"], 40),
        (["１ｄ６÷2", "—faces", "4"], 2),
        (["d%", "--faces", "00"], 100),
        (["2d10", "--faces", "0,3"], 13),
        (["4dF", "--faces", "+,-,0,0"], 0),
        (["4dF", "--faces", "++−0"], 1),
    ],
)
def test_signs_and_faces_as_people_write_them(run, folder, words, total):
    assert run("roll", *words, "--json").json["total"] == total


@pytest.mark.parametrize(("notation", "faces"), [("d6", "0"), ("3d6", "6 + 1"), ("d20", "00")])
def test_a_face_that_the_die_lacks_is_still_refused(run, folder, notation, faces):
    assert "cannot show" in run("roll", notation, "--faces", faces).err


def test_an_items_dice_are_read_like_any_typed_roll(run, party):
    assert "floor(4d6/2)" in run("set", "wren", "items.longbow.damage=4d6//2").err
    assert "{2d6}>=8" in run("check", "wren", "melee", "damage=2d6>=8").err
    assert run("set", "wren", "items.longbow.damage=1d6−1", "--json").json["fields"]["items"][1]["damage"] == "1d6-1"
    (party / "a.toml").write_text('system = "basic"\nitems = [{ name = "Axe", damage = "4d6//2" }]')
    assert "a.toml:2: Damage" in run("validate").err


def test_a_roll_that_a_game_builds_is_not_judged(run, folder):
    (folder / "systems").mkdir()
    game = 'fields.need.kind = "number"\n[check]\nroll = "2d6>=@need"\noutcomes = [{ name = "rolled" }]'
    (folder / "systems" / "own.toml").write_text(game)
    run("new", "own", "Ann", "need=7")
    assert run("check", "ann", "check", "--json").json["total"] == 0
