"""Rolling, where the recorded results are silent: what a roll tells, edge cases and the reference's bugs."""

import subprocess
import sys

import pytest

from sheetkeeper.dice import roll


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


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_note_ends_with_its_line(line_end):
    assert roll(f"1d6 # fire{line_end}+3", faces=[2]).total == 5


def test_a_rolled_count_of_zero_rolls_nothing():
    assert str(roll("(1d4-1)d6", faces=[1])) == "(1d4-1)d6: ([1]-1)d6[] = 0"


def test_a_plain_roll_imports_nothing_heavy():
    script = "import sys, sheetkeeper.dice as dice; dice.roll('3d6'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"dataclasses", "difflib", "inspect", "sheetkeeper.dice.probability"} & set(loaded)
