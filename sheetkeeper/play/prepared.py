"""Prepared encounters: finding them, and reading whom they bring."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from sheetkeeper.engine.problem import Problem
from sheetkeeper.engine.sheet.changes import new_problems
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.errors import Refusal
from sheetkeeper.play.arrivals import Arrival
from sheetkeeper.play.combatants import looks_like_monster
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Missing, Sheet
from sheetkeeper.store.character_ref import CharacterRef, stem_of
from sheetkeeper.store.folders import ENCOUNTERS
from sheetkeeper.store.prepared import Part, Prepared
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.words import counted, fold, listed, matching, plain, quoted, suggestion


class Listed(Record):
    """A prepared encounter in a few words."""

    path: Path
    name: str
    names: Sequence[str] = ()  # One for each who is in it.
    problem: str = ""

    @property
    def about(self) -> str:
        return self.problem or counted(self.names) or "nobody yet"


def everything(campaign: CampaignFolder) -> list[Listed]:
    return [_listed(campaign, campaign.folder / file) for file in campaign.prepared_files()]


def find(campaign: CampaignFolder, typed: str) -> Listed:
    """By its name or its file's, by the start of that, or by some words of it."""
    known = everything(campaign)
    wanted = _loosely(typed)
    found = [each for each in known if typed in (each.name, each.path.name, f"{ENCOUNTERS}/{each.path.name}")]
    found = found or matching(wanted, known, _spellings)
    if wanted and not found:
        found = [each for each in known if all(word in _loosely(each.name) for word in wanted.split())]
    if len(found) > 1:
        raise Refusal(f"{quoted(typed)} could be {listed(f'{each.name} ({each.path.name})' for each in found)}")
    if not found:
        hint = suggestion(typed, [each.name for each in known]) or ", nor any other"
        raise Refusal(f"there is no prepared encounter {quoted(typed)}{hint}")
    return found[0]


def called(campaign: CampaignFolder, name: str) -> Listed | None:
    """The one with that very name, however it is spelled."""
    return next((each for each in everything(campaign) if _loosely(name) in _spellings(each)), None)


def read(campaign: CampaignFolder, path: Path) -> Prepared:
    return Prepared(campaign.document(path))


def names_in(campaign: CampaignFolder, part: Part) -> list[str]:
    """One for each whom a part brings."""
    try:
        name = part.name or _sheet_of(campaign, part.file).name
    except Refusal:
        name = f"{stem_of(part.file)} (cannot be read)"
    return [name] * (part.count_given or 1)


def errors_in(campaign: CampaignFolder, path: Path) -> list[FileError]:
    """What is wrong with a prepared encounter. A broken sheet has errors of its own, which are left out."""
    try:
        prepared = read(campaign, path)
    except FileError as error:
        return [error]
    errors = []
    checks: list[Callable[[], object]] = [partial(game_of, campaign, prepared)]
    checks += [partial(arrival_of, campaign, prepared, position) for position in range(len(prepared.parts))]
    for check in checks:
        try:
            check()
        except FileError as error:
            errors.append(error)
    return [error for error in errors if error.path == path]


def _listed(campaign: CampaignFolder, path: Path) -> Listed:
    try:
        prepared = read(campaign, path)
    except FileError as error:
        return Listed(path, path.stem, problem=error.brief)
    return Listed(path, prepared.name, [name for part in prepared.parts for name in names_in(campaign, part)])


def _spellings(each: Listed) -> list[str]:
    return [_loosely(each.name), _loosely(each.path.stem)]


def _loosely(name: str) -> str:
    """A name without what sets it apart from its file's."""
    return " ".join(re.sub(r"[-_]", " ", plain(name)).split()) or name.strip()


def _sheet_of(campaign: CampaignFolder, file: str) -> Sheet:
    """A sheet, even if it has been renamed or moved since the encounter was prepared."""
    try:
        return campaign.sheet(CharacterRef(file))
    except Missing:
        now = file
        for entry in campaign.log.renames_since(0):
            if entry.renamed_from == now:
                now = entry.sheet
        return campaign.sheet(CharacterRef(now))


def game_of(campaign: CampaignFolder, prepared: Prepared) -> str:
    try:
        if prepared.game:
            campaign.system_file(prepared.game)
    except Refusal as refusal:
        raise prepared.document.error([Problem(prepared.path("party"), str(refusal))]) from None
    return fold(prepared.game)


def arrival_of(campaign: CampaignFolder, prepared: Prepared, position: int) -> Arrival:
    """Raises a FileError if the sheet cannot be had, or if what its copies have of their own breaks a rule."""
    part = prepared.parts[position]
    at = prepared.path("combatants", position, "sheet")
    try:
        sheet = _sheet_of(campaign, part.file)
    except Missing:
        raise prepared.document.error([Problem(at, f"there is no {part.file}")]) from None
    except FileError:
        raise
    except Refusal as refusal:
        raise prepared.document.error([Problem(at, str(refusal))]) from None
    if sheet.error:
        raise sheet.error

    shared = sheet.character
    if problems := new_problems(shared, Character(shared.system, part.overlay.over(shared.data), shared.rules), ()):
        own = prepared.path("combatants", position, "differs")
        raise prepared.document.error(problem._replace(path=(*own, *problem.path)) for problem in problems)
    copies = part.count_given
    if copies is None:
        copies = 1 if looks_like_monster(sheet) else 0
    return Arrival(sheet, copies, part.name, part.side, part.note, part.overlay)
