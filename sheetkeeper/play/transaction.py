"""One change in the making: all that it does to sheets, copies and the log is saved together, or not at all."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from sheetkeeper.engine.edits import Edit
from sheetkeeper.engine.sheet.changes import new_problems, pushed_along, with_pools_held_down
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.gauges import is_of_entry
from sheetkeeper.errors import Refusal
from sheetkeeper.play.results import Result
from sheetkeeper.play.story_events import logged_gauges, new_names
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.file_transaction import FileTransaction
from sheetkeeper.store.log_entry import LogEntry, Pool, PoolChange, changes_by_pool

_MOST_COUNTS = 1000  # Of one entry. A longer line would not fit in the part of the log that a merge reads.


class Transaction:
    """It holds the folder's lock. Give it its `result`, by which undo says what it undid."""

    def __init__(self, campaign: CampaignFolder, files: FileTransaction, result: Result | None) -> None:
        self.campaign = campaign
        self.files = files
        self.result = result
        self._changed: dict[CharacterRef, Sheet] = {}
        self._unlogged: dict[CharacterRef, Character] = {}  # Each as it was before the changes that no entry tells yet.
        self._new_names: dict[CharacterRef, dict[str, str]] = defaultdict(dict)  # As the log has them, by the old.

    def fresh(self, ref: CharacterRef) -> Sheet:
        """A character as its files are now, with what this transaction has done to it so far."""
        self.files.claim(self.campaign.path_of(ref.file))
        return self._changed.get(ref) or self.campaign.sheet(ref)

    def change(self, ref: CharacterRef, edits: Sequence[Edit]) -> None:
        """Apply edits made for a character as it was seen, unless they overwrite something or break a rule."""
        now = self.fresh(ref)
        edits = with_pools_held_down(now.character, edits) if edits else edits
        after = now.character.after(edits)
        if problems := new_problems(now.character, after, edits):
            raise Refusal("\n".join(problem.message for problem in problems))
        if pushed := pushed_along(now.character, after):
            edits = [*edits, *pushed]
            after = after.after(pushed)
        if not ref.copy:
            self.files.edit(now.path, edits)
        self._unlogged.setdefault(ref, now.character)
        self._changed[ref] = now._replace(character=after)
        self._new_names[ref].update(new_names(after, edits))

    def log(self, entry: LogEntry) -> LogEntry:
        """Log an entry, and return it with what has happened to its character's pools and counts since the last one."""
        ref = entry.ref
        if ref in self._unlogged:
            before = self._unlogged.pop(ref)
            if not entry.pools:
                entry = self.with_pools(entry, before, logged_gauges(before))
            if not entry.counts:
                entry = entry._replace(counts=self.counts(entry, ref, before, self._changed[ref].character))
        self.files.log_entries.append(entry)
        return entry

    def with_pools(self, entry: LogEntry, before: Character, pools: Collection[str]) -> LogEntry:
        """An entry with what has happened to some of its character's pools since that was as `before`."""
        assert entry.ref
        changes = {}
        for name, gauge in self._changed[entry.ref].character.gauges.items():
            if name in pools and before.gauges[name].now != gauge.now:
                pool = self.pool(entry.ref, name)
                changes[name] = self.chained(entry, pool, before.gauges[name].now, gauge.now)
        return entry._replace(pools=changes)

    def log_for_merges(self, entry: LogEntry, before: Character) -> None:
        """Log a `count` entry, if a character's counts have changed or one of its tracks was renamed or removed."""
        ref = entry.ref
        assert ref
        after = self._changed[ref].character
        tracks = {}
        for name, gauge in logged_gauges(before).items():
            if name in after.gauges or not is_of_entry(name):
                continue
            new = self._new_names[ref].get(name, name)
            if new in after.gauges and new not in before.gauges:
                tracks[new] = self.chained(entry, self.pool(ref, new), gauge.now, after.gauges[new].now, was=name)
            else:
                tracks[name] = self.chained(entry, self.pool(ref, name), gauge.now, gauge.now)
        counts = self.counts(entry, ref, before, after)
        if tracks or counts:
            self.log(entry._replace(pools=tracks, counts=counts))

    def counts(self, entry: LogEntry, ref: CharacterRef, before: Character, after: Character) -> dict[str, PoolChange]:
        """What an entry does to the counts of a character's things. Only a gift counts those without a quantity."""
        keys = [key for key, entries in after.system.lists_of_things.items() if entries.counter or entry.giver]
        keys = [key for key in keys if before.entries(key) != after.entries(key)]
        if not keys:
            return {}
        from sheetkeeper.engine.rules.giving import changed_counts  # Most changes leave things alone.

        changed = changed_counts(before, after, keys)
        if len(changed) > _MOST_COUNTS:
            return {}
        counts = {}
        for old, new in self._new_names[ref].items():
            match changed.get(old), changed.get(new):
                case (had, 0), (0, has):
                    counts[new] = self.chained(entry, self.pool(ref, new), had, has, was=old)
                    del changed[old], changed[new]
        for name, (had, has) in changed.items():
            counts[name] = self.chained(entry, self.pool(ref, name), had, has)
        return counts

    def pool(self, ref: CharacterRef, name: str) -> Pool:
        return Pool(ref, name, self.campaign.encounter().id if ref.copy else "")

    def chained(self, entry: LogEntry, pool: Pool, before: int, after: int, was: str = "") -> PoolChange:
        """A change that an entry makes, which follows the latest ones and is the latest from now on."""
        follows = self._latest.get(pool._replace(name=was or pool.name), [])
        self._latest[pool] = [entry.id]
        return PoolChange(before, after, follows, was, pool.encounter)

    def take_unlogged(self) -> list[tuple[Character, Sheet]]:
        """Each character with changes that no entry tells yet, as it was and as it is. The caller is to tell them."""
        unlogged = [(before, self._changed[ref]) for ref, before in self._unlogged.items()]
        self._unlogged.clear()
        return unlogged

    @cached_property
    def _latest(self) -> dict[Pool, list[str]]:
        """The ids of the recent changes to each pool that no other follows. After a merge there are several."""
        latest = {}
        for pool, changes in changes_by_pool(self.campaign.log.about_pools()).items():
            followed = {id for change in changes for id in change.follows}
            latest[pool] = [change.entry.id for change in reversed(changes) if change.entry.id not in followed]
        return latest

    def store_copies(self) -> None:
        """Put what the changed copies have of their own into the encounter, in one edit of that file."""
        copies = [sheet for sheet in self._changed.values() if sheet.ref.copy]
        if not copies:
            return
        encounter = self.campaign.encounter()
        edits: list[Edit] = []
        for sheet in copies:
            record = encounter.find(sheet.ref)
            if not record:
                raise Refusal(f"{sheet.name} is no longer in the encounter")
            edits += encounter.edits_for(record.holding(sheet.character.data, sheet.document.spelled_data))
        self.files.edit(encounter.document.path, edits)
