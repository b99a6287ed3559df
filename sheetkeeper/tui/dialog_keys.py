"""What keys, pastes and clicks do while a dialog is open."""

from functools import partial
from typing import TYPE_CHECKING

from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands.deferred import deferred, import_for_editing
from sheetkeeper.tui.dialogs.dialog import LONGEST_PASTED_LINE, Dialog, Run
from sheetkeeper.tui.dialogs.prompt import DraftPrompt
from sheetkeeper.tui.dialogs.reader import Reader
from sheetkeeper.tui.widgets.bars import Hint

if TYPE_CHECKING:
    from sheetkeeper.tui.widgets.dialog_box import DialogBox
    from sheetkeeper.tui.widgets.prose_foot import ProseFoot

_SHOW_HELP = deferred("help.show_help")
_COPY = deferred("prose_editing.copy")
_CUT = deferred("prose_editing.cut")
_PASTE = deferred("prose_editing.paste")
_DISCARD = deferred("prose_editing.discard")
_TYPED_IN_PROSE = {"enter": "\n", "tab": "\t"}
_ROWS = {"up": -1, "down": 1}
_PAGES = {"pageup": -1, "pagedown": 1}
_ENDS = {"home": -1, "end": 1}
_SHORT_NAMES = {"enter": "↵", "escape": "esc", "up": "↑", "left": "←", "right": "→"}
_FINDING_STEPS = {"enter": 1, "down": 1, "ctrl+f": 1, "f3": 1, "up": -1, "shift+enter": -1, "shift+f3": -1}
_FINDING_LABELS = {"enter": "Next", "up": "Previous", "escape": "Back to the text", "ctrl+s": "Save"}


class DialogKeys:
    def __init__(self, state: AppState) -> None:
        self._state = state
        self._box: DialogBox | None = None

    async def box(self) -> "DialogBox":
        """The dialogs' widget. It is made on first use, which keeps it out of the launch."""
        if self._box is None:
            from sheetkeeper.tui.widgets.dialog_box import DialogBox

            self._box = DialogBox()
            # Anywhere else it would renumber the other widgets as it comes and goes, and Textual would repaint them.
            await self._state.app.screen.mount(self._box, before=0)
        return self._box

    async def show(self, least_height: int) -> int:
        """Show the top dialog, if there is one, and return how many lines it covers above the key bar."""
        dialog = self._state.dialogs.top
        if not dialog and not self._box:
            return 0
        box = await self.box()
        covered = await box.show(dialog, least_height)
        if not box.is_whole:
            self._state.background.put_off(box.load_whole, "prose")
        return covered

    async def get_ready_for_prose(self) -> None:
        """The roomy area is slow to import and to mount."""
        import_for_editing()
        box = await self.box()
        await box.area()

    def relist(self) -> None:
        if self._box:
            self._box.relist()

    def hints(self, dialog: Dialog) -> list[Hint]:
        labels = self._labels(dialog) | {"f1": "" if "f1" in dialog.keys else "Help", "ctrl+q": "Quit"}
        hints = []
        if self._box and isinstance(dialog, Reader):
            hints.append(Hint("↑↓", "Scroll", partial(self._box.choices.page, 1)))
        for key, label in labels.items():
            run = self.meaning(dialog, key)
            if label and run:
                hints.append(Hint(_SHORT_NAMES.get(key, key.replace("ctrl+", "^")), label, run))
        return hints

    def _labels(self, dialog: Dialog) -> dict[str, str]:
        """By their keys, with those first that a narrow key bar should keep."""
        own = {key: each.label for key, each in dialog.keys.items()}
        if not self._box or not dialog.is_roomy:
            return {"enter": dialog.verb, **own, "escape": dialog.escape_label}
        if self._box.finding:
            return _FINDING_LABELS
        labels = _ways_to_close(dialog)
        labels |= {"ctrl+r": "Discard", "ctrl+f": "Find"}
        if self._box.selected_text:
            labels |= {"ctrl+c": "Copy", "ctrl+x": "Cut"}
        return labels | {"ctrl+v": "Paste", "ctrl+a": "All", **own}

    def meaning(self, dialog: Dialog, key: str) -> Run | None:
        """What a key does, unless it is for the text or the rows."""
        if own := dialog.key(key):
            return partial(self._run_own_key, own.run)
        if run := self._meaning_in_text(dialog, key):
            return run
        if key in ("ctrl+s", _submitting_key(dialog)):
            return self._state.dialogs.submit
        if key == "escape" or (dialog.text is None and key in ("q", "?")):
            return self._cancel
        if key in ("ctrl+q", "ctrl+c"):
            return self._quit
        if key == "f1":
            return partial(_SHOW_HELP, self._state)
        return None

    def _meaning_in_text(self, dialog: Dialog, key: str) -> Run | None:
        box = self._box
        if not box or dialog.text is None:
            return None
        if box.finding and (run := _meaning_in_finding(box.finding, key)):
            return run
        match key:
            case "ctrl+x":
                return partial(_CUT, self._state, box)
            case "ctrl+v":
                return partial(_PASTE, self._state, box, partial(self._insert, box, dialog))
            case "ctrl+c" if box.foot and box.selected_text:
                return partial(_COPY, self._state, box)
            case "ctrl+a" if box.foot:
                return box.select_all
            case "ctrl+f" if box.foot:
                return box.foot.start_finding
            case "ctrl+r" if box.foot and isinstance(dialog, DraftPrompt):
                return partial(_DISCARD, self._state, dialog)
        return None

    async def edit(self, dialog: Dialog, key: str) -> None:
        """Take a key that is for the text or the rows."""
        box = await self.box()
        if len(key) == 1:
            box.type_in(key)
        elif dialog.is_roomy and key in _TYPED_IN_PROSE and not box.finding:
            box.type_in(_TYPED_IN_PROSE[key])
        elif dialog.is_roomy:
            await box.press(key)
        elif key == "ctrl+z" and dialog.text is not None:
            dialog.typed(dialog.original)
        elif not _move(box, dialog, key):
            await box.press(key)

    async def paste(self, dialog: Dialog, pasted: str) -> None:
        self._insert(await self.box(), dialog, pasted)

    def _insert(self, box: "DialogBox", dialog: Dialog, pasted: str) -> None:
        if not pasted or dialog.text is None:
            return
        if dialog.on_pasted_post and "\n" in pasted.strip():
            dialog.error = self._state.status.attempt(partial(dialog.on_pasted_post, pasted), saves=False)
            if not dialog.error:
                self._state.dialogs.close(dialog)
        elif box.finding:
            box.type_in(pasted.strip("\n").partition("\n")[0][:LONGEST_PASTED_LINE])
        elif dialog.takes_lines(pasted):
            box.type_in(pasted)
            dialog.grow()
        elif len(pasted) > LONGEST_PASTED_LINE:
            dialog.error = f"that paste has {len(pasted):,} characters; a line takes {LONGEST_PASTED_LINE:,}"
        else:
            box.type_in(pasted.strip("\n").replace("\n", " "))

    def pick_clicked(self) -> None:
        if self._box:
            self._box.note_cursor()
            self._state.dialogs.submit()

    def _run_own_key(self, run: Run) -> None:
        run()
        self.relist()

    def _cancel(self) -> None:
        self._state.dialogs.cancel(file_is_broken=self._state.screen.trouble is not None)

    def _quit(self) -> None:
        self._state.dialogs.save_all()
        self._state.app.exit()


def _meaning_in_finding(foot: "ProseFoot", key: str) -> Run | None:
    if key in _FINDING_STEPS:
        return partial(foot.step, _FINDING_STEPS[key])
    return foot.stop_finding if key == "escape" else None


def _submitting_key(dialog: Dialog) -> str | None:
    """Enter. In prose that is a new line, and escape may save."""
    if not dialog.is_roomy:
        return "enter"
    return "escape" if dialog.escape_saves else None


def _ways_to_close(dialog: Dialog) -> dict[str, str]:
    if dialog.escape_saves:
        return {"escape": "Save and close"}
    is_kept = isinstance(dialog, DraftPrompt) and (dialog.is_worth_a_draft or bool(dialog.error))
    return {"ctrl+s": "Save", "escape": "Keep as a draft" if is_kept else "Close"}


def _move(box: "DialogBox", dialog: Dialog, key: str) -> bool:
    """Move among the rows, and say whether that is what the key is for."""
    if key in _ROWS:
        box.choices.move(_ROWS[key])
    elif key in _PAGES:
        box.choices.page(_PAGES[key])
    elif key in _ENDS and dialog.text is None:
        box.choices.jump(_ENDS[key])
    else:
        return False
    box.note_cursor()
    return True
