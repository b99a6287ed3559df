"""A campaign's folder. Every answer comes from what its files hold at that moment."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sheetkeeper.engine.edits import ABSENT
from sheetkeeper.engine.fields.base import Understood
from sheetkeeper.engine.fields.track import Pool
from sheetkeeper.engine.formulas.values import Unusable
from sheetkeeper.engine.loader.mistakes import BadSystem
from sheetkeeper.engine.loader.system import define
from sheetkeeper.engine.problem import Problem
from sheetkeeper.engine.rules.stash import system_of_stash
from sheetkeeper.engine.sheet.campaign_rules import CampaignRules
from sheetkeeper.engine.sheet.changes import new_problems
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.system import System
from sheetkeeper.errors import Refusal
from sheetkeeper.record import Record
from sheetkeeper.store.character_ref import CharacterRef, folder_of, in_folder, name_of, stem_of
from sheetkeeper.store.conflicted_copies import original_of
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import (
    CAMPAIGN,
    ENCOUNTER,
    ENCOUNTERS,
    RESERVED,
    STASH_FILE,
    SYSTEMS,
    has_campaign_file,
    is_in_another_campaign,
    leads_straight_to,
    own_name,
    subfolder_at,
    toml_names,
)
from sheetkeeper.store.last_seen import LastSeen
from sheetkeeper.store.log import Log
from sheetkeeper.store.state_folders import state_folder
from sheetkeeper.store.system_files import BUILT_IN, system_files
from sheetkeeper.store.toml.document import Document, FileError
from sheetkeeper.store.tree import Tree
from sheetkeeper.words import fold, is_one_slip_from, quoted, suggestion

if TYPE_CHECKING:  # Most commands need few of these, so each is imported where it is made.
    from sheetkeeper.store.backups import Backups
    from sheetkeeper.store.drafts import Drafts
    from sheetkeeper.store.encounter import CombatantRecord, Encounter
    from sheetkeeper.store.forum_choices import ForumChoices

T = TypeVar("T")


class Missing(FileError):
    pass


class NotASheet(FileError):
    """Valid TOML that is about something else."""


class Sheet(Record):
    """A character as it was when it was read. A copy is one too, and has its sheet's document."""

    ref: CharacterRef
    document: Document
    character: Character
    # What is wrong with the campaign file, which leaves the house rules unusable.
    rules_error: FileError | None

    @property
    def path(self) -> Path:
        return self.document.path

    @property
    def name(self) -> str:
        return self.character.name

    @property
    def is_stash(self) -> bool:
        return self.character.system.is_for_stash

    @property
    def error(self) -> FileError | None:
        return self.document.error(self.character.problems) if self.character.problems else None

    def sound(self) -> "Sheet":
        """This sheet, if nothing is wrong with it or with its house rules."""
        if error := self.error or self.rules_error:
            raise error
        return self


class _Made(Record):
    inputs: object
    result: Any


class CampaignFolder:
    def __init__(self, folder: Path, here: str = "") -> None:
        self.folder = folder
        self.here = here  # The subfolder that the user is in, where new sheets go.
        self.log = Log(folder)
        self.access = self.log.access
        self._made: dict[Hashable, _Made] = {}
        self._paths: dict[str, Path] = {}  # Making one takes as long as reading its file.

    # ---- What this user keeps about it elsewhere ----

    @cached_property
    def state(self) -> Path:
        return state_folder(self.folder)

    @cached_property
    def backups(self) -> "Backups":
        from sheetkeeper.store.backups import Backups

        return Backups(self.state)

    @cached_property
    def drafts(self) -> "Drafts":
        from sheetkeeper.store.drafts import Drafts

        return Drafts(self.state)

    @cached_property
    def forum_choices(self) -> "ForumChoices":
        from sheetkeeper.store.forum_choices import ForumChoices

        return ForumChoices(self.state)

    @cached_property
    def last_seen(self) -> LastSeen:
        return LastSeen(self.state)

    # ---- Files ----

    def path_of(self, file: str) -> Path:
        """Where a file is. Its name may come from a stranger's log, and never leads outside."""
        folder, slash, name = file.rpartition("/")
        if os.path.basename(name) != name or name in (".", "..") or "\0" in file:  # noqa: PTH119  Path is slow.
            raise Refusal(f"{quoted(file)} is not a file in this folder")
        if slash and not self.has_subfolder(folder):
            raise Missing(self.folder, [(1, f"{quoted(file)} is not a file in this folder")])
        return self.listed_path(file)

    def listed_path(self, file: str) -> Path:
        """Where a file is whose name comes from a listing of this folder."""
        if file not in self._paths:
            self._paths[file] = self.folder / file
        return self._paths[file]

    def has_file(self, file: str) -> bool:
        try:
            return self.path_of(file).exists()
        except Missing:
            return False

    def has_subfolder(self, folder: str) -> bool:
        return self.access.once((Tree, folder), lambda: self._has_subfolder(folder))

    def _has_subfolder(self, folder: str) -> bool:
        if not leads_straight_to(self.folder, folder):
            return False
        if folder in RESERVED:
            return True
        return has_campaign_file(self.folder) and not is_in_another_campaign(self.folder, folder)

    def file_of(self, path: Path) -> str:
        """The reverse of `path_of`. For a path that someone has typed, there is `file_at`."""
        try:
            return path.relative_to(self.folder).as_posix()
        except ValueError:
            return self.file_at(path)

    def file_at(self, path: Path) -> str:
        """What references call a file of this campaign: its own name, even where the disk takes any letter case."""
        folder = ""
        for name in filter(None, (subfolder_at(self.folder, path.parent) or "").split("/")):
            folder = in_folder(folder, own_name(self.folder / folder / name))
        return in_folder(folder, own_name(path))

    def tree(self) -> Tree:
        with self.access.reading():
            return self.access.once(Tree, lambda: Tree(self.folder, self.here))

    def prepared_files(self) -> list[str]:
        """The prepared encounters."""
        if not self.has_subfolder(ENCOUNTERS):
            return []
        return [f"{ENCOUNTERS}/{name}" for name in toml_names(self.folder / ENCOUNTERS)]

    def toml_files(self) -> list[str]:
        """All of its TOML files, each after those that it rests on."""
        systems = [f"{SYSTEMS}/{name}" for name in toml_names(self.folder / SYSTEMS)]
        return [*systems, *self.tree().files(), *self.prepared_files()]

    @cached_property
    def rules_path(self) -> Path:
        """The campaign file in whatever letter case it has, for house rules must never be passed over in silence."""
        names = [name for name in toml_names(self.folder) if name.lower() == CAMPAIGN]
        return self.folder / max(names, default=CAMPAIGN)

    def content(self, path: Path) -> bytes | None:
        """What a file holds now, or None if it is missing."""
        with self.access.reading():
            return self.access.once(path, lambda: read_bytes(path))

    def document(self, path: Path, *, optional: bool = False) -> Document:
        """A TOML file as it is now. An `optional` one that is missing reads as empty."""
        try:
            raw = self.content(path)
        except OSError as error:
            raise FileError(path, [(1, f"the file cannot be read: {error.strerror}")]) from None
        if raw is None and not optional:
            raise Missing(path, [(1, "the file is missing")])
        content = raw or b""
        return self._reuse(path, content, lambda: Document(path, content))

    def remember(self, document: Document) -> None:
        """Spare a second parse of a file that was just saved."""
        self._made[document.path] = _Made(document.raw, document)

    def editable(self, path: Path) -> Document:
        """A file as it is now, if it is fit to be written to."""
        file = self.file_of(path)
        if file.lower() in (CAMPAIGN, ENCOUNTER) or folder_of(file) == ENCOUNTERS:
            return self.document(path, optional=True)
        return self.sheet(CharacterRef(file)).document

    # ---- Sheets ----

    def sheet_files(self) -> list[str]:
        """The files that may be sheets."""
        return self.tree().sheet_files()

    def free_file(self, name: str, folder: str, taken: Iterable[str] = ()) -> str:
        """A file for a new sheet in that subfolder. `taken` are files that are about to be written."""
        from sheetkeeper.store.blank_sheet import free_file_name  # Most commands make no sheet.

        beside = [name_of(file) for file in taken if folder_of(file) == folder]
        return in_folder(folder, free_file_name(name, [*beside, *toml_names(self.folder / folder)]))

    def sheet_document(self, file: str) -> Document:
        if original := original_of(file):
            raise FileError(
                self.path_of(file), [(1, f"this is a conflicted copy of {original}; run sheetkeeper merge")]
            )
        document = self.document(self.path_of(file))
        if key_of("system", document.data):
            return document
        for key, value in document.data.items():
            if is_one_slip_from(fold(key), "system") and isinstance(value, str):
                raise document.error([Problem((key,), f"unknown key {quoted(key)}; did you mean system?")])
        what = "this is not a sheet, for it names no system" if document.text.strip() else "the file is empty"
        raise NotASheet(document.path, [(1, f'{what}; a sheet starts with a line like system = "mgs"')])

    def first_keys(self, file: str) -> Mapping[str, object]:
        """At least the keys above a sheet's first table. The rest is parsed only if these do not show it to be one."""
        return self.access.once((Document, file), lambda: self._first_keys(file))

    def _first_keys(self, file: str) -> Mapping[str, object]:
        path = self.path_of(file)
        with suppress(OSError, FileError):
            head = (self.content(path) or b"").partition(b"\n[")[0].removesuffix(b"\r")
            data = self._reuse((Document, file), head, lambda: Document(path, head)).data
            if key_of("system", data) and not original_of(file):
                return data
        return self.sheet_document(file).data

    def name_in(self, file: str) -> str | None:
        """The name that a file goes by, without the cost of reading its whole sheet. None if it is not a sheet."""
        try:
            return stated("name", self.first_keys(file)) or stem_of(file)
        except NotASheet:
            return None
        except FileError:
            return stem_of(file)

    def sheet(self, ref: CharacterRef) -> Sheet:
        with self.access.reading_together():
            return self.access.once((Sheet, ref), lambda: self._copy(ref) if ref.copy else self._original(ref))

    def _copy(self, ref: CharacterRef) -> Sheet:
        original = self.sheet(ref.original)
        encounter = self.encounter()
        record = encounter.find(ref)
        if not record:
            raise Refusal(f"{ref.copy} is no longer in the encounter")
        own = repr((record.current, record.overlay))  # Unlike ==, this sees the order of keys.
        return self._reuse(ref, (original, own), lambda: self._copied(original, record, encounter))

    def _copied(self, original: Sheet, record: "CombatantRecord", encounter: "Encounter") -> Sheet:
        """A copy, unless something that is its own breaks a rule."""
        shared = original.character
        data = record._replace(current=_tracks_kept(shared, record.current)).copy_of(shared.data)
        character = self._character(record.ref, shared.system, data, shared.rules)
        if problems := new_problems(shared, character, ()):
            raise encounter.error(record, problems)
        return original._replace(ref=record.ref, character=character)

    def _original(self, ref: CharacterRef) -> Sheet:
        document = self.sheet_document(ref.file)
        system = self._system_of(document)
        rules, rules_error = self.access.once((CampaignRules, system.name), lambda: self._house_rules(system))

        def read() -> Sheet:
            data = document.spelled_data
            game = system_of_stash(system, data) if fold(ref.file) == STASH_FILE else system
            return Sheet(ref, document, self._character(ref, game, data, rules), rules_error)

        return self._reuse(ref, (document, system, rules, str(rules_error)), read)

    def _character(
        self, ref: CharacterRef, system: System, data: Mapping[str, object], rules: Mapping[str, Understood]
    ) -> Character:
        before: Character | None = self._made[ref].result.character if ref in self._made else None
        if before and before.system is system and before.rules is rules:
            return before.with_data(data)
        return Character(system, data, rules, ref.copy or ref.stem)

    def _house_rules(self, system: System) -> tuple[Mapping[str, Understood], FileError | None]:
        """A mistake in the campaign file leaves them all unusable."""
        try:
            return self.rules(system).rules, None
        except FileError as error:
            return dict.fromkeys(system.rules.fields, Unusable(error.brief)), error

    # ---- Games ----

    def system_files(self) -> dict[str, Path]:
        return self.access.once(SYSTEMS, lambda: system_files(self.folder / SYSTEMS))

    def system_file(self, name: str) -> Path:
        files = self.system_files()
        if fold(name) not in files:
            raise Refusal(f"there is no system {quoted(name)}, built in or in {SYSTEMS}/{suggestion(name, files)}")
        return files[fold(name)]

    def system(self, name: str) -> System:
        return self.system_at(self.system_file(name))

    def system_at(self, path: Path) -> System:
        return self.access.once((System, path), lambda: self._system_at(path))

    def _system_at(self, path: Path) -> System:
        if path.parent == BUILT_IN:
            return self._reuse((System, path), None, lambda: self._define_built_in(path))
        document = self.document(path)

        def read() -> System:
            try:
                system = define(fold(path.stem), document.data)
            except BadSystem as bad:
                raise document.error(bad.problems) from None
            if path.parent == self.folder / SYSTEMS:
                self.recall_renamed_fields(system)
            return system

        return self._reuse((System, path), document, read)

    def recall_renamed_fields(self, system: System) -> None:
        """Compare one of its own games with what it was last time, and note what it is now."""
        from sheetkeeper.store.field_history import recall_renames  # Most campaigns have no game of their own.

        recall_renames(system, self.state, lambda: self._built_in(system.name))

    def _define_built_in(self, path: Path) -> System:
        return define(path.stem, self.document(path).data, is_built_in=True)

    def rules(self, system: System, *, sound: bool = True) -> CampaignRules:
        """The house rules and the catalogue for one game."""
        document = self.document(self.rules_path, optional=True)
        games = list(self.system_files()) if document.data else []
        inputs = (document, system, games)
        rules = self._reuse(
            (CampaignRules, system.name), inputs, lambda: CampaignRules(system, document.spelled_data, games)
        )
        if sound and rules.problems:
            raise document.error(rules.problems)
        return rules

    def own_tables(self) -> System:
        """The random tables of the campaign file, as a game that has nothing else."""
        document = self.document(self.rules_path, optional=True)
        tables = document.data.get("tables")
        # A file from before there were tables may have that key for something of its own.
        is_meant = isinstance(tables, dict) and any(
            isinstance(each, dict) and "rows" in each for each in tables.values()
        )

        def read() -> System:
            try:
                return define("campaign", {"title": "the campaign", "tables": tables if is_meant else {}})
            except BadSystem as bad:
                raise document.error(bad.problems) from None

        return self._reuse("tables", document, read)

    def encounter(self) -> "Encounter":
        return self.access.once(ENCOUNTER, self._encounter)

    def _encounter(self) -> "Encounter":
        from sheetkeeper.store.encounter import Encounter

        document = self.document(self.folder / ENCOUNTER, optional=True)
        return self._reuse(Encounter, document, lambda: Encounter(document))

    def _built_in(self, name: str) -> System | None:
        path = BUILT_IN / f"{name}.toml"
        return self.system_at(path) if path.is_file() else None

    def _system_of(self, document: Document) -> System:
        key = key_of("system", document.data)
        try:
            path = self.system_file(str(document.data[key]))
        except Refusal as error:
            raise document.error([Problem((key,), str(error))]) from None
        return self.system_at(path)

    def _reuse(self, key: Hashable, inputs: object, make: Callable[[], T]) -> T:
        """What was last made under `key`, if it was made from the same inputs; these always go back to fresh bytes."""
        if key not in self._made or self._made[key].inputs != inputs:
            self._made[key] = _Made(inputs, make())
        result: T = self._made[key].result
        return result


def stated(key: str, data: Mapping[str, object]) -> str:
    """The text that a sheet's data gives for one of its first keys, or "" for none."""
    value = str(data.get(key_of(key, data), ""))
    return value if value.strip() else ""


def key_of(key: str, data: Mapping[str, object]) -> str:
    """A key as the data spells it, or "" if it is not there."""
    return next((written for written in data if fold(written) == key), "")


def _tracks_kept(sheet: Character, own: Mapping[str, object]) -> dict[str, object]:
    """A copy begins with fresh pools, but with the tracks that its sheet states."""
    tracks = [key for key, track in sheet.system.pools.items() if not isinstance(track, Pool)]
    stated = {key: sheet.reading.written(("current", key)) for key in tracks if not key_of(key, own)}
    return {key: value for key, value in stated.items() if value is not ABSENT} | dict(own)
