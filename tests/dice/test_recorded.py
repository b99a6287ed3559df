"""Results recorded from RPG Dice Roller 5.5.1, on notations generated for this project."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from sheetkeeper.dice import DiceError, names, odds, roll


def recorded(name):
    lines = (Path(__file__).parent / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def faces_of(case):
    return [face for _, face in case["faces"]]


CASES = recorded("cases")
REFUSED = [case["notation"] for case in recorded("rejects") if "refuse" in case["tags"]]
FAMILIES = sorted({case["tags"][0] for case in CASES})

# What the reference refuses but has a plain meaning, beside a spelling that the reference takes.
FRIENDLY = {
    "3D6": "3d6",
    "3d6KL2+3": "3d6kl2+3",
    "4df": "4dF",
    " 2d6": "2d6",
    "2d6+3 ": "2d6+3",
    "3d6 kl2": "3d6kl2",
    "5d10 >= 8": "5d10>=8",
    "-1d4": "0-1d4",
    "1d20+-1d4": "1d20-1d4",
    "-(1d6)": "0-1d6",
    "+3": "3",
    "2d6+3>=8": "{2d6+3}>=8",
    "(2d6+3)>=8": "{2d6+3}>=8",
    "2d20kh": "2d20kh1",
    "2d6r1": "2d6r=1",
    "2d6!6": "2d6!=6",
    "(2)d6": "2d6",
    "(2**2)d6": "4d6",
    "2d6+3 # Muscle": "2d6+3",
    "2d6+3 [Muscle]": "2d6+3",
    "{1d6,{1d4,1d8}kh1}": "1d6+{1d4,1d8}kh1",
    "max(1,2,3)": "3",
    "1d6*.5": "1d6*0.5",
}


@pytest.mark.parametrize("family", FAMILIES)
def test_rolls_match_in_total_and_text(family):
    for case in CASES:
        if case["tags"][0] == family:
            result = roll(case["notation"], faces=faces_of(case))
            assert (str(result), result.total, result.faces) == (case["output"], case["total"], faces_of(case))


def test_filling_in_a_name_keeps_the_meaning_of_every_recorded_roll():
    for case in CASES:
        result = roll("@it", values={"it": case["notation"]}, faces=faces_of(case))
        assert result.total == case["total"], case["notation"]


@pytest.mark.parametrize("notation", REFUSED)
@pytest.mark.parametrize("use", [roll, odds, names])
def test_refusals_point_at_the_fault(use, notation):
    with pytest.raises(DiceError) as caught:
        use(notation)
    assert 0 <= caught.value.position <= len(notation)
    assert str(caught.value).startswith(f"column {caught.value.position + 1}: ")


@pytest.mark.parametrize(("friendly", "strict"), FRIENDLY.items())
def test_plain_meanings_are_accepted(friendly, strict):
    for seed in "abcdef":
        assert roll(friendly, seed=seed).total == roll(strict, seed=seed).total
    assert odds(friendly).items() == odds(strict).items()


def test_the_rest_of_what_could_be_accepted():
    could_accept = {case["notation"] for case in recorded("rejects") if "could-accept" in case["tags"]}
    assert could_accept - set(FRIENDLY) == {"(1d4)d6", "4d6sd1"}
    assert str(roll("(1d4)d6", faces=[2, 5, 6])) == "(1d4)d6: ([2])d6[5, 6] = 11"
    with pytest.raises(DiceError, match="sorting takes no number"):
        roll("4d6sd1")


@pytest.mark.parametrize("case", recorded("odds"), ids=lambda case: case["notation"])
def test_odds_match(case):
    expected = {total: Fraction(int(weight), int(case["denominator"])) for total, weight in case["weights"]}
    result = odds(case["notation"])
    chances = dict(result.items())
    assert result.exact
    assert sum(chances.values()) + result.left_out == 1
    if case["complete"]:
        assert chances == expected
    else:
        # The recorded walk stopped early, so it gives lower bounds.
        assert all(chances[total] >= chance for total, chance in expected.items())
