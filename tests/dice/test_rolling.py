"""Rolling, where the recorded results are silent: sources of faces, refusals, limits and the reference's bugs."""

import subprocess
import sys
from collections import Counter
from hashlib import sha256

import pytest

from sheetkeeper.dice import DiceError, Source, read_faces, roll


def test_a_roll_describes_itself():
    result = roll("3d6kl2+3", faces=[2, 5, 4])
    assert (result.notation, result.working, result.total, result.success) == ("3d6kl2+3", "[2, 5d, 4]+3", 9, None)
    assert [(die.value, die.dropped) for die in result.dice] == [(2, False), (5, True), (4, False)]


def test_dice_in_a_dropped_part_count_as_dropped():
    assert [die.dropped for die in roll("{2d6,1d8}kh1", faces=[1, 2, 8]).dice] == [True, True, False]


def test_numbers_come_as_ints_or_floats():
    assert repr(roll("1d6/2", faces=[4]).total) == "2"
    assert repr(roll("1d6/3", faces=[4]).total) == "1.33"
    assert repr(roll("1d6min2.5", faces=[1]).dice[0].value) == "2.5"


@pytest.mark.parametrize(
    ("notation", "faces", "success"),
    [
        ("2d6+3>=8", [2, 3], True),
        ("2d6 + 3 >= 8 # climb", [2, 2], False),
        ("2d6+3 != 8", [2, 3], False),
        ("{2d6+3}>=8", [2, 3], True),
        ("2d6>=3", [2, 3], None),
        ("{1d6,1d6}>=3", [2, 3], None),
        ("{2d6}>=3+0", [2, 3], None),
    ],
)
def test_only_a_test_of_a_sum_succeeds_or_fails(notation, faces, success):
    assert roll(notation, faces=faces).success is success


@pytest.mark.parametrize(
    ("notation", "faces", "shown"),
    [
        ("3d6kh4", [2, 5, 4], "[2, 5, 4] = 11"),
        ("3d6dh4", [2, 5, 4], "[2d, 5d, 4d] = 0"),
        ("1dF^2", [-1], "[-1]^2 = 1"),
        ("{0-1d6}^2", [3], "{0-[3]}^2 = 9"),
        ("7%-3", [], "7%-3 = -2"),
        ("29/40", [], "29/40 = 0.73"),
        ("1.005", [], "1.005 = 1.01"),
        ("{0.1+0.2}=0.3", [], "{(0.1+0.2)*} = 1"),
        ("1d(5/2)!", [2, 1], "[2!, 1] = 3"),
        ("1d6min3!!<4", [1, 5], "[8^!!] = 8"),
    ],
)
def test_bugs_of_the_reference_are_not_copied(notation, faces, shown):
    assert str(roll(notation, faces=faces)) == f"{notation}: {shown}"


@pytest.mark.parametrize(
    ("notation", "shown"),
    [
        ("floor(64^(1/3))", "floor(64^(1/3)) = 4"),
        ("ceil(sqrt(2)^2)", "ceil(sqrt(2)^2) = 2"),
        ("1.01^100", "1.01^100 = 2.7"),
        ("-0+0.000000001", "0+0.000000001 = 0"),
        ("-1/1000", "-1/1000 = 0"),
        ("10^20+0.25", "10^20+0.25 = 100000000000000000000.25"),
    ],
)
def test_arithmetic_at_the_edges(notation, shown):
    assert str(roll(notation)) == f"{notation}: {shown}"


@pytest.mark.parametrize(
    ("notation", "position", "words"),
    [
        ("2d6+", 4, "a number or dice"),
        ("1+(2d6", 2, "never closed"),
        ("flor(2d6)", 0, "did you mean floor"),
        ("2d6+body", 4, "@body"),
        ("2d6+@body", 4, "needs a character"),
        ("4d6r=1r=2", 6, "repeats"),
        ("4d6kh1k3", 6, "repeats"),
        ("2d6>3>5", 5, "repeats"),
        ("2d6!!!", 5, "repeats"),
        ("1d6!>0", 3, "never end"),
        ("1d6min2!<>9", 7, "never end"),
        ("1d6r<7", 3, "never end"),
        ("3d2u", 3, "never end"),
        ("4dFu", 3, "never end"),
        ("1d6/0", 3, "divide by zero"),
        ("7%0", 1, "divide by zero"),
        ("0^-1", 1, "divide by zero"),
        ("(0/0)d6", 2, "divide by zero"),
        ("(1-1)d6", 0, "1 to 999"),
        ("log(0)", 0, "no real result"),
        ("sqrt(-4)", 0, "no real result"),
        ("(-8)^0.5", 4, "no real result"),
        ("1d6 + 1d4 >= 5", 10, "two meanings"),
        ("5d10! >= 8", 6, "two meanings"),
        ("5d10 != 8", 5, "'<>'"),
        ("2d6 d6", 4, "lone 'd'"),
        ("2d6[fire]>=8", 9, "description last"),
        ("(2d6+4)//2", 7, "floor"),
        ("(2d6+3>=8)*5", 6, "braces"),
        ("2d6+3>=8+1", 8, "one number"),
        ("4d6kh(1d4)", 5, "cannot take dice"),
        ("{{1d4,1d8}+1d6}kh1", 0, "inner group"),
    ],
)
def test_refusals_say_what_and_where(notation, position, words):
    with pytest.raises(DiceError) as caught:
        roll(notation)
    assert caught.value.position == position
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        ("1+" * 499 + "11", "1+" * 500 + "1", "1,000 characters"),
        ("(" * 32 + "1d6" + ")" * 32, "(" * 33 + "1d6" + ")" * 33, "32 levels"),
        ("{1+2*" * 31 + "1d6" + "^1}" * 31, "{" * 33 + "1d6" + "}" * 33, "32 levels"),
        ("1^" * 32 + "1", "-" * 33 + "1", "32 levels"),
        ("999d6", "1000d6", "999"),
        ("999d6+" * 10 + "10d6", "999d6+" * 10 + "11d6", "10,000 draws"),
        ("999d6r<6", "999d100r<100", "10,000 draws"),
        ("9" * 100, "9" * 101, "100 digits"),
        ("10^99", "10^100", "100 digits"),
        ("9^9^2", "9^9^9^9", "100 digits"),
        ("exp(230)", "exp(999)", "100 digits"),
    ],
    ids=lambda text: text[:12],
)
def test_each_limit_is_named(within, past, limit):
    assert str(roll(within, seed="limits")).startswith(within)
    with pytest.raises(DiceError, match=limit):
        roll(past, seed="limits")


def test_a_roll_that_gets_stuck_stops_at_the_limit_on_draws():
    with pytest.raises(DiceError, match="may never end"):
        roll("2d2min2!u")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_note_ends_with_its_line(line_end):
    assert roll(f"1d6 # fire{line_end}+3", faces=[2]).total == 5


def test_a_rolled_count_of_zero_rolls_nothing():
    assert str(roll("(1d4-1)d6", faces=[1])) == "(1d4-1)d6: ([1]-1)d6[] = 0"


def test_a_seed_follows_a_fixed_recipe():
    expected = [int(sha256(f"épée:{draw}".encode()).hexdigest(), 16) % 20 + 1 for draw in range(5)]
    assert roll("3d20+2d20", seed="épée").faces == expected


@pytest.mark.parametrize("seed", [None, "even"])
def test_faces_come_up_evenly(seed):
    counts = Counter(roll("+".join(["900d6"] * 10), seed=seed).faces)
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    # Seven standard deviations either side of 1,500.
    assert all(1250 < count < 1750 for count in counts.values())


def test_a_source_is_shared_until_it_is_finished():
    source = Source(faces=[6, 1, 4, 2])
    assert [roll(notation, source=source).total for notation in ("2d6", "1d4")] == [7, 4]
    with pytest.raises(DiceError, match="too many faces"):
        source.finish()


def test_a_seeded_source_carries_on_between_rolls():
    source = Source(seed="x")
    assert roll("3d20", source=source).faces + roll("3d20", source=source).faces == roll("6d20", seed="x").faces


def test_kinds_of_source():
    assert [Source().kind, Source(seed="").kind, Source(faces=[]).kind] == ["fair", "seeded", "entered"]


@pytest.mark.parametrize(
    ("notation", "arguments", "words"),
    [
        ("2d6", {"faces": [1]}, "too few faces"),
        ("1d6!", {"faces": [6]}, "too few faces"),
        ("2d6", {"faces": [1, 2, 3]}, "too many faces"),
        ("2d6", {"faces": [1, 7]}, "face 2 is 7"),
        ("1d6", {"faces": [2.5]}, "cannot show"),
        ("1dF", {"faces": [2]}, "-1 to 1"),
        ("1d6", {"faces": [1], "seed": "x"}, "only one"),
        ("1d6", {"source": Source(), "seed": "x"}, "already decides"),
    ],
)
def test_wrong_faces_are_refused(notation, arguments, words):
    with pytest.raises(DiceError, match=words):
        roll(notation, **arguments)


def test_typed_faces():
    assert read_faces(" 6,6, 1  -1 +1 0,") == [6, 6, 1, -1, 1, 0]


@pytest.mark.parametrize("text", ["", " , ", "6,x", "1.5", "--1", "-", "²", "9" * 5000], ids=lambda text: text[:6])
def test_mistyped_faces(text):
    with pytest.raises(DiceError, match="6,6,1"):
        read_faces(text)


def test_a_plain_roll_imports_nothing_heavy():
    script = "import sys, sheetkeeper.dice as dice; dice.roll('3d6'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"dataclasses", "difflib", "inspect", "sheetkeeper.dice.probability"} & set(loaded)
