"""Odds that never hold up a key: cheap ones come at once, and the others from the background."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.odds_allowance import Allowance, Frame, TooCostly
from sheetkeeper.engine.rules.options import NO_OPTIONS, Given
from sheetkeeper.engine.rules.subjects import subject_at
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.errors import EXPECTED
from sheetkeeper.tui.background import Background

PENDING = "…"
_ROUND_SECONDS = 0.25  # How often the allowance is renewed, and finished odds are filled in.
_MOST_KEPT = 500

_Answer = Check | Exception


class LiveOdds:
    def __init__(self, background: Background, group: str, on_filled: Callable[[], object] | None = None) -> None:
        """After `on_filled`, whatever is still in view has to ask again. The rest is never worked out."""
        self._background = background
        self._group = group
        self._on_filled = on_filled
        self._character: Character | None = None
        self._answers: dict[object, _Answer] = {}
        self._waiting: dict[object, Check] = {}
        self._is_working = False
        self._allowance: Allowance = Frame()
        self._renewed_at = monotonic()

    def ready(self, check: Check) -> Check | None:
        """A check like this one whose odds are known, or None if they are on their way."""
        key = check.odds_key
        self._make_room_for(check.character)
        if key not in self._answers and key not in self._waiting:
            with suppress(TooCostly):
                self._answers[key] = _answer(check, self._allowance_now())
        answer = self._answers.get(key)
        if isinstance(answer, Exception):
            raise answer.with_traceback(None)
        if answer is None:
            self._put_off(key, check)
        return answer

    def percent(self, check: Check) -> str:
        ready = self.ready(check)
        return ready.percent() if ready else PENDING

    def percent_at(self, character: Character, path: KeyPath, given: Given = NO_OPTIONS) -> str:
        """That of what a row can check, against nobody in particular. Blank if there is no such check."""
        try:
            subject = subject_at(character, path)
            return self.percent(Check(character, subject, given)) if subject else ""
        except EXPECTED:
            return ""

    def _make_room_for(self, character: Character) -> None:
        if len(self._answers) > _MOST_KEPT:
            self._answers.clear()
        if character is not self._character:
            self._character = character
            self._waiting.clear()
            self._allowance = Frame()

    def _allowance_now(self) -> Allowance:
        if monotonic() > self._renewed_at + _ROUND_SECONDS and not self._is_working:
            self._allowance = Frame()
            self._renewed_at = monotonic()
        return self._allowance

    def _put_off(self, key: object, check: Check) -> None:
        self._waiting[key] = check
        if not self._is_working:
            self._is_working = True
            self._background.run(self._work, self._fill_in, self._group)

    def _work(self) -> dict[object, _Answer]:
        answers = {}
        deadline = monotonic() + _ROUND_SECONDS
        for key, check in self._waiting.copy().items():
            answers[key] = _answer(check, Allowance())
            if monotonic() > deadline:
                break
        return answers

    def _fill_in(self, answers: dict[object, _Answer]) -> None:
        self._answers |= answers
        self._waiting.clear()
        self._is_working = False
        self._allowance = Allowance(0)  # What is still missing has been found too costly already.
        self._renewed_at = monotonic()
        if self._on_filled:
            self._on_filled()


def _answer(check: Check, allowance: Allowance) -> _Answer:
    try:
        check.work_out_odds(allowance)
    except EXPECTED as error:
        return error
    return check
