"""The odds that are printed with a sheet. However many checks it has, the work is bounded."""

from weakref import WeakKeyDictionary

from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.odds_allowance import Listing, TooCostly
from sheetkeeper.engine.sheet.character import Character


class _Listed:
    def __init__(self) -> None:
        self._allowance = Listing()
        self._percents: dict[object, str] = {}

    def percent(self, check: Check) -> str:
        key = check.odds_key
        if key not in self._percents:
            try:
                check.work_out_odds(self._allowance)
                self._percents[key] = check.percent()
            except TooCostly:
                self._percents[key] = ""
        return self._percents[key]


_listed: WeakKeyDictionary[Character, _Listed] = WeakKeyDictionary()


def listed_percent(check: Check) -> str:
    """The chance of success, or "" if it is costly and its character's other checks have taken the allowance."""
    return _listed.setdefault(check.character, _Listed()).percent(check)
