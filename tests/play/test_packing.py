import gc
import random
import tracemalloc
import weakref

import pytest

from sheetkeeper.engine.edits import put
from sheetkeeper.play import editing
from sheetkeeper.play.packing import Packer, unpacked
from sheetkeeper.store.character_ref import CharacterRef

SIZE = 300_000
CHANGES = 24


def prose(luck):
    return luck.randbytes(SIZE // 2).hex()


def test_what_is_packed_comes_back_the_same():
    luck = random.Random(1)
    packer = Packer()
    text = "é\ud800" * 3000 + prose(luck)[:9000]
    kept = []
    for _ in range(60):
        at = luck.randrange(len(text))
        text = text[:at] + "x" * luck.randrange(3000) + text[at + luck.randrange(3000) :]
        value = {"a": [CharacterRef(text, ""), text.encode(errors="replace"), list(range(300)), [True] * 300]}
        kept.append((value, packer.packed(packer.packed(value))))
    assert all(repr(unpacked(packed)) == repr(value) for value, packed in kept)


@pytest.mark.parametrize("key", ["player", "notes"])
def test_undo_holds_what_changed_and_restores_every_byte(party, session, sheet, key):
    luck = random.Random(2)
    notes = prose(luck)
    path = party / "big.toml"
    path.write_text(f'system = "basic"\nname = "Big"\nnotes = "{notes}"\n')
    hashes = []

    def change(number):
        hashes.append(hash(path.read_bytes()))
        text = notes[: number * 999] + "x" + notes[number * 999 :] if key == "notes" else f"P{number}"
        editing.set_typed(session, sheet("big"), (key,), text)

    def held_after(numbers):
        for number in numbers:
            change(number)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        at_first = held_after(range(4))
        in_the_end = held_after(range(4, CHANGES))
    finally:
        tracemalloc.stop()
    assert in_the_end - at_first < (CHANGES - 4) * SIZE / 5

    last = path.read_bytes()
    for expected in reversed(hashes):
        session.undo()
        assert hash(path.read_bytes()) == expected
    for _ in hashes:
        session.redo()
    assert path.read_bytes() == last


def test_a_row_of_edits_does_not_hold_every_character_on_the_way(sheet):
    first = latest = sheet("wren").character
    made = []
    for number in range(20):
        latest = latest.after(put(latest.data, ("player",), str(number)))
        made.append(weakref.ref(latest))
    gc.collect()
    assert first.name
    assert sum(each() is not None for each in made) <= 2
