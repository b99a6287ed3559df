"""The keys of a dialog."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from sheetkeeper.tui.bars import Hint
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.flows import menus

if TYPE_CHECKING:
    from sheetkeeper.tui.dialog_box import DialogBox

_ROWS = {"up": -1, "down": 1}
_TYPED_IN_PROSE = {"enter": "\n", "tab": "\t"}
_ENDS = {"home": -1, "end": 1}
_PAGES = {"pageup": -1, "pagedown": 1}


class Prompter:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._box: DialogBox | None = None

    async def box(self) -> "DialogBox":
        """Made on first use, which keeps it out of the launch."""
        if self._box is None:
            from sheetkeeper.tui.dialog_box import DialogBox

            self._box = DialogBox()
            await self._desk.app.screen.mount(self._box)
        return self._box

    async def show(self, least_height: int) -> int:
        """Returns how many lines it covers above the key bar."""
        return await (await self.box()).show(self._desk.dialog, least_height) if self._box or self._desk.dialog else 0

    def relist(self) -> None:
        if self._box:
            self._box.relist()

    def hints(self) -> list[Hint]:
        dialog = self._desk.dialogs[-1]
        leave = "Keep as a draft" if dialog.error else "Save and close"
        keys = {"ctrl+s": "Save", "escape": leave} if dialog.prose else {"enter": dialog.verb}
        keys |= {key: each.label for key, each in dialog.keys.items()}
        keys.setdefault("escape", dialog.escape or ("Cancel" if dialog.verb else "Close"))
        keys |= {"f1": "Help", "ctrl+q": "Quit"}
        box = self._box
        scroll = [Hint("↑↓", "Scroll", partial(box.choices.page, 1))] if box and dialog.text is None else []
        return scroll + [
            Hint(key.replace("enter", "↵").replace("ctrl+", "^").replace("escape", "esc"), label, run)
            for key, label in keys.items()
            if label and (run := self.meaning(key))
        ]

    def meaning(self, key: str) -> Callable[[], object] | None:
        """What a key does, unless it is for the text or the rows."""
        desk, dialog = self._desk, self._desk.dialogs[-1]
        if key in dialog.keys:
            return lambda: dialog.keys[key].run(self._box.choices.item if self._box else None)
        if key == "ctrl+s" or ((key == "escape" and not dialog.error) if dialog.prose else key == "enter"):
            return self.submit
        if key == "escape" or (dialog.text is None and key in ("q", "?")):
            return self.cancel
        if key == "ctrl+q" or (key == "ctrl+c" and not (self._box and self._box.has_selection)):
            return self.quit
        return partial(menus.show_help, desk) if key == "f1" else None

    async def edit(self, key: str) -> None:
        box, dialog = await self.box(), self._desk.dialogs[-1]
        if dialog.prose and key in _TYPED_IN_PROSE:
            box.type_in(_TYPED_IN_PROSE[key])
        elif key == "ctrl+z" and not dialog.prose and dialog.text is not None:
            dialog.text = dialog.saved
        elif len(key) == 1:
            box.type_in(key)
        elif key in _ROWS and not dialog.prose:
            box.choices.move(_ROWS[key])
        elif key in _PAGES and not dialog.prose:
            box.choices.page(_PAGES[key])
        elif key in _ENDS and dialog.text is None:
            box.choices.jump(_ENDS[key])
        else:
            await box.press(key)

    async def paste(self, pasted: str) -> None:
        box, dialog = await self.box(), self._desk.dialogs[-1]
        grows = dialog.prose or (dialog.can_grow and "\n" in pasted.strip())
        box.type_in(pasted if grows else pasted.strip("\n").replace("\n", " "))
        if grows:
            dialog.grow()

    def submit(self) -> None:
        """A dialog whose answer is refused stays, with the reason."""
        desk = self._desk
        dialog = desk.dialogs.pop()
        below = len(desk.dialogs)
        dialog.error = desk.attempt(partial(dialog.submit, dialog.text or "", self._box and self._box.choices.item))
        if dialog.error:
            desk.dialogs.insert(below, dialog)
        elif dialog.draft and dialog not in desk.dialogs:
            desk.memory.keep_draft(dialog.draft, None)

    def cancel(self) -> None:
        """Text that was refused is kept as a draft; other text is dropped, as the user asks."""
        desk = self._desk
        dialog = desk.dialogs[-1]
        if dialog.draft:
            refused = dialog.error and (dialog.can_grow or desk.view.trouble or desk.unsaved)
            keep = dialog.text != dialog.saved and (refused or dialog.precious)
            desk.memory.keep_draft(dialog.draft, dialog.text if keep else None)
            desk.say("kept as a draft, which is offered when you edit that field again" if keep else "")
        desk.dialogs.pop()
        dialog.cancel()

    def quit(self) -> None:
        """What is being typed is saved or, failing that, kept as a draft."""
        desk = self._desk
        while desk.dialogs and not desk.dialogs[-1].draft:
            desk.dialogs.pop()
        if desk.dialogs:
            self.submit()
        desk.keep_drafts()
        desk.app.exit()
