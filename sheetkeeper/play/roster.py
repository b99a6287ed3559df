"""A campaign's characters as a whole: listing, creating and duplicating them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sheetkeeper import dice
from sheetkeeper.engine.sheet.changes import write
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.creation import randomised, starting_data
from sheetkeeper.errors import Refusal
from sheetkeeper.play.assignments import assigned
from sheetkeeper.play.session import Session, Step
from sheetkeeper.store.blank_sheet import blank_sheet, free_file_name
from sheetkeeper.store.campaign import Campaign, NotASheet, Sheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.files import changed_at, read_bytes
from sheetkeeper.store.folders import ENCOUNTER, toml_names
from sheetkeeper.store.toml.document import Document, FileError
from sheetkeeper.words import fold


class Listed(NamedTuple):
    file: str
    sheet: Sheet | None
    error: FileError | None

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else self.file[:-5]


def listed(campaign: Campaign, file: str) -> Listed | None:
    """None for a file that is not a sheet."""
    try:
        sheet = campaign.sheet(Ref(file))
    except NotASheet:
        return None
    except FileError as error:
        return Listed(file, None, error)
    return Listed(file, sheet, sheet.error)


def everyone(campaign: Campaign) -> Iterator[Listed]:
    return filter(None, (listed(campaign, file) for file in campaign.sheet_files()))


def newest(campaign: Campaign) -> str | None:
    """The sheet that was changed last."""
    files = sorted(campaign.sheet_files(), key=lambda file: (changed_at(campaign.folder / file), file), reverse=True)
    return next((file for file in files if listed(campaign, file)), None)


def create(
    session: Session, game: str, name: str, assignments: Sequence[str] = (), luck: dice.Source | None = None
) -> Ref:
    """With `luck`, a random character."""
    campaign, name = session.campaign, name.strip()
    if not name:
        raise Refusal("a character needs a name")
    system = campaign.system(game)
    settings = campaign.settings(system, sound=luck is not None)
    document = Document(Path("the new sheet"), blank_sheet(system, starting_data(system, name)).encode())
    character = Character(system, document.data, settings.rules)
    edits = randomised(character, settings, luck) if luck else []
    edits += assigned(campaign, character.after(edits), assignments)
    if problems := character.after(edits).problems:
        raise Refusal("\n".join(problem.message for problem in problems))
    with session.step(f"creating {name}") as step:
        return _add(step, name, document.edited(edits)[0].raw)


def duplicate(session: Session, file: str) -> Ref:
    with session.step() as step:
        sheet = session.campaign.sheet(Ref(file))
        step.label, name = f"duplicating {sheet.name}", f"{sheet.name} copy"
        return _add(step, name, sheet.document.edited(write(sheet.character, ("name",), name))[0].raw)


def add_samples(session: Session) -> None:
    """Copy in the samples and their catalogue, but over no file that is there."""
    package = Path(__file__).parent.parent
    samples = package / "samples" if (package / "samples").is_dir() else package.parent / "sheets"  # In a checkout.
    with session.step("adding the samples") as step:
        taken = {fold(name) for name in [ENCOUNTER, *toml_names(session.campaign.folder)]}
        for name in toml_names(samples):
            if name not in taken:
                step.files.write(session.campaign.folder / name, None, read_bytes(samples / name))


def _add(step: Step, name: str, content: bytes) -> Ref:
    file = free_file_name(name, toml_names(step.campaign.folder))
    step.files.write(step.campaign.folder / file, None, content)
    return Ref(file)
