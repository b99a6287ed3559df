"""Fair, seeded and entered faces."""

from collections import Counter
from hashlib import sha256

import pytest

from sheetkeeper.dice import DiceError, Source, read_faces, roll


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


@pytest.mark.parametrize("text", ["", " , ", "6,x", "1.5", "--1", "1-", "²", "9" * 5000], ids=lambda text: text[:6])
def test_mistyped_faces(text):
    with pytest.raises(DiceError, match="6,6,1"):
        read_faces(text)
