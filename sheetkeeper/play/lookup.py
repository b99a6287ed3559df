"""From what someone typed to the character that they mean."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from sheetkeeper.errors import Refusal
from sheetkeeper.store.campaign import Campaign, NotASheet, Sheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.words import closest, fold, listed, matching, quoted


class NoSuchCharacter(Refusal):
    pass


def as_path(typed: str) -> Path | None:
    """The file that `typed` is the path of, if it looks like a path and there is one."""
    if any(mark in typed for mark in (".", "/", os.sep)):
        with suppress(OSError, ValueError, RuntimeError):
            if (path := Path(typed).expanduser()).is_file():
                return path
    return None


def find(campaign: Campaign, typed: str) -> Ref:
    """By file name, stem, a copy's label, a name, or the start of one. The sheet may still be broken."""
    files, wanted = campaign.sheet_files(), fold(typed)
    by_stem = [file for file in files if typed in (file, file[:-5])]
    by_stem = by_stem or [file for file in files if wanted in (fold(file), fold(file[:-5]))]
    if len(by_stem) == 1 and name_in(campaign, by_stem[0]) is not None:
        return Ref(by_stem[0])

    names = {ref: [ref.copy] for ref in _copies(campaign)}
    if not any(fold(ref.copy) == wanted for ref in names):
        for file in files:
            if _may_hold(campaign, file, wanted) and (name := name_in(campaign, file)) is not None:
                names[Ref(file)] = [name, file[:-5]]
    found = matching(typed, list(names), names.__getitem__)
    if len(found) == 1:
        return found[0]
    if found:
        raise _ambiguous(typed, (ref.copy or f"{names[ref][0]} ({ref.file})" for ref in found))
    if short := _by_initial_and_number(campaign, wanted):
        return short
    near = closest(typed, [file[:-5] for file in files])
    hint = f"; did you mean {near}?" if near else ""
    raise NoSuchCharacter(f"there is no character {quoted(typed)} in {campaign.folder}{hint}")


def find_target(campaign: Campaign, typed: str) -> Sheet:
    """As `find`, but a monster that has copies in the fight is never taken for one of them."""
    path = as_path(typed)
    if path and not path.parent.samefile(campaign.folder):
        raise Refusal(f"{typed} is in another campaign's folder")
    ref = Ref(path.name) if path else find(campaign, typed)
    if not ref.copy and not path and fold(typed) != fold(ref.file):
        copies = [each.ref.copy for each in campaign.encounter().combatants if each.ref.file == ref.file]
        if any(copies):
            raise _ambiguous(typed, [*filter(None, copies), ref.file])
    return campaign.sheet(ref)


def name_in(campaign: Campaign, file: str) -> str | None:
    """The name that a file goes by, or None if it is not a sheet."""
    try:
        data = campaign.sheet_document(file).data
    except NotASheet:
        return None
    except FileError:
        return file[:-5]
    return stated_name(data) or file[:-5]


def stated_name(data: Mapping[str, object]) -> str:
    """Without the cost of reading the whole sheet."""
    return next((str(name) for key, name in data.items() if fold(key) == "name" and str(name).strip()), "")


def _copies(campaign: Campaign) -> list[Ref]:
    with suppress(FileError):  # A broken encounter must not put the sheets out of reach.
        return [combatant.ref for combatant in campaign.encounter().combatants if combatant.ref.copy]
    return []


def _by_initial_and_number(campaign: Campaign, wanted: str) -> Ref | None:
    """`b2` for Bandit 2."""
    letters = wanted.rstrip("0123456789")
    start, number = letters.strip(), wanted[len(letters) :]
    copies = [combatant.ref for combatant in campaign.encounter().combatants] if number else []
    found = [ref for ref in copies if fold(ref.copy).startswith(start) and ref.copy.endswith(f" {number}")]
    if start and len(found) > 1:
        raise _ambiguous(wanted, (ref.copy for ref in found))
    return found[0] if start and found else None


def _may_hold(campaign: Campaign, file: str, wanted: str) -> bool:
    """Looking at the raw text first spares parsing hundreds of sheets. A backslash could spell any letter."""
    with suppress(OSError):
        text = (read_bytes(campaign.folder / file) or b"").decode("utf-8", "replace")
        return wanted in fold(file + text) or "\\" in text
    return True


def _ambiguous(typed: str, candidates: Iterable[str]) -> Refusal:
    return Refusal(f"{quoted(typed)} is ambiguous: it could be {listed(candidates)}")
