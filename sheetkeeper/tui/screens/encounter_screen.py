"""The encounter: a line for each combatant, some of whom may be marked, and the highlighted one's stat block."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual.geometry import Size

from sheetkeeper.errors import Refusal
from sheetkeeper.play.combatants import Combatant, any_has_combat, combatants, side_label, whose_turn
from sheetkeeper.play.session import Session
from sheetkeeper.store import folders
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.tui.background import Background
from sheetkeeper.tui.drawing.lines import fitted, text, widest
from sheetkeeper.tui.drawing.row import Row, fixed, note, title
from sheetkeeper.tui.keymap import ENCOUNTER, Keymap
from sheetkeeper.tui.screens import encounter_stat_block
from sheetkeeper.tui.screens.encounter_fold import Fold, Folded
from sheetkeeper.tui.screens.encounter_layout import Layout, layout
from sheetkeeper.tui.screens.encounter_rows import SIDE_SIGNS, EncounterRows
from sheetkeeper.tui.screens.live_odds import LiveOdds
from sheetkeeper.tui.screens.screen import BARS, Screen
from sheetkeeper.tui.widgets.panels import Panels

if TYPE_CHECKING:
    from sheetkeeper.play.prepared import Listed

_LIST_WHILE_READING = 4  # The lines that the list keeps while the stat block beneath it is open.
PREPARE = "prepare"  # The item of the row that leads to preparing.
_WIDEST_NAME = 34
_LEAST_SPACED_BLOCK = 15
_NARROWEST_COLUMN = 36  # Of the stat block.
_SHORT_NOTE = 10  # A longer one may not fit in its column.


class EncounterScreen(Screen):
    name = ENCOUNTER

    def __init__(self, session: Session, panels: Panels, keymap: Keymap[Any], background: Background) -> None:
        super().__init__(session, panels, keymap)
        self.combatants: list[Combatant] = []
        self.round = 1
        self.fold = Fold()
        self._scene = ""  # The name of the prepared encounter that this began as.
        self._prepared: list[Listed] = []  # Read only while nobody is here.
        self._marked: set[CharacterRef] = set()
        self._rows: EncounterRows | None = None
        self._size = Size()
        self._layout = Layout(0)
        self._block_drawn_for: object = None
        self._block_of: object = None
        self._odds = LiveOdds(background, "stat block odds", panels.side.redraw)

    def files(self) -> list[str]:
        try:
            return [record.ref.file for record in self.session.campaign.encounter().records]
        except FileError:
            return []

    def read(self) -> None:
        campaign = self.session.campaign
        everyone = combatants(campaign)
        if not all(each.sheet for each in everyone):
            self.session.follow_renames()
            everyone = combatants(campaign)
        self.combatants = everyone
        self.round = campaign.encounter().round
        self._marked = set(map(self.session.followed, self._marked)) & {each.ref for each in everyone}
        self._marked -= self.fold.follow(everyone, self.panels.main.key)
        self._scene = campaign.encounter().name
        self._prepared = []
        if not everyone:
            from sheetkeeper.play import prepared  # Kept out of the launch.

            self._prepared = prepared.everything(campaign)

    def broken_rule(self) -> FileError | None:
        errors = (each.sheet.rules_error for each in self.combatants if each.sheet)
        return next(filter(None, errors), None)

    def combatant(self) -> Combatant:
        """The highlighted one."""
        if combatant := self._highlighted():
            return combatant
        raise Refusal(f"nobody is in the encounter yet; {self.keymap.key('join')} adds someone")

    @property
    def in_line(self) -> list[Combatant]:
        """Those who are not folded away, in turn order."""
        folded = {each.ref for each in self.fold.folded(self._marked).fallen}
        return [each for each in self.combatants if each.ref not in folded]

    def chosen(self) -> list[Combatant]:
        """Those who are marked, or else the highlighted one."""
        return self._marked_combatants() or [self.combatant()]

    @property
    def group(self) -> list[Combatant]:
        """Those who make a check together: the marked, if there are several. One alone is a target."""
        marked = self._marked_combatants()
        return marked if len(marked) > 1 else []

    def sheet(self) -> Sheet:
        return self.combatant().needed_sheet()

    def sheets_to_act_on(self) -> Sequence[Sheet]:
        """One whose sheet cannot be read does not hold up the others."""
        chosen = self.chosen()
        return [each.sheet for each in chosen if each.sheet] or [chosen[0].needed_sheet()]

    @property
    def marked(self) -> list[CharacterRef]:
        return [each.ref for each in self._marked_combatants()]

    def sheets_to_export(self) -> Sequence[Sheet]:
        """Those who are marked, or else everyone who is not a copy."""
        party = self._marked_combatants() or [each for each in self.combatants if not each.ref.copy]
        return [each.sheet for each in party if each.sheet] or [self.sheet()]

    @property
    def whose_rolls(self) -> None:
        return None

    def usual_target(self, last: CharacterRef | None) -> CharacterRef | None:
        """The one other who is marked, or else the last target while that still stands."""
        others = self._marked - {self.combatant().ref}
        if len(others) == 1:
            return others.pop()
        still_stands = any(each.ref == last and each.can_act for each in self.combatants)
        return last if still_stands else None

    def file_to_edit(self) -> Path:
        return self.session.campaign.path_of(folders.ENCOUNTER)

    def toggle_mark(self) -> None:
        self._marked ^= {self.combatant().ref}

    def toggle_all_marks(self) -> None:
        """Mark everyone but the fallen foes or, if they are all marked, nobody."""
        self.combatant()  # Refuses if there is nobody.
        everyone = {each.ref for each in self.combatants if not (each.is_foe and each.is_out)}
        self._marked = set() if self._marked == everyone else everyone

    def clear_marks(self) -> None:
        self._marked.clear()

    def toggle_fold(self) -> None:
        """Opening it goes to whoever fell last."""
        self.fold.is_open = not self.fold.is_open
        if self.fold.is_open:
            self.go_to_combatant(self.combatant())

    def start_afresh(self) -> None:
        super().start_afresh()
        self._block_drawn_for = None
        self._block_of = None

    def go_to_combatant(self, combatant: Combatant | None) -> None:
        self.go_to(combatant.ref if combatant else None)

    def drawn_state(self) -> object:
        return self.combatants, set(self._marked), self.fold.folded(self._marked), self._prepared, self._scene

    def draw_rows(self, size: Size, *, keep: bool) -> None:
        main = self.panels.main
        main.entitle(self._scene or "Encounter")
        self._size = size
        one_of_each = {each.ref.file: each.sheet.character for each in self.combatants if each.sheet}
        self._layout = layout(size, len(self.combatants), one_of_each.values())
        self.panels.side.display = self._layout.is_beside or self._layout.block_beneath > 0
        if not self.combatants:
            main.show(self._empty_rows(), self.banner, keep=False)
            return
        keep = keep and self._highlighted() is not None  # Not from the rows of an empty encounter.
        rows = self._rows = EncounterRows(self.combatants, self._marked, self._rows)
        listed = rows.rows(self.in_line, self.fold.folded(self._marked))
        main.show(listed, lambda width: self.banner(width) + rows.heading(width), keep=keep)
        if not keep:
            self.go_to_combatant(whose_turn(self.combatants))

    def follow_cursor(self) -> None:
        side = self.panels.side
        combatant = self._highlighted()
        if not combatant or not side.display:
            return
        is_wide = self._layout.is_wide
        packed_height = self._layout.block_beneath if self.is_side_bare else 0
        state = (combatant.sheet, combatant.problem, combatant.record.note, packed_height, is_wide)
        if state == self._block_drawn_for:
            return
        self._block_drawn_for = state

        tagline = combatant.sheet.character.tagline if combatant.sheet and is_wide else ""
        side.entitle(f"{combatant.name} · {tagline}" if tagline else combatant.name)
        if packed_height:
            rows = [Row(partial(encounter_stat_block.packed_lines, combatant, self._odds, packed_height))]
        elif is_wide:
            spaced = self._layout.block_beneath >= _LEAST_SPACED_BLOCK
            rows = encounter_stat_block.wide_rows(combatant, self._odds, spaced=spaced)
        else:
            rows = encounter_stat_block.narrow_rows(combatant, self._odds)
        block_of = (combatant.ref, packed_height, is_wide)
        section_count = sum(row.section is not None for row in rows)
        share = self._size.width // (section_count + 1) + 1  # So that no column is left without a section.
        side.show(rows, keep=block_of == self._block_of, narrowest=max(_NARROWEST_COLUMN, share))
        self._block_of = block_of

    @property
    def is_side_bare(self) -> bool:
        return self._has_packed_block and self.panels.active is not self.panels.side

    @property
    def side_height(self) -> int | None:
        """With the cursor in it, a packed stat block opens over most of the list."""
        if self._has_packed_block and self.panels.active is self.panels.side:
            return self._size.height - BARS - self._layout.log - _LIST_WHILE_READING
        return self._layout.block_beneath or None

    @property
    def _has_packed_block(self) -> bool:
        return self._layout.block_beneath > 0 and not self._layout.is_wide

    def title(self, room: int) -> Text:
        round = text((f"Round {self.round}", "head"))
        if not self.combatants:
            return round
        able = [each for each in self.combatants if not each.is_out]
        acted = sum(each.record.acted for each in able)
        return text(round, f" · {acted} of {len(able)} have acted", *self._sides())

    def standing(self) -> Text:
        return text(("last good state", "bad") if self.trouble else ("saved", "faint"))

    def hint(self) -> str:
        key = self.keymap.key
        item = self.panels.main.item
        combatant = self._highlighted()
        if not combatant:
            verb = "makes, changes or deletes one" if item == PREPARE else "starts it"
            return f"↑ ↓ pick · {key('visit')} {verb} · {key('actions')} finds one by name"
        if self.panels.active is self.panels.side:
            return f"↑ ↓ scroll · {key('cursor_back')} goes back to the list"
        if isinstance(item, Folded):
            verb = "folds them away" if item.is_open else "lists them"
            return f"{key('visit')} {verb} · {key('actions')} acts on {combatant.name}"
        remark = combatant.problem or combatant.record.note
        if len(remark) > _SHORT_NOTE:
            return remark
        labels = {
            "mark": "mark",
            "mark_all": "all",
            "cursor_next_panel": "stats" if self._has_packed_block else "",
            "second": self.action_label(1).lower(),
            "round": "round",
            "sort": "sort",
            "leave": "out",
            "note": "" if self._has_packed_block else "note",
        }
        return " · ".join(f"{self.keymap.key(id)} {label}" for id, label in labels.items() if label)

    def log_height(self, height: int) -> int:
        return self._layout.log if self._layout.block_beneath else max(super().log_height(height), self._layout.log)

    @property
    def check_rows(self) -> int:
        return 4  # More would cover the combatants.

    def _highlighted(self) -> Combatant | None:
        item = self.panels.main.item
        if isinstance(item, Folded):
            return item.fallen[0]
        return item if isinstance(item, Combatant) else None

    def _sides(self) -> list[Text]:
        """How many stand on each side, with the sign that their rows have."""
        if not any(each.is_foe for each in self.combatants):
            return []
        has_combat = any_has_combat(each.sheet for each in self.combatants)
        counts = []
        for side, sign in SIDE_SIGNS.items():
            members = [each for each in self.combatants if each.side == side]
            standing = sum(not each.is_out for each in members)
            count = str(standing) if standing == len(members) else f"{standing} of {len(members)}"
            counts.append(text(" · ", sign, f" {side_label(side, has_combat=has_combat)} {count}"))
        return counts

    def _empty_rows(self) -> list[Row]:
        join = self.keymap.key("join")
        advice = f"Nobody is here yet. {join} adds the party, a character, a guest, or numbered copies."
        rows = [note(advice), fixed(text()), title("Prepared")]
        column = widest([each.name for each in self._prepared], _WIDEST_NAME)
        for each in self._prepared:
            line = text(
                fitted(text((each.name, "bold")), column), "  ", (each.about, "bad" if each.problem else "faint")
            )
            rows.append(fixed(line)._replace(item=each, key=each.path))
        return [*rows, fixed(text(("+ prepare encounters", "faint")))._replace(item=PREPARE, key=PREPARE)]

    def _marked_combatants(self) -> list[Combatant]:
        return [each for each in self.combatants if each.ref in self._marked]
