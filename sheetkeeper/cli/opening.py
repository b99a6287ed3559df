"""From a command's arguments to the campaign and the sheet that they name."""

from argparse import Namespace

from sheetkeeper.cli.looking import place_for
from sheetkeeper.play.lookup import find, find_target
from sheetkeeper.play.session import Session
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.character_ref import CharacterRef


class Opened(Record):
    session: Session
    sheet: Sheet


def open_session(arguments: Namespace, sheet: str = "") -> Session:
    return Session(CampaignFolder(*place_for(arguments.dir, sheet)))


def open_sheet(arguments: Namespace, typed: str) -> Opened:
    session = open_session(arguments, typed)
    return Opened(session, session.campaign.sheet(find(session.campaign, typed)))


def open_target(arguments: Namespace, typed: str) -> Opened:
    session = open_session(arguments, typed)
    return Opened(session, session.campaign.sheet(find_target(session.campaign, typed)))


def refs_with(session: Session, first: CharacterRef, others: list[str]) -> list[CharacterRef]:
    """Each once, in the order named."""
    return list(dict.fromkeys([first, *(find_target(session.campaign, name) for name in others)]))
