"""A campaign's characters as a whole."""

from collections.abc import Iterator
from typing import NamedTuple

from sheetkeeper.store.campaign import CampaignFolder, NotASheet, Sheet
from sheetkeeper.store.character_ref import CharacterRef, stem_of
from sheetkeeper.store.files import changed_at
from sheetkeeper.store.toml.document import FileError


class Listed(NamedTuple):
    file: str
    sheet: Sheet | None
    error: FileError | None

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else stem_of(self.file)


def listed(campaign: CampaignFolder, file: str) -> Listed | None:
    """A file's sheet, or what is wrong with it. None for a file that is not a sheet."""
    try:
        sheet = campaign.sheet(CharacterRef(file))
    except NotASheet:
        return None
    except FileError as error:
        return Listed(file, None, error)
    return Listed(file, sheet, sheet.error)


def everyone(campaign: CampaignFolder) -> Iterator[Listed]:
    with campaign.access.reading():
        found = [listed(campaign, file) for file in campaign.sheet_files()]
    return filter(None, found)


def names(campaign: CampaignFolder) -> dict[str, str]:
    """Every character's name by its file, in the order of the names."""
    named = {file: name for file in campaign.sheet_files() if (name := campaign.name_in(file))}
    return dict(sorted(named.items(), key=lambda pair: pair[1].casefold()))


def newest(campaign: CampaignFolder) -> CharacterRef | None:
    """The sheet that was changed last."""
    files = sorted(campaign.sheet_files(), key=lambda file: (changed_at(campaign.folder / file), file), reverse=True)
    return next((CharacterRef(file) for file in files if listed(campaign, file)), None)
