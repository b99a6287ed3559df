"""Filling the panels and bars from what the desk holds."""

from functools import partial

from rich.text import Text
from textual.widget import Widget

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.play.fight import Seat
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.tui.bars import KeyBar, StatusLine, TitleBar
from sheetkeeper.tui.derived_rows import derived_rows
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import note
from sheetkeeper.tui.log_view import LogView
from sheetkeeper.tui.look import text, wrapped
from sheetkeeper.tui.sheet_rows import SheetRows, Spot, first_row
from sheetkeeper.tui.table_rows import TableRows

_TABLE_FRAME = 3  # Its border and headings.
_BARS = 3


class Painter:
    def __init__(self, desk: Desk) -> None:
        self.title = TitleBar()
        self.status = StatusLine()
        self.keys = KeyBar()
        self.top = Widget(desk.main, desk.side, id="top")
        self.log = LogView(desk)
        self._desk = desk
        self._showing: object = None
        self._painted: object = None

    @property
    def log_height(self) -> int:
        """The table takes what it needs from the log, and gives it the rest."""
        height, view = self._desk.app.size.height, self._desk.view
        usual = max(3, height // 4) if height >= 12 else 0
        spare = height - _BARS - _TABLE_FRAME - max(10, len(view.seats))
        return max(usual, spare) if view.at_table else usual

    def make_room(self, covered: int) -> None:
        """A dialog lies only over the log, which grows for it: over two panels' edges it would lose wide characters."""
        log, height = self._desk.log, max(self.log_height, covered - 1)
        if log.styles.height is None or log.styles.height.value != height:
            log.styles.height = height
        self.top.display = not covered or self._desk.app.size.height - _BARS - height >= _TABLE_FRAME

    def panels(self) -> None:
        """Read the files again, and rebuild the rows if anything that they show has changed."""
        desk, view = self._desk, self._desk.view
        view.read(whole_folder=any(dialog.reread for dialog in desk.dialogs))
        desk.side.display = not view.at_table and view.sheet is not None and desk.app.size.width >= 50
        desk.log.display = self.log_height > 0
        if not desk.active.display:
            desk.active = desk.main

        showing = "table" if view.at_table else view.sheet and view.file
        state = (view.seats, set(view.marked)) if view.at_table else (view.sheet, set(view.unfolded))
        painted = (showing, state, view.problem, set(desk.memory.drafts), desk.app.size, desk.keymap)
        if painted != self._painted:
            keep = showing == self._showing or view.just_renamed
            if view.at_table:
                self._table(keep)
            else:
                self._sheet(keep)
            self._showing, self._painted = showing, painted
        if desk.goto is not None:
            desk.main.select(desk.goto)
            desk.goto = None

    def bars(self) -> None:
        desk, view = self._desk, self._desk.view
        for panel in (desk.main, desk.side, desk.log):
            panel.activate(panel is desk.active)
        sheet = None if view.at_table else view.sheet
        if view.at_table:
            acted = sum(seat.combatant.acted for seat in view.seats)
            left = text(
                (f"Round {view.round}", "head"), f" · {acted} of {len(view.seats)} have acted" * bool(view.seats)
            )
        elif sheet:
            character = sheet.character
            states = [(f" · {state.upper()}", "bad") for state in character.states]
            left = text((sheet.name, "head"), f" · {character.tagline}" if character.tagline else "", *states)
        else:
            left = text((view.file or "sheetkeeper", "head"))
        game = (f"{sheet.character.system.title} · " if sheet else "", "faint")
        self.title.show(left, text(game, self._standing()))
        self.status.show(desk.message or text((self._hint(), "faint")), whole=bool(desk.message))

    def _standing(self) -> Text:
        desk, view = self._desk, self._desk.view
        if desk.unsaved:
            return text(("NOT SAVED", "bad"))
        if view.trouble:
            return text(("last good state" if view.sheet or view.at_table else "cannot be read", "bad"))
        if any(dialog.draft and dialog.text != dialog.saved for dialog in desk.dialogs):
            return text(("editing", "notice"))
        return text(("saved" if view.file or view.at_table else "", "faint"))

    def _banner(self, width: int) -> list[Text]:
        """What is wrong with a file stays in view until it is mended."""
        view = self._desk.view
        error = view.file_error
        problem = view.problem or (error.brief if error else "")
        if not problem:
            return []
        advice = (f" ({self._desk.keymap.key('editor')} opens the file)", "faint")
        return wrapped(text((f"✗ {problem}", "bad"), advice), width, hanging=2)

    def _sheet(self, keep: bool) -> None:
        desk, sheet = self._desk, self._desk.view.sheet
        desk.main.entitle("Sheet")
        if not sheet:
            advice = (
                f"{desk.keymap.key('characters')} lists the characters in {desk.campaign.folder}, and makes new ones."
            )
            desk.main.show([note(advice)], self._banner)
            return
        height = desk.app.size.height - _BARS - self.log_height - 2
        rows = SheetRows(
            sheet.character, desk.view.unfolded, partial(self._has_draft, sheet), max(2, height - 3)
        ).rows()
        desk.main.show(rows, self._banner, keep=keep)
        if not keep and not sheet.character.problems:
            desk.main.select(first_row(sheet.character))
        desk.side.entitle("Derived")
        desk.side.show(derived_rows(sheet.character, height), keep=keep)

    def _has_draft(self, sheet: Sheet, path: KeyPath) -> bool:
        return self._desk.draft_name(sheet, path) in self._desk.memory.drafts

    def _table(self, keep: bool) -> None:
        desk, view = self._desk, self._desk.view
        desk.main.entitle("Table")
        table = TableRows(view.seats, view.marked)
        empty = note(
            f"Nobody is here yet. {desk.keymap.key('join')} adds a character, or numbered copies of a monster."
        )
        desk.main.show(table.rows() or [empty], lambda width: self._banner(width) + table.heading(width), keep=keep)
        if not keep:
            last = max((seat.combatant.place for seat in view.seats if seat.combatant.acted), default=-1)
            desk.main.select(view.next_to_act(last) or ())

    def _hint(self) -> str:
        """What the keys do on the highlighted row."""
        desk, key = self._desk, self._desk.keymap.key
        if desk.active is desk.log:
            return f"{key('copy')} copies · {key('apply')} applies · {key('search')} searches · tab goes back"
        if isinstance(seat := desk.main.item, Seat) and len(remark := seat.problem or seat.combatant.note) > 10:
            return remark  # It may not fit in its column.
        if desk.view.at_table:
            labels = {"mark": "mark", "second": desk.action_label(1).lower(), "actions": "more", "round": "next round"}
            labels |= {"sort": "sort", "note": "note", "leave": "out"}
            return " · ".join(f"{key(name)} {label}" for name, label in labels.items() if label and desk.view.seats)
        return self._spot_hint(desk.view.sheet, desk.spot) if desk.view.sheet and desk.spot else ""

    def _spot_hint(self, sheet: Sheet, spot: Spot) -> str:
        key, field = self._desk.keymap.key, sheet.character.system.field_at(spot.path)
        edit, order = key("edit"), f"{key('earlier')} {key('later')} reorder · {key('remove')} removes"
        if spot.role in ("problem", "add"):
            return f"{edit} {'mends it' if spot.problem else 'adds one'}"
        if field and spot.role == "fold" and field.kind == "list":
            flag = next((each.label.lower() for each in field.fields.values() if each.kind == "flag"), "")
            return f"{edit} opens · " + f"{key('toggle')} {flag} · " * bool(flag) + f"{key('add')} adds · {order}"
        if field and spot.role == "fold":
            picks = f" · {key('add')} picks from the catalogue" * (field in sheet.character.system.pickable)
            return f"{edit} opens{picks}"
        if field and spot.path[0] == "override":
            return f"{edit} sets {field.label} by hand · {key('remove')} lets it be worked out again"
        return field.help if field else f"{edit} edits · {key('rename')} renames · {order}"
