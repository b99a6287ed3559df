"""Saving a new sheet under a free file name."""

from sheetkeeper.play.results import Created
from sheetkeeper.play.session import Session
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.folders import (
    STASH_FILE,
    is_in_another_campaign,
    leads_straight_to,
)
from sheetkeeper.store.toml.document import Document


def save_new(session: Session, name: str, document: Document, folder: str) -> Created:
    session.follow_renames()  # Before the new sheet can take the name that a renamed file had.
    with session.transaction() as transaction:
        transaction.result = result = Created(add_new(transaction, name, document, folder), name)
    return result


def add_new(transaction: Transaction, name: str, document: Document, folder: str) -> CharacterRef:
    campaign = transaction.campaign
    file = campaign.free_file(name, folder, taken=[STASH_FILE])
    transaction.files.write(campaign.path_of(file), None, document.raw)
    return CharacterRef(file)


def is_open_to_sheets(campaign: CampaignFolder, folder: str) -> bool:
    """Whether a subfolder, which need not be there yet, is this campaign's once that has a campaign file."""
    return leads_straight_to(campaign.folder, folder) and not is_in_another_campaign(campaign.folder, folder)
