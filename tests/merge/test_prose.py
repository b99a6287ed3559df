import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetkeeper.merge.alignment import differences
from sheetkeeper.merge.prose import merged_prose
from sheetkeeper.merge.versions import UNKNOWN, Clash, Versions

FATES = ["kept", "edited by us", "edited by them", "removed by us", "removed by them", "edited alike"]


def never_asked(clash):
    raise AssertionError(clash)


@given(fates=st.lists(st.sampled_from(FATES), max_size=8), gap=st.sampled_from(["\n", "\n\n"]), adds=st.booleans())
def test_changes_to_different_paragraphs_all_stay(fates, gap, adds):
    base, ours, theirs, expected = (["Opening."] for _ in range(4))
    for number, fate in enumerate([*fates, "kept"]):
        old = f"Paragraph {number} tells of the river, and of the road that runs by it."
        new = f"{old} More."
        base.append(old)
        ours += {"edited by us": [new], "edited alike": [new], "removed by us": []}.get(fate, [old])
        theirs += {"edited by them": [new], "edited alike": [new], "removed by them": []}.get(fate, [old])
        expected += [] if "removed" in fate else [new if "edited" in fate else old]
    if adds:
        ours.append("Our ending.")
        theirs.append("Their ending.")
        expected += ["Our ending.", "Their ending."]
    versions = Versions(base, ours, theirs).each(gap.join)
    assert merged_prose("history", versions, never_asked) == gap.join(expected)


@pytest.mark.parametrize(("keep", "middle"), [("ours", "B1"), ("theirs", "B2"), ("both", "B1\n\nB2")])
def test_only_the_paragraph_that_both_changed_is_asked_about(keep, middle):
    asked = []
    versions = Versions("A\n\nB\n\nC\n", "A1\n\nB1\n\nC\n", "A\n\nB2\n\nC2\n")
    merged = merged_prose("history", versions, lambda clash: asked.append(clash) or keep)
    assert (merged, asked) == (f"A1\n\n{middle}\n\nC2\n", [Clash("history", "B1", "B2", is_text=True)])


def test_without_a_base_what_either_has_stays():
    assert merged_prose("history", Versions(UNKNOWN, "A\n\nB", "B\n\nC"), never_asked) == "A\n\nB\n\nC"


@given(old=st.lists(st.sampled_from("abcdefg")), new=st.lists(st.sampled_from("abcdefg")))
def test_the_differences_between_two_rows_turn_one_into_the_other(old, new):
    row = list(old)
    for start, end, items in reversed(list(differences(old, new))):
        row[start:end] = items
    assert row == new
