"""One line of the log, and its JSON."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from sheetkeeper.deed import Deed, deed_from_json
from sheetkeeper.record import Record
from sheetkeeper.store.character_ref import CharacterRef

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_LISTS_OF_TEXT = ("notices", "modifiers", "things", "steps", "note_of", "beside", "amendments", "giver")
_CHANGES = ("pools", "counts", "gave")
_LISTS: dict[str, type] = {"faces": int} | dict.fromkeys(_LISTS_OF_TEXT, str)
_NOT_TEXT: dict[str, tuple[type, ...]] = {
    "total": (int, float),
    "success": (bool,),
    "replay": (dict,),
    "report": (),
    **dict.fromkeys(_CHANGES, (dict,)),
}

BEGINS = " begins"  # As the `what` of an encounter's first entry ends, and that of its last.
ENDS = " ends"


class Pool(Record):
    """What the log follows from change to change. The count of a thing is followed as a pool is."""

    ref: CharacterRef
    name: str
    encounter: str = ""  # For a copy, the id of its encounter, since every encounter has a "Bandit 1" of its own.


class Carried(Record):
    """What an entry does to whoever it hits or is used on."""

    does: str = ""  # An action, as it is typed.
    causes: Mapping[str, object] = {}  # An effect, as a sheet holds it.


class Replay(Record):
    """How a check was made, so that it can be amended or applied later."""

    label: str
    check: str
    own: Mapping[str, object]  # The options that its subject filled in.
    given: Mapping[str, object]  # Those that the player added.
    target: CharacterRef | None = None
    follow_ups: Sequence[Deed] = ()  # What applying it does.
    carried: Carried = Carried()
    dice: Mapping[str, str] = {}  # Each notation by its name, unless the entry's own is the only one.
    seen: Mapping[str, object] = {}  # The values that its result rests on.
    further: Mapping[str, Sequence[int]] = {}  # The faces rolled for its follow-ups, by the kind of die.
    amended: Sequence[str] = ()  # The names of its amendments so far.
    has_new_dice: bool = True  # False for an amendment that rolled none.
    is_settled: bool = False  # For a check that something else called for, and that leaves nothing to choose.

    def as_json(self) -> dict[str, object]:
        data: dict[str, object] = {"label": self.label, "check": self.check, "own": self.own, "given": self.given}
        if self.target:
            data["target"] = list(self.target)
        if deeds := [deed.as_json() for deed in self.follow_ups]:
            data["then"] = deeds if len(deeds) > 1 else deeds[0]
        if not self.has_new_dice:
            data["same_dice"] = True
        optional = self.carried._asdict() | {"dice": self.dice, "seen": self.seen}
        optional |= {"further": self.further, "amended": self.amended, "settled": self.is_settled}
        return data | {key: value for key, value in optional.items() if value}


class PoolChange(Record):
    before: int
    after: int
    follows: Sequence[str]  # The ids of the latest changes that its author had, by which a missed one is noticed.
    was: str = ""  # The pool's name until now, if its entry is renamed.
    encounter: str = ""

    def as_json(self) -> dict[str, object]:
        return {key: value for key, value in self._asdict().items() if value != ""}


class LogEntry(Record):
    """docs/files.md explains each key."""

    id: str = ""
    time: str = ""
    kind: str = "roll"  # docs/files.md lists the others.
    character: str = ""
    sheet: str = ""
    copy: str = ""
    what: str = ""
    target: str = ""
    towards: str = ""  # The word before the target, where it is no opponent: "helping".
    notation: str = ""
    modifiers: Sequence[str] = ()  # Those with a name, such as "Evasion -1".
    working: str = ""
    faces: Sequence[int] = ()
    total: float | None = None
    beside: Sequence[str] = ()  # Named dice that the total does not rest on: "challenge [5, 9]".
    outcome: str = ""  # Of a draw, its row.
    success: bool | None = None
    chance: str = ""  # A fraction, with ~ before it if it is not exact.
    dice: str = ""  # "fair", "seeded" or "entered".
    seed: str = ""
    note: str = ""
    text: str = ""  # What an action did, or what a hit would do.
    things: Sequence[str] = ()  # Of loot, each with its number: "Cudgel ×1".
    notices: Sequence[str] = ()
    reroll_of: str = ""  # The check that this one, amended, takes the place of.
    amendments: Sequence[str] = ()  # All so far, in words.
    applies: str = ""
    steps: Sequence[str] = ()  # The log entries that an undo, a redo or a merge is about.
    renamed_from: str = ""
    group: str = ""  # The same for the checks that several characters made at once.
    note_of: Sequence[str] = ()  # The rolls that are given this entry's note.
    pools: Mapping[str, PoolChange] = {}
    counts: Mapping[str, PoolChange] = {}  # How many it has of each thing.
    giver: Sequence[str] = ()  # Of a gift: the file, and the label of a copy.
    gave: Mapping[str, PoolChange] = {}  # The giver's counts.
    where: str = ""  # Tells the folder in which it was logged from other people's.
    replay: Replay | None = None
    report: Mapping[str, int] = {}  # Written as keys of their own, such as "raw_damage".

    @property
    def ref(self) -> CharacterRef | None:
        """Whose it is, if anyone's."""
        return CharacterRef(self.sheet, self.copy) if self.sheet else None

    @property
    def giver_ref(self) -> CharacterRef | None:
        return CharacterRef(*self.giver[:2]) if self.giver and self.sheet else None

    @property
    def changes(self) -> Iterator[tuple[Pool, PoolChange]]:
        """All that it did to pools and counts, whoever's they are."""
        for ref, changes in ((self.ref, self.pools), (self.ref, self.counts), (self.giver_ref, self.gave)):
            if ref:
                yield from ((Pool(ref, name, change.encounter), change) for name, change in changes.items())

    @property
    def begins_encounter(self) -> bool:
        return self.kind == "encounter" and self.what.endswith(BEGINS)

    @property
    def ends_encounter(self) -> bool:
        return self.kind == "encounter" and self.what.endswith(ENDS)

    @property
    def takes_back(self) -> bool:
        """Whether it is a merge that takes things from someone, since they were also given to another."""
        return bool(self.steps and self.applies and self.counts)

    @property
    def is_only_for_merges(self) -> bool:
        """Whether it is a `count`, or takes back nothing but those. It tells nothing, and is never shown."""
        return self.kind == "count" or (self.is_reversal and not self.text)

    @property
    def moment(self) -> datetime | None:
        """Its time, if that can be read. One without an offset is taken for this computer's."""
        try:
            moment = datetime.fromisoformat(self.time)
            return moment if moment.tzinfo else moment.astimezone()
        except (ValueError, OverflowError, OSError):
            return None

    @property
    def is_reversal(self) -> bool:
        return self.kind in ("undo", "redo")

    @property
    def follow_ups(self) -> Sequence[Deed]:
        return self.replay.follow_ups if self.replay else ()

    @property
    def carried(self) -> Carried:
        """What the entry that was rolled does, unless it missed."""
        return self.replay.carried if self.replay and self.success is not False else Carried()

    @property
    def can_be_applied(self) -> bool:
        return bool(self.follow_ups) or any(self.carried)

    @property
    def is_all_on_self(self) -> bool:
        return self.can_be_applied and all(deed.on_self for deed in self.follow_ups) and not any(self.carried)

    @property
    def has_new_dice(self) -> bool:
        return not self.replay or self.replay.has_new_dice

    @property
    def is_open_check(self) -> bool:
        """Whether it is a check that could be waiting for its roller, to amend it or to apply it."""
        return self.kind == "check" and not (self.replay and self.replay.is_settled)

    @property
    def amendments_told(self) -> list[str]:
        """`invoke ×2`, and so on."""
        counts = Counter(self.amendments or self.amended_by)
        return [label if count == 1 else f"{label} ×{count}" for label, count in counts.items()]

    @property
    def amended_by(self) -> Sequence[str]:
        """The names of its amendments. A line that names none is from when rerolls were the only kind."""
        names = self.replay.amended if self.replay else ()
        return names or (["reroll"] if self.reroll_of else [])

    @property
    def aimed_at(self) -> CharacterRef | None:
        """Whom its follow-up is for, if that is settled."""
        if self.is_all_on_self:
            return self.ref
        return self.replay.target if self.replay else None

    def with_files(self, moved: Mapping[str, str]) -> "LogEntry":
        """This entry, with the present names of files that have been renamed since."""
        replay = self.replay
        if replay and replay.target and replay.target.file in moved:
            target = replay.target._replace(file=moved[replay.target.file])
            replay = replay._replace(target=target)
        giver = self.giver
        if giver and giver[0] in moved:
            giver = [moved[giver[0]], *giver[1:]]
        return self._replace(sheet=moved.get(self.sheet, self.sheet), replay=replay, giver=giver)

    def as_json(self) -> dict[str, object]:
        """Its keys, without those that are empty."""
        data = {key: value for key, value in self._asdict().items() if value or value == 0}
        if self.replay:
            data["replay"] = self.replay.as_json()
        for key in data.keys() & _CHANGES:
            data[key] = {name: change.as_json() for name, change in getattr(self, key).items()}
        data.pop("report", None)
        return data | dict(self.report)


class Change(Record):
    """What one entry did to one pool."""

    entry: LogEntry
    name: str  # As the entry has it.
    before: int
    after: int
    follows: tuple[str, ...]
    was: str
    is_undone: bool


def changes_by_pool(entries: Iterable[LogEntry]) -> dict[Pool, list[Change]]:
    """Each pool's changes, under the name that it has now. Entries come oldest first, and so do the changes.

    An old name starts afresh with the rename. A change under it that does not follow from there was made by someone
    who had not seen the rename, and so belongs to the renamed pool.
    """
    unique = {entry.id: entry for entry in entries}.values()
    undone = {id: entry.kind == "undo" for entry in unique if entry.is_reversal for id in entry.steps}
    present: dict[Pool, list[Change]] = defaultdict(list)
    renamed: dict[Pool, list[Change]] = {}  # By the old name.
    for entry in unique:
        is_undone = undone.get(entry.id, False)
        for pool, (before, after, follows, was, _) in entry.changes:
            change = Change(entry, pool.name, before, after, tuple(sorted(follows)), was, is_undone)
            source = pool._replace(name=was) if was else pool
            changes = present[source]
            if source in renamed and not any(each.entry.id in follows for each in reversed(changes)):
                changes = renamed[source]
            changes.append(change)
            if was and not is_undone:
                present[pool] = renamed[source] = changes
                present[source] = [change]
                renamed.pop(pool, None)
    return dict(present)


def entry_in(line: bytes) -> LogEntry | None:
    """None for a line that is torn, or holds something else."""
    if b"{" not in line:
        return None
    try:
        data = _DECODER.decode(line.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return entry_from_json(data) if isinstance(data, dict) else None


def entry_from_json(data: Mapping[str, object]) -> LogEntry | None:
    """The entry in a line's JSON. Anyone can edit a log, so a key of the wrong shape is dropped."""
    known: dict[str, Any] = {}
    report = {}
    for key, value in data.items():
        if key in LogEntry._field_defaults:
            if _has_shape(key, value):
                known[key] = value
        elif type(value) is int:
            report[key] = value
    if "replay" in known:
        known["replay"] = _replay_from_json(known["replay"])
    for key in _CHANGES:
        if key in known:
            known[key] = _pools_from_json(known[key])
    return LogEntry(**known, report=report) if known else None


def _has_shape(key: str, value: object) -> bool:
    if key in _LISTS:
        return isinstance(value, list) and all(isinstance(each, _LISTS[key]) for each in value)
    return isinstance(value, _NOT_TEXT.get(key, str))


def _pools_from_json(data: Mapping[str, object]) -> dict[str, PoolChange]:
    pools = {}
    for pool, change in data.items():
        match change:
            case {"before": int(before), "after": int(after), "follows": list(follows), **rest}:
                ids = [id for id in follows if isinstance(id, str)]
                pools[pool] = PoolChange(before, after, ids, str(rest.get("was", "")), str(rest.get("encounter", "")))
    return pools


def _replay_from_json(data: Mapping[str, object]) -> Replay | None:
    own = data.get("own")
    given = data.get("given")
    if not isinstance(own, dict) or not isinstance(given, dict):
        return None
    known: dict[str, Any] = {}
    for key, value in data.items():
        match key, value:
            case "target", [str(file), str(copy)]:
                known[key] = CharacterRef(file, copy)
            case "then", _:
                deeds = map(deed_from_json, value if isinstance(value, list) else [value])
                known["follow_ups"] = list(filter(None, deeds))
            case "same_dice", _:
                known["has_new_dice"] = not value
            case "settled", True:
                known["is_settled"] = True
            case "dice", dict(notations) if all(isinstance(each, str) for each in notations.values()):
                known[key] = notations
            case "seen", dict(seen):
                known[key] = seen
            case "further", dict(further) if all(_has_shape("faces", faces) for faces in further.values()):
                known[key] = further
            case "amended", list(names):
                known[key] = list(map(str, names))
    return Replay(str(data.get("label")), str(data.get("check")), own, given, carried=_carried_in(data), **known)


def _carried_in(data: Mapping[str, object]) -> Carried:
    does = data.get("does")
    causes = data.get("causes")
    effect = causes if isinstance(causes, dict) and isinstance(causes.get("name"), str) else {}
    return Carried(does.strip() if isinstance(does, str) else "", effect)
