"""What holds for any notation, and for any text at all."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, assume, given, reject, settings
from hypothesis import strategies as st

from sheetkeeper.dice import DiceError, Source, fill, names, odds, roll


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )


def joined(*strategies):
    return st.tuples(*strategies).map("".join)


def maybe(*texts):
    return st.just("") | st.sampled_from(texts)


KEEPS = maybe("kh1", "kh2", "kl1", "kl2", "dl1", "dh1", "dl1dh1", "kh2kl2", "kh2dh1", "kl2dl1", "kh2dl2", "kh5", "dl5")
COUNTS = maybe(">=2", "<2", "=1", "<>2", ">2f<2")
DICE = joined(
    st.sampled_from(["d2", "d3", "d4", "2d2", "2d3", "3d2", "2dF", "dF.1"]),
    maybe("min2", "max2", "min1.5"),
    COUNTS,
    maybe("ro", "ro>1", "uo", "uo>1"),
    KEEPS,
    maybe("sd", "cs"),
)


def grown(inner):
    return st.one_of(
        joined(inner, st.sampled_from(["+", "-", "*", "+-"]), inner),
        joined(inner, st.sampled_from(["/2", "/3", "%2", "*100", "^2"])),
        joined(st.sampled_from(["(", "abs(", "round(", "sin(", "max(2,", "-("]), inner, st.just(")")),
        joined(st.just("{"), st.lists(inner, min_size=1, max_size=3).map(",".join), st.just("}"), KEEPS, COUNTS),
    )


NOTATIONS = st.recursive(DICE | st.sampled_from(["1", "3", "0.5", "(1d2)d2", "2d(1d2+1)kh1"]), grown, max_leaves=3)
PIECES = [
    *"0123469dDF%!prousckhlf<>=+-*/^(){},.[]#@ \n\0İ²٣",
    *("2d6", "d20", "999", "9" * 60, "min", "max", "kh", "**", "//", "/*", "*/", "floor(", "log(", "pow(", "@a", "@b"),
]
TEXTS = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
NEAR_MISSES = st.builds(
    lambda text, at, piece: text[:at] + piece + text[at:], NOTATIONS, st.integers(0, 20), st.sampled_from(PIECES)
)
VALUES = {"a": -2, "b": "1d4+@a"}


class NeedsFace(Exception):
    pass


class Script(Source):
    """Gives the faces so far, then stops the roll and says which die it wanted."""

    def __init__(self, faces):
        self.faces = iter(faces)

    def draw(self, die, count):
        faces = list(itertools.islice(self.faces, count))
        if len(faces) < count:
            raise NeedsFace(die.sides)
        return faces


def walk(notation, most_draws):
    """The chance of each total, from every run of up to `most_draws` faces through the roller."""
    chances = Counter()
    pending = [((), Fraction(1))]
    while pending:
        faces, chance = pending.pop()
        try:
            chances[roll(notation, source=Script(faces)).total] += chance
        except NeedsFace as stop:
            [sides] = stop.args
            if len(faces) < most_draws:
                for face, ways in Counter(sides).items():
                    next_chance = chance * ways / len(sides)
                    pending.append(((*faces, face), next_chance))
    return chances


def valid_roll(notation):
    try:
        return roll(notation, seed="any")
    except DiceError:
        reject()


@seeded(250)
@given(NOTATIONS)
def test_exact_odds_equal_brute_force_through_the_roller(notation):
    try:
        chances = walk(notation, most_draws=6)
    except DiceError:
        with pytest.raises(DiceError):
            odds(notation)
        return
    result = odds(notation, seconds=0.2)
    assume(sum(chances.values()) == 1 and result.exact)
    assert result.items() == sorted(chances.items())


@pytest.mark.parametrize("explode", ["!", "!p", "!!", "!!p", "!=1", "min3!", "max2!", "min2!!p"])
@pytest.mark.parametrize("rest", ["", "kh1", "kl2", "dl1", "dh1dl1", "kh2>=2", "ro", "r=2", "uo", "ro>2kh2", "r=2uo"])
def test_exploding_odds_lie_within_the_bounds_of_brute_force(explode, rest):
    notation = f"2d3{explode}{rest}"
    walked = walk(notation, most_draws=6)
    result = odds(notation, depth=4)
    chances = dict(result.items())
    assert result.exact
    assert sum(chances.values()) + result.left_out == 1
    # Six draws leave room for four explosions at most, so every walked roll is one that the odds follow.
    assert all(chances[total] >= chance for total, chance in walked.items())


@seeded(1000)
@given(TEXTS | NEAR_MISSES)
def test_any_text_gives_a_result_or_a_one_line_dice_error(text):
    uses = (
        lambda: str(roll(text, values=VALUES, seed="s")),
        lambda: odds(text, values=VALUES, seconds=0.002).mean,
        lambda: names(text),
    )
    for use in uses:
        try:
            assert use() is not None
        except DiceError as error:
            assert len(str(error).splitlines()) == 1
            assert error.position is None or 0 <= error.position <= len(text)


@seeded(200)
@given(NOTATIONS)
def test_its_faces_repeat_a_roll(notation):
    first = valid_roll(notation)
    assert str(roll(notation, faces=first.faces)) == str(first)


@seeded(100)
@given(NEAR_MISSES)
def test_tidying_keeps_the_meaning_of_loose_spellings(notation):
    first = valid_roll(notation)
    assert roll("@x", values={"x": notation}, faces=first.faces).total == first.total


@seeded(300)
@given(NOTATIONS, st.sampled_from(["_", "2-_", "2+_", "-_", "_*3", "3*_", "_^2", "7%(_*_+1)", "1--_", "2*_%5", "_>=2"]))
def test_a_filled_name_means_the_same_as_its_value_in_brackets(value, template):
    expected = valid_roll(template.replace("_", f"({value})"))
    filled = fill(template.replace("_", "@x"), {"x": value})
    assert roll(filled, faces=expected.faces).total == expected.total
