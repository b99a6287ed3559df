"""Finding every problem in some files or folders."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice, starmap
from pathlib import Path

from sheetkeeper.engine.loader.mistakes import MAX_MISTAKES
from sheetkeeper.play import prepared, unmerged
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Missing, NotASheet, key_of
from sheetkeeper.store.character_ref import CharacterRef, in_folder
from sheetkeeper.store.folders import CAMPAIGN, ENCOUNTER, ENCOUNTERS, SYSTEMS, is_sheet, place_of, subfolder_at
from sheetkeeper.store.system_files import FIRST_GAMES
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.words import fold


class Validated(Record):
    path: Path
    errors: list[FileError]  # In that file, or in one that it rests on.


def validate(path: Path) -> Iterator[Validated]:
    """One file, or each of a campaign's files that is in or below a folder."""
    if not path.is_dir():
        campaign = CampaignFolder(*place_of(path.parent))
        yield Validated(path, _errors(campaign, path, campaign.file_at(path)))
        return
    campaign = CampaignFolder(*place_of(path))
    below = subfolder_at(campaign.folder, path) or ""
    with campaign.access.reading_together():  # Printing may wait for a reader, so all is found first.
        results = list(_all_below(campaign, below))
    yield from results


def _all_below(campaign: CampaignFolder, folder: str) -> Iterator[Validated]:
    to_merge: dict[Path, list[FileError]] = {}
    for error in unmerged.problems(campaign):
        if error.path.is_relative_to(campaign.folder / folder):
            to_merge.setdefault(error.path, []).append(error)
    for file in campaign.toml_files():
        if file.startswith(in_folder(folder, "")):
            path = campaign.listed_path(file)
            errors = to_merge.pop(path, None) or _errors(campaign, path, file)
            if not any(isinstance(error, NotASheet) for error in errors):
                yield Validated(path, errors)
    yield from starmap(Validated, to_merge.items())


def _errors(campaign: CampaignFolder, path: Path, file: str) -> list[FileError]:
    if path.name.lower() == CAMPAIGN and path.exists() and not _is_prepared(campaign, path):
        return _campaign_errors(campaign, path)
    if path.name == ENCOUNTER and path.exists() and not _is_prepared(campaign, path):
        return _caught(campaign.encounter) or _combatants_errors(campaign, path)
    data = _data_in(campaign, path)
    if not key_of("system", data):
        if _is_prepared(campaign, path):
            return _prepared_errors(campaign, path)
        if path.absolute().parent.name == SYSTEMS or isinstance(data.get("fields"), dict):
            return _caught(partial(campaign.system_at, path)) or _slips(campaign, path)
    return _caught(lambda: campaign.sheet(CharacterRef(file)).sound())


def _slips(campaign: CampaignFolder, path: Path) -> list[FileError]:
    problems = list(islice(campaign.system_at(path).slips(), MAX_MISTAKES))
    return [campaign.document(path).error(problems)] if problems else []


def _campaign_errors(campaign: CampaignFolder, path: Path) -> list[FileError]:
    problems = [problem for error in _caught(campaign.own_tables) for problem in error.problems]
    for name in _games_in_question(campaign, path):
        if not _caught(partial(campaign.system, name)):
            for error in _caught(partial(campaign.rules, campaign.system(name))):
                problems += error.problems
    return [FileError(path, dict.fromkeys(problems))] if problems else []  # Games share some.


def _games_in_question(campaign: CampaignFolder, path: Path) -> list[str]:
    """The first games, and those that the campaign file speaks of. Each sheet checks that file for its own."""
    written = fold(repr(_data_in(campaign, path)))
    return [name for name in campaign.system_files() if name in FIRST_GAMES or name in written]


def _combatants_errors(campaign: CampaignFolder, path: Path) -> list[FileError]:
    """Who has gone, and what is wrong with what the copies have of their own."""
    encounter = campaign.encounter()
    errors = []
    for record in encounter.records:
        for error in _caught(partial(campaign.sheet, record.ref)):
            errors.append(encounter.missing(record) if isinstance(error, Missing) else error)
    return [error for error in errors if error.path == path]


def _prepared_errors(campaign: CampaignFolder, path: Path) -> list[FileError]:
    """Without a campaign file, `encounters/` is not known as part of the folder above it."""
    if path.parent == campaign.folder:
        campaign = CampaignFolder(path.absolute().parent.parent)
    return prepared.errors_in(campaign, path)


def _is_prepared(campaign: CampaignFolder, path: Path) -> bool:
    """A campaign's own folder may be called `encounters` too."""
    if path.parent == campaign.folder and path.name.lower() in (CAMPAIGN, ENCOUNTER):
        return False
    return path.absolute().parent.name == ENCOUNTERS and not is_sheet(path)


def _data_in(campaign: CampaignFolder, path: Path) -> Mapping[str, object]:
    try:
        return campaign.document(path).data
    except FileError:
        return {}


def _caught(read: Callable[[], object]) -> list[FileError]:
    try:
        read()
    except FileError as error:
        return [error]
    return []
