"""The prompt for any dice, which charts them as they are typed."""

from collections.abc import Sequence
from functools import partial

from sheetkeeper import dice
from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.export import odds_chart
from sheetkeeper.play import rolls
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands.typed_roll import split_dice
from sheetkeeper.tui.dialogs.dialog import Dialog, DialogKey
from sheetkeeper.tui.drawing.lines import text
from sheetkeeper.tui.drawing.row import Row, fixed, note

PREVIEW_SECONDS = 0.15
_WIDEST_CHART = 100
_CHART_HEIGHT = 3
_MARGINS = 6


def roll_any(state: AppState) -> None:
    state.ask(DicePrompt(state))


class DicePrompt(Dialog):
    verb = "Roll"
    placeholder = "3d6kl2+3"
    lines = 6

    def __init__(self, state: AppState) -> None:
        super().__init__("Dice")
        self._state = state
        self._sheet = state.screen.sheet_if_any()
        logged = [entry.notation for entry in rolls.recent(state.campaign.log, "roll")]
        self._earlier = list(dict.fromkeys(["", *reversed(state.recall.dice), *logged]))
        self._recalled = 0
        self._charts: dict[str, list[Row]] = {}
        self.keys["up"] = DialogKey("Earlier roll", partial(self._recall, 1))
        self.keys["down"] = DialogKey("", partial(self._recall, -1))
        if self._sheet and self._sheet.character.system.stats:
            self.placeholder += f", or 1d6 + @{next(iter(self._sheet.character.system.stats))}"

    def rows(self) -> Sequence[Row]:
        """The chart of what is typed or, until that is ready, the last one."""
        typed = split_dice(self.text or "")
        if not typed.rest:
            return [note("Add faces=6,6,1 for dice that you rolled yourself, and # for a note.")]
        try:
            notation = typed.notation()
        except dice.DiceError as error:
            return [note(explain(error), "bad")]
        if notation in self._charts:
            return self._charts[notation]
        keep = partial(self._charts.__setitem__, notation)
        self._state.background.run(partial(self._chart, notation), keep, "odds")
        return next(reversed(self._charts.values()), [])

    def submit(self) -> None:
        state = self._state
        typed = split_dice(self.text or "")
        rolls.free_roll(state.campaign.log, state.session.clock, typed.notation(), typed.options, self._sheet)
        state.recall.dice.append(typed.rest)

    def _recall(self, by: int) -> None:
        self._recalled = max(0, min(len(self._earlier) - 1, self._recalled + by))
        self.typed(self._earlier[self._recalled])

    def _chart(self, notation: str) -> list[Row]:
        values = self._sheet.character.dice_values if self._sheet else None
        try:
            odds = dice.odds(notation, values=values, seconds=PREVIEW_SECONDS)
        except EXPECTED as error:
            return [note(explain(error), "bad")]
        width = min(_WIDEST_CHART, self._state.app.size.width - _MARGINS)
        skyline = [text((line, "accent")) for line in odds_chart.skyline(odds, width, _CHART_HEIGHT)]
        summary = " ".join([f"{odds_chart.summary(odds)}.", *odds_chart.caveats(odds)])
        return [fixed(*skyline), note(summary)]
