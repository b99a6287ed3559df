"""The box that shows the topmost dialog."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from sheetkeeper.tui.dialog import Dialog
from sheetkeeper.tui.line_input import LineInput
from sheetkeeper.tui.look import prose, text
from sheetkeeper.tui.panel import Panel

if TYPE_CHECKING:
    from sheetkeeper.tui.prose_input import ProseInput


class DialogBox(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.choices = Panel("choices")
        self.choices.activate(True)
        self._line = LineInput()
        self._area: ProseInput | None = None
        self._dialog: Dialog | None = None
        self._field: LineInput | ProseInput | None = None
        self._held: str | None = None  # What the field holds.
        self._listed: tuple[str | None, str] | None = None  # The text and the error that the rows were made for.

    def compose(self) -> ComposeResult:
        yield self._line
        yield self.choices

    async def show(self, dialog: Dialog | None, least_height: int) -> int:
        """Bring the box in line with `dialog`. Returns how many lines it covers above the key bar."""
        if dialog is None:
            if self._dialog:
                self._dialog, self.display = None, False
                self.screen.set_focus(None)
            return 0
        fresh = dialog is not self._dialog
        if fresh or dialog.prose != (self._field is not None and self._field is self._area):
            await self._open(dialog)
        if self._field and dialog.text is not None and dialog.text != self._held:
            self._field.load(dialog.text, selected=self._held is None and dialog.text == dialog.saved)
            self._held = dialog.text
        if self._listed != (dialog.text, dialog.error):
            self.relist(keep=self._listed is not None and (dialog.steady or self._listed[0] == dialog.text))
        if fresh and dialog.start is not None:
            self.choices.select(dialog.start)
        wanted = 999 if dialog.prose else dialog.lines + 2 + (dialog.text is not None)
        height = max(3, min(self.app.size.height - 2, wanted if dialog.at_top else max(least_height, wanted)))
        if self.styles.height is None or self.styles.height.value != height:
            self.styles.height = height
        return 0 if dialog.at_top else height

    def relist(self, *, keep: bool = True) -> None:
        if dialog := self._dialog:
            self._listed, error = (dialog.text, dialog.error), dialog.error
            self.choices.display = not dialog.prose or bool(error)
            rows = list(dialog.rows(dialog.text or ""))
            self.choices.show(
                rows, (lambda width: prose(f"✗ {error}", width, style="bad")) if error else None, keep=keep
            )

    def type_in(self, characters: str) -> None:
        if self._field:
            self._field.type_in(characters)
            self.note_text()

    async def press(self, key: str) -> None:
        """Do at once what the text field would do for this key; see `Sheetkeeper.on_event`."""
        for binding in Binding.make_bindings(self._field.BINDINGS if self._field else []):
            if self._field and binding.key == key:
                await self._field.run_action(binding.action)
                self.note_text()
                return

    @property
    def has_selection(self) -> bool:
        return bool(self._area and self._field is self._area and self._area.selected_text)

    def note_text(self) -> None:
        if self._dialog and self._field and (typed := self._field.typed) != self._held:
            self._held = self._dialog.text = typed
            self._dialog.error = ""

    async def _open(self, dialog: Dialog) -> None:
        if dialog.prose and self._area is None:
            from sheetkeeper.tui.prose_input import ProseInput

            self._area = ProseInput()
            await self.mount(self._area, before=self.choices)
        self._field = self._area if dialog.prose else None if dialog.text is None else self._line
        for field in (self._line, self._area):
            if field:
                field.display = field is self._field
        self._dialog, self._held, self._listed = dialog, None, None
        self._line.placeholder = dialog.placeholder
        self.border_title = text(dialog.title)
        self.set_class(dialog.at_top, "top")
        self.set_class(dialog.bare, "bare")
        self.set_class(dialog.prose, "prose")
        self.display = True
        self.screen.set_focus(self._field, scroll_visible=False)
