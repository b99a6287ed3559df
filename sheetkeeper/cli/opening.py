"""From a command's arguments to the campaign and the sheet that they name."""

from argparse import Namespace
from pathlib import Path

from sheetkeeper.play.lookup import as_path, find, find_target
from sheetkeeper.store.campaign import Campaign, Sheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.folders import find_folder


def campaign_of(arguments: Namespace, sheet: str = "") -> Campaign:
    """A sheet that is given by path belongs to the folder that it lies in."""
    path = as_path(sheet)
    return Campaign(path.parent if path else find_folder(arguments.dir))


def open_sheet(arguments: Namespace, typed: str, *, as_target: bool = False) -> tuple[Campaign, Sheet]:
    campaign = campaign_of(arguments, typed)
    if as_target:
        return campaign, find_target(campaign, typed)
    return campaign, campaign.sheet(Ref(Path(typed).name) if as_path(typed) else find(campaign, typed))
