"""Each stat's odds at each choice of a check, such as how hard it is, and where on the screen they go."""

from itertools import islice

from sheetkeeper.engine.rules.checks import Check, each_choice
from sheetkeeper.engine.rules.options import Given
from sheetkeeper.engine.rules.subjects import stat_subjects
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.tui.screens.live_odds import LiveOdds

_MOST_CELLS_BESIDE = 21  # More would not fit in a column of the editor.
_NARROWEST_CHOICE = 4
_MOST_TRIED = 12  # The checks of further stats are made ready only when they come into view.
_LONGEST_SHORT_FORM = 16


def choices(character: Character) -> dict[str, Given]:
    """By name. There are none unless they bear on the odds."""
    first = next(stat_subjects(character), None)
    return each_choice(first) if first and first.has_odds_by_choice else {}


def choices_beside_stats(character: Character) -> dict[str, Given]:
    """A few choices that would be alone in the sidebar stand in the editor, which then has the whole width."""
    if character.derived or character.tracked:
        return {}
    found = choices(character)
    widest = max([_NARROWEST_CHOICE, *map(len, found)])
    return found if len(found) * (widest + 1) <= _MOST_CELLS_BESIDE else {}


def why_none(character: Character, odds: LiveOdds) -> str:
    """Why the stats cannot be checked, or "" if they can."""
    first_choice = next(iter(choices(character).values()))
    try:
        for subject in islice(stat_subjects(character), _MOST_TRIED):
            odds.ready(Check(character, subject, first_choice))
    except EXPECTED as error:
        advice = "" if character.summary else " Press + on a stat, or paste a short form."
        return f"{explain(error)}.{advice}"
    return ""


def short_form(character: Character) -> str:
    """Such as `M3 G1 S2`, unless it is too long to be taken in at a glance."""
    return character.summary if len(character.summary) <= _LONGEST_SHORT_FORM else ""
