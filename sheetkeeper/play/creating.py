"""Making sheets: a new one, or a duplicate."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from sheetkeeper import dice
from sheetkeeper.engine.fields.base import Understood
from sheetkeeper.engine.rules.tables import drawn_for_new
from sheetkeeper.engine.sheet.changes import write
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.creation import randomised, starting_data
from sheetkeeper.engine.system import System
from sheetkeeper.errors import Refusal
from sheetkeeper.play.assignments import Assignment, assigned, plain_settings
from sheetkeeper.play.new_sheets import add_new, is_open_to_sheets, save_new
from sheetkeeper.play.results import Created, Duplicated
from sheetkeeper.play.roster import PARTY
from sheetkeeper.play.session import Session
from sheetkeeper.store.blank_sheet import blank_sheet
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.folders import (
    has_campaign_file,
)
from sheetkeeper.store.toml.document import Document
from sheetkeeper.words import fold

_UNSAVED = Path("the new sheet")


def create(
    session: Session,
    game: str,
    name: str,
    assignments: Iterable[Assignment] = (),
    luck: dice.Source | None = None,
    bio: Sequence[tuple[str, ...]] | None = None,
    folder: str | None = None,
) -> Created:
    """Write a new sheet, in `folder` or else where the user is.

    With `luck`, it is a random character. `bio` has paths in place of the game's usual bio.
    """
    name = _required(name)
    _, document = drafted(session.campaign, session.campaign.system(game), name, assignments, luck, bio)
    return save_new(session, name, document, session.campaign.here if folder is None else folder)


def drafted(
    campaign: CampaignFolder,
    system: System,
    name: str,
    assignments: Iterable[Assignment],
    luck: dice.Source | None = None,
    bio: Sequence[tuple[str, ...]] | None = None,
) -> tuple[Character, Document]:
    """A new character and its file, which is not written yet."""
    rules = campaign.rules(system, sound=luck is not None)
    data = starting_data(system, name)
    if bio is not None:
        data["bio"] = _blank_bio(bio)
    blank = written_out(system, data)
    character = Character(system, blank.data, rules.rules)
    edits = []
    if luck:
        assignments = list(assignments)
        edits = randomised(character, rules, luck)
        chosen = plain_settings(character, assignments)  # The tables go by these.
        edits += assigned(campaign, character.after(list(edits)), chosen.values()).edits
        edits += drawn_for_new(character.after(list(edits)), luck, chosen)
    edits += assigned(campaign, character.after(edits), assignments).edits
    if problems := character.after(edits).problems:
        raise Refusal("\n".join(problem.message for problem in problems))
    document, _ = blank.edited(edits)
    return character.after(edits), document


def create_from(session: Session, character: Character, name: str) -> Created:
    """Write a new sheet with all of a character's data, under that name."""
    name = _required(name)
    document = written_out(character.system, {**character.data, "name": name})
    return save_new(session, name, document, session.campaign.here)


def players_folder(campaign: CampaignFolder) -> str:
    """Where a player's new character goes: where the user is, or from the top in `party/` if there is that folder."""
    if campaign.here or not has_campaign_file(campaign.folder):
        return campaign.here
    folders = [path.name for path in campaign.folder.iterdir() if fold(path.name) == PARTY and path.is_dir()]
    return next((folder for folder in folders if is_open_to_sheets(campaign, folder)), "")


def written_out(system: System, data: Mapping[str, object]) -> Document:
    """The file that a new sheet with this data would be. It is refused if it is past the limits of a sheet."""
    return Document(_UNSAVED, blank_sheet(system, data).encode())


def _required(name: str) -> str:
    if not name.strip():
        raise Refusal("a character needs a name")
    return name.strip()


def _blank_bio(paths: Sequence[tuple[str, ...]]) -> dict[str, Understood]:
    """A blank field at each path. One that another path leads through is a section."""
    bio: dict[str, Understood] = {}
    for *sections, key in filter(None, paths):
        table = bio
        for section in sections:
            table[section] = table.get(section) or {}
            table = table[section]
        table.setdefault(key, "")
    return bio


def duplicate(session: Session, file: str) -> Duplicated:
    session.follow_renames()
    with session.transaction() as transaction:
        sheet = session.campaign.sheet(CharacterRef(file))
        name = f"{sheet.name} copy"
        document, _ = sheet.document.edited(write(sheet.character, ("name",), name))
        transaction.result = result = Duplicated(add_new(transaction, name, document, sheet.ref.folder), sheet.name)
    return result
