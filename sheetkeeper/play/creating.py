"""Making sheets: a new one, a duplicate, or the samples."""

from collections.abc import Iterable
from pathlib import Path

from sheetkeeper import dice
from sheetkeeper.engine.sheet.changes import write
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.creation import randomised, starting_data
from sheetkeeper.errors import Refusal
from sheetkeeper.play.assignments import Assignment, assigned
from sheetkeeper.play.results import Created, Duplicated, SamplesAdded
from sheetkeeper.play.session import Session
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.store.blank_sheet import blank_sheet, free_file_name
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import ENCOUNTER, toml_names
from sheetkeeper.store.toml.document import Document
from sheetkeeper.words import fold


def create(
    session: Session, game: str, name: str, assignments: Iterable[Assignment] = (), luck: dice.Source | None = None
) -> Created:
    """Write a new sheet. With `luck`, it is a random character."""
    campaign = session.campaign
    name = name.strip()
    if not name:
        raise Refusal("a character needs a name")
    system = campaign.system(game)
    rules = campaign.rules(system, sound=luck is not None)
    blank = Document(Path("the new sheet"), blank_sheet(system, starting_data(system, name)).encode())
    character = Character(system, blank.data, rules.rules)
    edits = randomised(character, rules, luck) if luck else []
    edits += assigned(campaign, character.after(edits), assignments).edits
    if problems := character.after(edits).problems:
        raise Refusal("\n".join(problem.message for problem in problems))
    document, _ = blank.edited(edits)
    session.follow_renames()  # Before the new sheet can take the name that a renamed file had.
    with session.transaction() as transaction:
        transaction.result = result = Created(_add(transaction, name, document), name)
    return result


def duplicate(session: Session, file: str) -> Duplicated:
    session.follow_renames()
    with session.transaction() as transaction:
        sheet = session.campaign.sheet(CharacterRef(file))
        name = f"{sheet.name} copy"
        document, _ = sheet.document.edited(write(sheet.character, ("name",), name))
        transaction.result = result = Duplicated(_add(transaction, name, document), sheet.name)
    return result


def add_samples(session: Session) -> SamplesAdded:
    """Copy in the samples and their catalogue, but over no file that is there."""
    folder = session.campaign.folder
    samples = _samples_folder()
    with session.transaction() as transaction:
        taken = {fold(name) for name in [ENCOUNTER, *toml_names(folder)]}
        transaction.result = result = SamplesAdded([name for name in toml_names(samples) if name not in taken])
        for name in result.files:
            transaction.files.write(folder / name, None, read_bytes(samples / name))
    return result


def _samples_folder() -> Path:
    package = Path(__file__).parent.parent
    installed = package / "samples"
    return installed if installed.is_dir() else package.parent / "sheets"  # In a checkout.


def _add(transaction: Transaction, name: str, document: Document) -> CharacterRef:
    campaign = transaction.campaign
    file = free_file_name(name, toml_names(campaign.folder))
    transaction.files.write(campaign.path_of(file), None, document.raw)
    return CharacterRef(file)
