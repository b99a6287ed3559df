"""Finding what two people's versions have left to merge."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from sheetkeeper.merge.logs import is_marker
from sheetkeeper.merge.markers import line_of_conflict
from sheetkeeper.play.miscounts import Histories, WrongPool, recent_histories, wrong_pools
from sheetkeeper.play.overdrafts import Dispute, disputes
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.conflicted_copies import conflicted_copies
from sheetkeeper.store.folders import ENCOUNTER, ENCOUNTERS, SYSTEMS
from sheetkeeper.store.log import OUT_OF_ORDER, lines_in
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.words import listed

_ADVICE = "run sheetkeeper merge"


def copies_in(campaign: CampaignFolder) -> dict[Path, list[Path]]:
    """The conflicted copies of the campaign's files, by the file that they are of."""
    folders = [*campaign.tree().names, SYSTEMS]
    if campaign.has_subfolder(ENCOUNTERS):
        folders.append(ENCOUNTERS)
    copies: dict[Path, list[Path]] = {}
    for folder in folders:
        copies |= conflicted_copies(campaign.folder / folder)
    by_file: dict[Path, list[Path]] = {}
    for path, each in copies.items():
        if path.suffix.lower() == ".toml" or path == campaign.log.path:
            by_file.setdefault(_present_path(campaign, path), []).extend(each)
    return by_file


def _present_path(campaign: CampaignFolder, path: Path) -> Path:
    """A sheet may have been renamed since its copy was made."""
    if path.exists():
        return path
    file = campaign.file_of(path)
    for rename in campaign.log.renames_since(0):
        if rename.renamed_from == file:
            file = rename.sheet
    return campaign.path_of(file) if file in campaign.sheet_files() else path


def marked_files(campaign: CampaignFolder) -> dict[Path, int]:
    """The TOML files with conflict markers, each with the line of its first."""
    marked = {}
    for file in campaign.toml_files():
        path = campaign.listed_path(file)
        with suppress(OSError):
            if line := line_of_conflict(campaign.content(path) or b""):
                marked[path] = line
    return marked


def log_fault(lines: Iterable[bytes]) -> tuple[int, str] | None:
    """The first of some lines of the log that is a conflict marker, or that repeats an entry."""
    seen: set[int] = set()
    for number, line in enumerate(lines, start=1):
        if not line.startswith(b"{") and is_marker(line):
            return number, "this is a conflict from git"
        fingerprint = hash(line.strip())
        if fingerprint in seen and b'"id"' in line:
            return number, "this entry is in the log twice"
        seen.add(fingerprint)
    return None


def pools_to_correct(campaign: CampaignFolder, histories: Histories) -> list[WrongPool]:
    """The wrong pools, but for those that a copy of their file may yet put right, or that are in dispute."""
    copies = copies_in(campaign)
    disputed = {dispute.pool for dispute in disputes(campaign, histories)}
    wrong = [each for each in wrong_pools(campaign, histories) if each.pool not in disputed]
    return [each for each in wrong if file_of(campaign, each.sheet.ref) not in copies]


def disputes_to_settle(campaign: CampaignFolder, histories: Histories) -> list[Dispute]:
    """They wait until all files are merged, since a thing can have gone to anyone."""
    found = list(disputes(campaign, histories))
    return [] if not found or copies_in(campaign) or marked_files(campaign) else found


def is_anything_recent(campaign: CampaignFolder) -> bool:
    """Whether there is something to merge, by all but the older part of the log."""
    if copies_in(campaign) or b"\n>>>>>>> " in campaign.log.recent_bytes():
        return True
    histories = recent_histories(campaign)
    return bool(marked_files(campaign)) or any(wrong_pools(campaign, histories)) or any(disputes(campaign, histories))


def problems(campaign: CampaignFolder) -> Iterator[FileError]:
    for original, copies in copies_in(campaign).items():
        for copy in copies:
            yield FileError(copy, [(1, f"this is a conflicted copy of {original.name}; {_ADVICE}")])
    for path, line in marked_files(campaign).items():
        yield FileError(path, [(line, f"this is a conflict from git; {_ADVICE}")])
    end_of_log = lines_in(campaign.log.path, last_bytes=OUT_OF_ORDER)  # That is where a pull leaves its marks.
    if log_fault(end_of_log) and (fault := log_fault(lines_in(campaign.log.path))):
        line, what = fault
        yield FileError(campaign.log.path, [(line, f"{what}; {_ADVICE}")])
    histories = recent_histories(campaign)
    for wrong in pools_to_correct(campaign, histories):
        message = (
            f"{wrong.sheet.name} has {wrong.label} {wrong.now}, but the log makes it {wrong.due}, "
            f"since a merge missed or doubled a change; {_ADVICE}"
        )
        line = 1 if wrong.sheet.ref.copy else wrong.sheet.document.line(wrong.path)
        yield FileError(file_of(campaign, wrong.sheet.ref), [(line, message)])
    for dispute in disputes_to_settle(campaign, histories):
        receivers = listed(dict.fromkeys(gift.character for gift in dispute.gifts), "and")
        message = f"{dispute.giver} gave {dispute.thing} to {receivers}, but was {dispute.overdraft.lack} short"
        yield FileError(file_of(campaign, dispute.pool.ref), [(1, f"{message}; {_ADVICE}")])


def file_of(campaign: CampaignFolder, ref: CharacterRef) -> Path:
    """The file that holds what a character has."""
    return campaign.folder / ENCOUNTER if ref.copy else campaign.path_of(ref.file)
