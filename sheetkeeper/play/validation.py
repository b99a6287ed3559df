"""Finding every problem in some files or folders."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from sheetkeeper.store.campaign import Campaign, NotASheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.folders import CAMPAIGN, ENCOUNTER, SYSTEMS, toml_names
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.words import fold


def problems_in(path: Path) -> Iterator[tuple[Path, list[FileError]]]:
    """Each file that was looked at, with what is wrong with it or with a file that it rests on."""
    if not path.is_dir():
        yield path, _file_errors(Campaign(path.parent), path)
        return
    campaign = Campaign(path)
    for file in [path / SYSTEMS / name for name in toml_names(path / SYSTEMS)] + [path / n for n in toml_names(path)]:
        errors = _file_errors(campaign, file)
        if not any(isinstance(error, NotASheet) for error in errors):
            yield file, errors


def _file_errors(campaign: Campaign, path: Path) -> list[FileError]:
    if path.name.lower() == CAMPAIGN and path.exists():
        sound = [name for name in campaign.system_files() if not _caught(partial(campaign.system, name))]
        errors = [error for name in sound for error in _caught(partial(campaign.settings, campaign.system(name)))]
        problems = dict.fromkeys(problem for error in errors for problem in error.problems)  # Games share some.
        return [FileError(path, problems)] if problems else []
    if path.name == ENCOUNTER and path.exists():
        return _caught(campaign.encounter) or [
            error
            for combatant in campaign.encounter().combatants
            for error in _caught(partial(campaign.sheet, combatant.ref))
            if error.path == path  # A copy's own pools.
        ]
    if _is_system(campaign, path):
        return _caught(partial(campaign.system_at, path))
    return _caught(lambda: campaign.sheet(Ref(path.name)).sound())


def _is_system(campaign: Campaign, path: Path) -> bool:
    in_place = path.absolute().parent.name == SYSTEMS
    with suppress(FileError):
        data = campaign.document(path).data
        return "system" not in map(fold, data) and (in_place or isinstance(data.get("fields"), dict))
    return in_place


def _caught(read: Callable[[], object]) -> list[FileError]:
    try:
        read()
    except FileError as error:
        return [error]
    return []
