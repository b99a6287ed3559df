"""From a command's arguments to a campaign that is only read, which needs no session."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack, suppress

from sheetkeeper.errors import EXPECTED, Refusal
from sheetkeeper.play import renames
from sheetkeeper.play.lookup import as_path, find
from sheetkeeper.play.rolls import ClockAndDice
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.folders import Place, find_place, place_of


def open_campaign(arguments: Namespace, sheet: str = "") -> CampaignFolder:
    campaign = CampaignFolder(*place_for(arguments.dir, sheet))
    with suppress(*EXPECTED):  # In a folder that cannot be written to, a renamed file is a missing one.
        renames.record(campaign, ClockAndDice(campaign.log))
    return campaign


def place_for(folder: str | None, sheet: str) -> Place:
    """Where the campaign is. A sheet that is given by path belongs to the campaign that it lies in."""
    path = as_path(sheet)
    return place_of(path.parent) if path else find_place(folder)


def open_together(arguments: Namespace, names: Iterable[str]) -> list[Sheet | Refusal]:
    """Sound sheets as they all were at one moment, or for each that is not to be had, why."""
    found: list[Sheet | Refusal] = []
    with ExitStack() as locks:
        for typed in names:
            try:
                campaign = open_campaign(arguments, typed)
                locks.enter_context(campaign.access.reading())
                found.append(campaign.sheet(find(campaign, typed)).sound())
            except Refusal as refusal:
                found.append(refusal)
    return found
