"""Prepared encounters in the app: listing them, filling one, and starting one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.play import prepared, preparing, staging
from sheetkeeper.play.prepared import Listed
from sheetkeeper.record import Record
from sheetkeeper.store.prepared import Part
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands.joining_ways import Joining, JoiningWays
from sheetkeeper.tui.commands.loot import offer_loot_first
from sheetkeeper.tui.dialogs.dialog import DialogKey, Run
from sheetkeeper.tui.dialogs.menu import Choice, Menu, RunMenu, narrowed
from sheetkeeper.tui.dialogs.prompt import Prompt
from sheetkeeper.tui.drawing.row import Row, note
from sheetkeeper.words import counted

_LINES = 8


def start_choices(state: AppState) -> list[Choice[Run]]:
    """One for each prepared encounter."""
    everything = prepared.everything(state.campaign)
    return [Choice(each.name, partial(start, state, each), f"start it: {each.about}") for each in everything]


def preparing_choices(state: AppState) -> list[Choice[Run]]:
    choices: list[Choice[Run]] = [Choice("Prepare encounters", partial(prepare, state), "make, change or delete one")]
    if state.encounter_screen.combatants:
        choices.append(Choice("Keep this encounter", partial(keep, state), "as a prepared one, without the party"))
    return choices


def start(state: AppState, which: Listed) -> None:
    """With an encounter under way, ask what becomes of it. The likelier answer comes first."""
    prepared.read(state.campaign, which.path)  # A broken one is refused before anything is asked.

    def begin(*, ending: bool) -> None:
        started = staging.start(state.session, which.path, ending=ending)
        state.switch_to(state.encounter_screen)
        if not started.has_joined:
            state.encounter_screen.start_afresh()
        state.saved(started, undoable=True)

    if not staging.has_been_played(state.campaign):
        begin(ending=False)
        return
    choices: list[Choice[Run]] = [
        Choice("Add to this encounter", partial(begin, ending=False), which.about),
        Choice("End this encounter first", partial(offer_loot_first, state, partial(begin, ending=True))),
    ]
    if staging.is_over(state.campaign):
        choices.reverse()
    state.ask(RunMenu(f"Start {which.name}", choices))


def keep(state: AppState) -> None:
    def save(name: str) -> None:
        state.saved(preparing.save(state.session, name), undoable=True)

    def preview(name: str) -> list[Row]:
        if existing := prepared.called(state.campaign, name):
            return [note(f"This replaces {existing.name}: {existing.about}.", "notice")]
        return [note("Everyone but the party is kept, as they were when they joined.")]

    state.ask(Prompt("Keep this encounter as", save, verb="Keep", placeholder="a name", preview=preview))


def prepare(state: AppState) -> None:
    state.ask(_PreparedMenu(state))


class _PreparedMenu(Menu[Listed | str]):
    """Each prepared encounter, and a new one by the name that is typed."""

    verb = "Open"
    placeholder = "type a name for a new one"

    def __init__(self, state: AppState) -> None:
        super().__init__("Prepared encounters", [], self._open)
        self.lines = _LINES
        self._state = state
        self._list()
        self.add_key("ctrl+t", "Start", partial(self._with_existing, partial(start, state)))
        self.add_key("ctrl+d", "Delete", partial(self._with_existing, self._delete))

    def matching(self, typed: str) -> list[Choice[Listed | str]]:
        name = typed.strip()
        is_new = name and not prepared.called(self._state.campaign, name)
        return narrowed(self.choices, typed, [Choice(name, name, "a new one")] if is_new else [])

    def _list(self) -> None:
        self.choices = [Choice(each.name, each, each.about) for each in prepared.everything(self._state.campaign)]

    def _open(self, picked: Listed | str) -> None:
        if isinstance(picked, Listed):
            self._state.ask(_PartsMenu(self._state, picked.path))
            return
        created = preparing.create(self._state.session, picked)
        self._state.saved(created)
        self._state.ask(_PartsMenu(self._state, created.path))

    def _with_existing(self, run: Callable[[Listed], object], picked: Listed | str) -> None:
        if isinstance(picked, Listed):
            run(picked)
            self._state.dialogs.close(self)

    def _delete(self, doomed: Listed) -> None:
        self._state.saved(preparing.delete(self._state.session, doomed), undoable=True)


class _Held(Record):
    position: int
    part: Part


class _PartsMenu(Menu[_Held | Joining]):
    """Who is in one prepared encounter or, while something is typed, who could be added. Each change is saved."""

    escape_label = "Done"
    placeholder = "to add someone, type a name, and for copies a number after it"
    nothing_matches = "Nobody has that name."

    def __init__(self, state: AppState, path: Path) -> None:
        super().__init__(f"Preparing {prepared.read(state.campaign, path).name}", [], self._pick)
        self.lines = _LINES
        self._state = state
        self._path = path
        self._ways = JoiningWays(state.campaign)
        self.on_cancel = partial(prepare, state)
        self.typed("")

    def typed(self, text: str) -> None:
        """The keys for a row are the text's own while there is any."""
        super().typed(text)
        self.keys = {}
        self.verb = "Add" if text else "Note"
        if not text:
            self.add_key("+", "More", partial(self._step, 1))
            self.add_key("-", "Fewer", partial(self._step, -1))
            self.add_key("delete", "Remove", partial(self._recount, 0))
            self.keys["right"] = self.keys["="] = DialogKey("", self.keys["+"].run)
            self.keys["left"] = DialogKey("", self.keys["-"].run)

    def matching(self, typed: str) -> list[Choice[_Held | Joining]]:
        if typed:
            return [Choice(*each) for each in self._ways.matching(typed)]
        campaign = self._state.campaign
        choices: list[Choice[_Held | Joining]] = []
        for position, part in enumerate(prepared.read(campaign, self._path).parts):
            about = " · ".join(filter(None, [part.file, *part.overlay.differs, part.note]))
            choices.append(Choice(counted(prepared.names_in(campaign, part)), _Held(position, part), about))
        return choices

    def rows(self) -> Sequence[Row]:
        try:
            rows = super().rows()
        except EXPECTED as error:
            return [note(explain(error), "bad")]
        if self.text or any(row.item for row in rows):
            return rows
        return [note("Nobody yet. The party comes along by itself.")]

    def _pick(self, picked: _Held | Joining) -> None:
        if isinstance(picked, Joining):
            self._state.saved(preparing.add(self._state.session, self._path, *picked))
            self.typed("")
        self._state.ask(self)
        if isinstance(picked, _Held):
            self._ask_for_note(picked)

    def _ask_for_note(self, held: _Held) -> None:
        def save(typed: str) -> None:
            self._state.saved(preparing.set_note(self._state.session, self._path, *held, typed.strip()))
            self._stay_at(held.position)

        self._state.ask(Prompt("Note", save, verb="Save", original=held.part.note))

    def _step(self, by: int, picked: _Held | Joining) -> None:
        if isinstance(picked, _Held):
            self._recount((picked.part.count_given or 1) + by, picked)

    def _recount(self, count: int, picked: _Held | Joining) -> None:
        if isinstance(picked, _Held):
            self.error = ""
            self._state.saved(preparing.recount(self._state.session, self._path, *picked, count))
            self._stay_at(picked.position)

    def _stay_at(self, position: int) -> None:
        for choice in self.matching("")[position : position + 1]:
            self.start_on(choice.value)
