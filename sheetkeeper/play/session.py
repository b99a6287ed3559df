"""One user's work in a campaign: each action is one step, saved whole, that can be undone."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sheetkeeper.engine.edits import Conflict, Edit, Put
from sheetkeeper.engine.sheet.changes import new_problems
from sheetkeeper.errors import Refusal
from sheetkeeper.play.rolls import Chance, about
from sheetkeeper.store.campaign import Campaign, Sheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.log import LogEntry
from sheetkeeper.store.transaction import FileChange, Saving, saving

UNDO_STEPS = 500


class Step:
    """An action in the making, under the folder's lock. Give it a `label`, for undo to say what it undid."""

    def __init__(self, campaign: Campaign, files: Saving, label: str) -> None:
        self.campaign = campaign
        self.files = files
        self.label = label
        self._changed: dict[Ref, Sheet] = {}

    def fresh(self, sheet: Sheet) -> Sheet:
        """As its file is now, with what this step has done to it so far."""
        self.files.claim(sheet.path)
        return self._changed.get(sheet.ref) or self.campaign.sheet(sheet.ref)

    def change(self, sheet: Sheet, edits: Sequence[Edit]) -> None:
        """Apply edits that were made for `sheet` as it was seen, unless they overwrite something or break a rule."""
        now = self.fresh(sheet)
        after = now.character.after(edits)
        if problems := new_problems(now.character, after, edits):
            raise Refusal("\n".join(problem.message for problem in problems))
        self._changed[sheet.ref] = now._replace(character=after)
        if not sheet.ref.copy:
            self.files.edit(sheet.path, edits)
            return
        encounter = self.campaign.encounter()
        combatant = encounter.find(sheet.ref)
        pools = [edit for edit in edits if isinstance(edit, Put) and edit.path[0] == "current"]
        if not combatant or len(pools) < len(edits):
            raise Refusal(f"{sheet.name} is a copy, with only its pools to itself; change the rest in {sheet.ref.file}")
        at = encounter.path("combatants", combatant.place, "current")
        moved = [edit._replace(path=(*at, *edit.path[1:]), entry=sheet.name) for edit in pools]
        self.files.edit(encounter.document.path, moved)


class _Done(NamedTuple):
    label: str
    changes: Mapping[Path, FileChange]
    entries: Sequence[LogEntry]


class Session:
    def __init__(self, campaign: Campaign, chance: Chance | None = None) -> None:
        self.campaign = campaign
        self.chance = chance or Chance()
        self._undo: deque[_Done] = deque(maxlen=UNDO_STEPS)
        self._redo: deque[_Done] = deque()

    @contextmanager
    def step(self, label: str = "") -> Iterator[Step]:
        with saving(self.campaign) as files:
            step = Step(self.campaign, files, label)
            yield step
        # A hit that did no harm is a step too: otherwise its undo would take back the hit before.
        if files.changes or any(entry.kind == "action" for entry in files.entries):
            self._undo.append(_Done(step.label, files.changes, files.entries))
            self._redo.clear()

    def entry(self, kind: str, sheet: Sheet) -> LogEntry:
        return about(self.chance.entry(kind), sheet)

    def undo(self) -> str:
        """Returns what was undone."""
        return self._reverse("undo", self._undo, self._redo)

    def redo(self) -> str:
        return self._reverse("redo", self._redo, self._undo)

    def renamed(self, old: Path, new: Path) -> None:
        """Let the history and the backups follow a file that was renamed outside."""
        with suppress(OSError), saving(self.campaign):
            self.campaign.backups.rename(old.name, new.name)
        for history in (self._undo, self._redo):
            for index, done in enumerate(list(history)):
                history[index] = done._replace(changes={new if p == old else p: c for p, c in done.changes.items()})

    def _reverse(self, verb: str, history: deque[_Done], opposite: deque[_Done]) -> str:
        if not history:
            raise Refusal(f"there is nothing to {verb}")
        done = history[-1]
        try:
            with saving(self.campaign) as files:
                for path, change in done.changes.items():
                    self._take_back(files, path, change)
                # Rolls stay in the log, so it is told that their effects were taken back.
                if done.entries:
                    who = ", ".join(dict.fromkeys(entry.character for entry in done.entries))
                    ids, what = [entry.id for entry in done.entries], done.label.removeprefix(f"{who}: ")
                    files.entries.append(self.chance.entry(verb)._replace(character=who, text=what, steps=ids))
        except Conflict as conflict:
            history.pop()  # It will never fit again, and must not block the steps before it.
            raise Refusal(f"cannot {verb} {done.label}: {conflict}") from None
        opposite.append(history.pop()._replace(changes=files.changes))
        return done.label

    def _take_back(self, files: Saving, path: Path, change: FileChange) -> None:
        files.claim(path)
        if read_bytes(path) == change.after:
            # Nobody has touched the file since, so it can go back to the very same bytes.
            redo = None
            if change.inverse is not None:
                with suppress(Refusal):
                    redo = self.campaign.editable(path).edited(change.inverse)[1]
            files.write(path, change.after, change.before, redo)
        elif change.inverse is None:
            raise Conflict(())
        else:
            files.edit(path, change.inverse)
