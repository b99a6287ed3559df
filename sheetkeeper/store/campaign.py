"""A campaign folder. Every answer comes from what its files hold at that moment."""

from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sheetkeeper.engine.formulas.values import Unusable
from sheetkeeper.engine.loader.system import BadSystem, define
from sheetkeeper.engine.sheet.campaign_rules import CampaignRules
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.reading import Problem
from sheetkeeper.engine.system import System
from sheetkeeper.errors import Refusal
from sheetkeeper.store.backups import Backups
from sheetkeeper.store.encounter import Encounter, Ref
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import CAMPAIGN, ENCOUNTER, SYSTEMS, state_folder, toml_names
from sheetkeeper.store.log import Log
from sheetkeeper.store.toml.document import Document, FileError
from sheetkeeper.words import fold, one_slip, quoted, suggestion

T = TypeVar("T")

BUILT_IN = Path(__file__).parent.parent / "systems"


class Missing(FileError):
    pass


class NotASheet(FileError):
    """Valid TOML that is about something else."""


class Sheet(NamedTuple):
    """A character as its file held it when it was read."""

    ref: Ref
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
    def error(self) -> FileError | None:
        return self.document.error(self.character.problems) if self.character.problems else None

    def sound(self) -> "Sheet":
        """This sheet, if nothing is wrong with it or with its house rules."""
        if error := self.error or self.rules_error:
            raise error
        return self


class Campaign:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = Log(folder)
        self._made: dict[Hashable, tuple[object, Any]] = {}

    @cached_property
    def state(self) -> Path:
        return state_folder(self.folder)

    @cached_property
    def backups(self) -> Backups:
        return Backups(self.state)

    @cached_property
    def settings_path(self) -> Path:
        """In whatever letter case it has, for house rules must never be passed over in silence."""
        names = [name for name in toml_names(self.folder) if name.lower() == CAMPAIGN]
        return self.folder / max(names, default=CAMPAIGN)

    def document(self, path: Path, *, optional: bool = False) -> Document:
        """An `optional` file that is missing reads as empty."""
        try:
            raw = read_bytes(path)
        except OSError as error:
            raise FileError(path, [(1, f"the file cannot be read: {error.strerror}")]) from None
        if raw is None and not optional:
            raise Missing(path, [(1, "the file is missing")])
        return self._reuse(path, raw or b"", lambda: Document(path, raw or b""))

    def remember(self, document: Document) -> None:
        """Spare a second parse of a file that was just saved."""
        self._made[document.path] = (document.raw, document)

    def editable(self, path: Path) -> Document:
        """A file as it is now, if it is fit to be written to."""
        if path.name.lower() in (CAMPAIGN, ENCOUNTER):
            return self.document(path, optional=True)
        return self.sheet(Ref(path.name)).document

    def sheet_files(self) -> list[str]:
        """The names of the files that may be sheets."""
        return [name for name in toml_names(self.folder) if name.lower() not in (CAMPAIGN, ENCOUNTER)]

    def sheet_document(self, file: str) -> Document:
        if Path(file).name != file or "\0" in file:  # The name may come from a stranger's log.
            raise Refusal(f"{quoted(file)} is not a file in this folder")
        document = self.document(self.folder / file)
        if not any(fold(key) == "system" for key in document.data):
            for key, value in document.data.items():
                if one_slip(fold(key), "system") and isinstance(value, str):
                    raise document.error([Problem((key,), f"unknown key {quoted(key)}; did you mean system?")])
            what = "this is not a sheet, for it names no system" if document.text.strip() else "the file is empty"
            raise NotASheet(document.path, [(1, f'{what}; a sheet starts with a line like system = "mgs"')])
        return document

    def sheet(self, ref: Ref) -> Sheet:
        document = self.sheet_document(ref.file)
        system = self._system_of(document)
        try:
            rules, rules_error = self.settings(system).rules, None
        except FileError as error:
            rules, rules_error = dict.fromkeys(system.rules.fields, Unusable(error.brief)), error
        combatant = self.encounter().find(ref) if ref.copy else None
        if ref.copy and not combatant:
            raise Refusal(f"{ref.copy} is no longer in the fight")
        own: dict[str, Any] = {"name": ref.copy, "current": combatant.current} if combatant else {}

        def read() -> Sheet:
            data = {key: value for key, value in document.data.items() if fold(key) not in own} | own
            character = Character(system, data, rules, document.path.stem)
            if combatant and (wrong := [problem for problem in character.problems if problem.path[0] == "current"]):
                raise self.encounter().error(combatant, wrong)
            return Sheet(ref, document, character, rules_error)

        return self._reuse(ref, (document, system, rules, own, str(rules_error)), read)

    def system_files(self) -> dict[str, Path]:
        """By name. A campaign's own file takes the place of a built-in one."""
        folders = (BUILT_IN, self.folder / SYSTEMS)
        return {fold(name[:-5]): folder / name for folder in folders for name in toml_names(folder)}

    def system_file(self, name: str) -> Path:
        files = self.system_files()
        if fold(name) not in files:
            raise Refusal(f"there is no system {quoted(name)}, built in or in {SYSTEMS}/{suggestion(name, files)}")
        return files[fold(name)]

    def system(self, name: str) -> System:
        return self.system_at(self.system_file(name))

    def system_at(self, path: Path) -> System:
        document = self.document(path)

        def read() -> System:
            try:
                return define(fold(path.stem), document.data)
            except BadSystem as bad:
                raise document.error(bad.problems) from None

        return self._reuse(("system", path), document, read)

    def settings(self, system: System, *, sound: bool = True) -> CampaignRules:
        document = self.document(self.settings_path, optional=True)
        games = list(self.system_files()) if document.data else []
        settings = self._reuse(
            system.name, (document, system, games), lambda: CampaignRules(system, document.data, games)
        )
        if sound and settings.problems:
            raise document.error(settings.problems)
        return settings

    def encounter(self) -> Encounter:
        document = self.document(self.folder / ENCOUNTER, optional=True)
        return self._reuse(Encounter, document, lambda: Encounter(document))

    def _system_of(self, document: Document) -> System:
        key = next(key for key in document.data if fold(key) == "system")
        try:
            path = self.system_file(str(document.data[key]))
        except Refusal as error:
            raise document.error([Problem((key,), str(error))]) from None
        return self.system_at(path)

    def _reuse(self, key: Hashable, inputs: object, make: Callable[[], T]) -> T:
        """What was last made under `key`, if it was made from the same inputs; these always go back to fresh bytes."""
        if key not in self._made or self._made[key][0] != inputs:
            self._made[key] = (inputs, make())
        made: T = self._made[key][1]
        return made
