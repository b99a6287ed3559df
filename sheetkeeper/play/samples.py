"""Copying the sample characters into a campaign."""

from pathlib import Path

from sheetkeeper.errors import Refusal
from sheetkeeper.play.new_sheets import is_open_to_sheets, save_new
from sheetkeeper.play.results import Created, SamplesAdded
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import in_folder, is_folder_name
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import (
    CAMPAIGN,
    ENCOUNTER,
    NEW_CAMPAIGN,
    has_campaign_file,
    toml_names,
)
from sheetkeeper.words import fold

_MORE_GAMES = "more-games"  # Their samples are a campaign of their own, which the first run leaves out.


def add_samples(session: Session) -> SamplesAdded:
    """Copy in the samples, their catalogue and their prepared encounters, but over no file that is there."""
    campaign = session.campaign
    samples = _samples_folder()
    with session.transaction() as transaction:
        # The campaign file that `init` writes says nothing, and so may give way.
        replaced = {CAMPAIGN: NEW_CAMPAIGN} if read_bytes(campaign.folder / CAMPAIGN) == NEW_CAMPAIGN else {}
        files = [file for file in _sample_files(samples) if file in replaced or _has_room_for(campaign, file)]
        transaction.result = result = SamplesAdded(files)
        for file in files:
            transaction.files.write(campaign.folder / file, replaced.get(file), read_bytes(samples / file))
    return result


def add_sample_of(session: Session, game: str) -> Created:
    """Copy in one sample character of a game, under a free file name."""
    system = session.campaign.system(game)
    folders = (_samples_folder(), _samples_folder() / _MORE_GAMES)
    documents = [session.campaign.document(folder / name) for folder in folders for name in toml_names(folder)]
    samples = [document for document in documents if document.data.get("system") == system.name]
    if not samples:
        raise Refusal(f"{system.title} has no sample; the games that are built in do")
    fullest = max(samples, key=lambda document: len(document.raw))
    return save_new(session, str(fullest.data["name"]), fullest, session.campaign.here)


def _sample_files(samples: Path) -> list[str]:
    inner = [path for path in samples.iterdir() if path.is_dir() and not has_campaign_file(path)]
    folders = ["", *sorted(path.name for path in inner if is_folder_name(path.name))]
    files = [in_folder(folder, name) for folder in folders for name in toml_names(samples / folder)]
    return [file for file in files if file != ENCOUNTER]


def _has_room_for(campaign: CampaignFolder, file: str) -> bool:
    folder, _, name = file.rpartition("/")
    if folder and not is_open_to_sheets(campaign, folder):
        return False
    return name not in map(fold, toml_names(campaign.folder / folder))


def _samples_folder() -> Path:
    package = Path(__file__).parent.parent
    installed = package / "samples"
    return installed if installed.is_dir() else package.parent / "sheets"  # In a checkout.
