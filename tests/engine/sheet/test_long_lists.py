import pytest

from sheetkeeper.engine.edits import put
from sheetkeeper.engine.sheet import long_lists
from sheetkeeper.engine.sheet.reading import Reading
from tests.engine.games import character

ITEMS = [{"Name": f"n{n}", "Worn": n % 7 > 0 or "perhaps", "armor": "soft", "attribute": "body"} for n in range(80)]


@pytest.mark.parametrize("data", [{"Items": ITEMS}, {"items": [1] * 80}, {"items": ITEMS, "itemz": [], "player": 5}])
def test_a_long_list_reads_as_any_other(data):
    who = character("basic", **data)
    plain = Reading(who.system.sheet, who.data, who.system.names)
    assert who.fields == plain.values
    assert sorted(map(repr, who.problems)) == sorted(map(repr, plain.problems))
    for path in [("items",), ("items", 3, "worn"), ("items", 80), ("name",)]:
        assert who.reading.spelled(path) == plain.spelled(path)


def test_edits_elsewhere_do_not_read_it_again():
    first = character("basic", items=ITEMS)
    later = first.after(put(first.data, ("player",), "Jo"))
    assert later.fields["items"] is first.fields["items"]
    assert later.scope("items") is first.scope("items")


def test_edits_to_it_and_to_stats_are_seen(monkeypatch):
    def edited():
        who = character("basic", items=ITEMS, attributes={"body": 1})
        seen = [who.scope("items")]
        for path, value in [(("attributes", "body"), 4), (("items", 2, "armor"), "hard")]:
            who = who.after(put(who.data, path, value))
            seen.append(who.scope("items"))
        return seen

    shared = edited()
    monkeypatch.setattr(long_lists, "LONG", 1000)
    assert shared == edited()
    assert ITEMS[2]["armor"] == "soft"
