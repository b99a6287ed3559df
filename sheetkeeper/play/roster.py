"""A campaign's characters as a whole: listing, creating, duplicating, deleting and restoring them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sheetkeeper import dice
from sheetkeeper.engine.changes import write
from sheetkeeper.engine.character import Character
from sheetkeeper.engine.creation import randomised, starting_data
from sheetkeeper.errors import Refusal
from sheetkeeper.play.assignments import assigned
from sheetkeeper.play.lookup import NoSuchCharacter, find
from sheetkeeper.play.session import Session, Step
from sheetkeeper.store.backups import Backup
from sheetkeeper.store.blank_sheet import blank_sheet, free_file_name
from sheetkeeper.store.campaign import Campaign, NotASheet, Sheet
from sheetkeeper.store.document import Document, FileError, TooNew
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.files import changed_at, read_bytes
from sheetkeeper.store.folders import CAMPAIGN, ENCOUNTER, toml_names
from sheetkeeper.words import fold, matching


class Listed(NamedTuple):
    file: str
    sheet: Sheet | None
    error: FileError | None

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else self.file[:-5]


class Version(NamedTuple):
    backup: Backup
    content: bytes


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


def delete(session: Session, file: str) -> None:
    with session.step(f"deleting {file}") as step:
        _replace(step, file, None)


def add_samples(session: Session) -> None:
    """Copy in the samples and their catalogue, but over no file that is there."""
    package = Path(__file__).parent.parent
    samples = package / "samples" if (package / "samples").is_dir() else package.parent / "sheets"  # In a checkout.
    with session.step("adding the samples") as step:
        taken = {fold(name) for name in [ENCOUNTER, *toml_names(session.campaign.folder)]}
        for name in toml_names(samples):
            if name not in taken:
                step.files.write(session.campaign.folder / name, None, read_bytes(samples / name))


def deleted(campaign: Campaign) -> list[str]:
    """The sheets that are gone, but have backups."""
    return sorted(set(campaign.backups.file_names()) - {CAMPAIGN, ENCOUNTER, *toml_names(campaign.folder)})


def find_restorable(campaign: Campaign, typed: str) -> str:
    """As `find`, but among deleted and emptied sheets too."""
    kept = campaign.backups.file_names()
    if exact := [file for file in kept if fold(typed) in (fold(file), fold(file[:-5]))]:
        return exact[0]
    try:
        return find(campaign, typed).file
    except NoSuchCharacter:
        found = matching(typed, deleted(campaign), lambda file: [file[:-5], _last_name(campaign, file)])
        if len(found) != 1:
            raise
        return found[0]


def versions(campaign: Campaign, file: str) -> list[Version]:
    """The backups that differ from the file as it is and from each other, newest first."""
    seen, found = {read_bytes(campaign.folder / file)}, []
    for backup in campaign.backups.of(file):
        if (content := read_bytes(backup.path)) and content not in seen:
            seen.add(content)
            found.append(Version(backup, content))
    return found


def difference(campaign: Campaign, file: str, version: Version) -> str:
    """A few of the lines that tell a version from the file as it is."""
    old = version.content.decode("utf-8-sig", "replace").splitlines()
    now = (read_bytes(campaign.folder / file) or b"").decode("utf-8-sig", "replace").splitlines()
    if not now:
        return f"{len(old)} lines"
    only_old, only_now = set(old) - set(now), set(now) - set(old)
    changed = [" ".join(line.split())[:40] for line in old if line in only_old and line.strip()]
    lacking = [f"without {' '.join(line.split())[:40]}" for line in now if line in only_now and line.strip()]
    return " · ".join((changed or lacking)[:3]) or "another order or spacing"


def restore(session: Session, file: str, version: Version) -> None:
    """What the file holds now becomes a backup in its turn."""
    with session.step(f"restoring {file}") as step:
        _replace(step, file, version.content)


def _add(step: Step, name: str, content: bytes) -> Ref:
    file = free_file_name(name, toml_names(step.campaign.folder))
    step.files.write(step.campaign.folder / file, None, content)
    return Ref(file)


def _replace(step: Step, file: str, content: bytes | None) -> None:
    path = step.campaign.folder / file
    try:
        step.campaign.document(path)
    except FileError as error:
        if isinstance(error, TooNew) or (path.exists() and path.stat().st_size != len(read_bytes(path) or b"")):
            raise  # Not ours to overwrite, or too large to back up.
    step.files.write(path, read_bytes(path), content)


def _last_name(campaign: Campaign, file: str) -> str:
    try:
        data = campaign.document(campaign.backups.of(file)[0].path).data
    except (FileError, IndexError):
        return ""
    return next((str(name) for key, name in data.items() if fold(key) == "name"), "")
