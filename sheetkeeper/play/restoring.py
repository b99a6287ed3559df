"""Deleting sheets, and bringing them or their earlier versions back."""

from itertools import zip_longest
from typing import NamedTuple

from sheetkeeper.play.lookup import NoSuchCharacter, find, stated_name
from sheetkeeper.play.session import Session, Step
from sheetkeeper.store.backups import Backup
from sheetkeeper.store.campaign import Campaign, Sheet
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import CAMPAIGN, ENCOUNTER, toml_names
from sheetkeeper.store.toml.document import FileError, TooNew
from sheetkeeper.store.transaction import saving
from sheetkeeper.words import fold, from_parting, matching


class Version(NamedTuple):
    backup: Backup
    content: bytes
    difference: str


def delete(session: Session, file: str) -> None:
    with session.step(f"deleting {file}") as step:
        _replace(step, file, None)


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
    newer = read_bytes(campaign.folder / file)
    seen, found = {newer}, []
    for backup in campaign.backups.of(file):
        if (content := read_bytes(backup.path)) and content not in seen:
            found.append(Version(backup, content, _difference(content, newer) if newer else "the last version"))
            seen.add(newer := content)
    return found


def keep_seen(campaign: Campaign, sheet: Sheet) -> None:
    """Back up a version that the app has shown, though it was written elsewhere."""
    with saving(campaign):
        campaign.backups.keep(sheet.ref.file, sheet.document.raw)


def restore(session: Session, file: str, version: Version) -> None:
    """What the file holds now becomes a backup in its turn."""
    with session.step(f"restoring {file}") as step:
        _replace(step, file, version.content)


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
    return stated_name(data)


def _difference(content: bytes, newer: bytes) -> str:
    """A few of the lines that tell a version from the next newer one, each from just before where they part."""
    old, new = (each.decode("utf-8-sig", "replace").splitlines() for each in (content, newer))
    in_old, in_new = set(old), set(new)
    only_old = [line for line in old if line not in in_new and line.strip()]
    only_new = [line for line in new if line not in in_old and line.strip()]
    changed = [
        " ".join(from_parting(line, other, 24).split())[:48]
        for line, other in zip_longest(only_old[:3], only_new[: len(only_old[:3])], fillvalue="")
    ]
    lacking = [f"without {' '.join(line.split())[:48]}" for line in only_new[:3]]
    return " · ".join(changed or lacking) or "another order or spacing"
