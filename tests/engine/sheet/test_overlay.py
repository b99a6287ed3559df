import copy

from hypothesis import given, settings
from hypothesis import strategies as st

from sheetkeeper.engine.sheet.overlay import Overlay, overlay_between

KEYS = st.sampled_from(["a", "A", "b", "c", "bio", ""])
SCALARS = st.sampled_from([0, 1, True, False, 1.0, "", "1"])
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=8)
SHEETS = st.dictionaries(KEYS, VALUES)


@settings(max_examples=500)
@given(SHEETS, SHEETS)
def test_the_overlay_between_two_sheets_turns_one_into_the_other(sheet, changed):
    untouched = copy.deepcopy(sheet)
    result = overlay_between(sheet, changed).over(sheet)
    assert result == changed
    # Their text also tells 1 from true, and shows the order within each table.
    assert all(repr(result[key]) == repr(changed[key]) for key in changed)
    assert sheet == untouched


@given(SHEETS)
def test_a_sheet_does_not_differ_from_itself(sheet):
    overlay = overlay_between(sheet, copy.deepcopy(sheet))
    assert not overlay.differs
    assert not overlay.lacks


def test_it_holds_only_what_differs():
    sheet = {"name": "Bandit", "attributes": {"body": 2, "agility": 3}, "bio": {"age": 30, "eyes": "grey"}}
    changed = {"name": "Bandit", "attributes": {"body": 5, "agility": 3}, "bio": {"eyes": "grey"}}
    assert overlay_between(sheet, changed) == Overlay({"attributes": {"body": 5}}, [("bio", "age")])


def test_it_still_fits_a_sheet_whose_keys_were_typed_again_in_another_case():
    overlay = Overlay({"attributes": {"body": 5}}, [("bio", "age")])
    sheet = {"Attributes": {"BODY": 2, "agility": 3}, "Bio": {"Age": 30}}
    assert overlay.over(sheet) == {"Attributes": {"BODY": 5, "agility": 3}, "Bio": {}}
