"""Making, changing and deleting prepared encounters."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from sheetkeeper.engine.edits import ABSENT, Edit
from sheetkeeper.errors import Refusal
from sheetkeeper.play import encounter, renames, roster
from sheetkeeper.play.combatants import Combatant, combatants
from sheetkeeper.play.prepared import Listed, called, names_in, read
from sheetkeeper.play.results import PreparedDeleted, PreparedSaved
from sheetkeeper.play.session import Session
from sheetkeeper.store.blank_sheet import free_file_name
from sheetkeeper.store.campaign import CampaignFolder, stated
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.encounter import Encounter
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import ENCOUNTERS, toml_names
from sheetkeeper.store.prepared import Part, Prepared
from sheetkeeper.store.toml.document import Document
from sheetkeeper.words import counted, fold, one_line

LONGEST_NAME = 100


def create(session: Session, name: str) -> PreparedSaved:
    """An empty one, to be filled with `add`."""
    if existing := called(session.campaign, name):
        raise Refusal(f"{existing.name} is prepared already")
    return _change(session, _new_path(session.campaign, name), lambda prepared: [], new_name=name)


def save(session: Session, name: str) -> PreparedSaved:
    """Keep everyone in the encounter who is not of the party, in place of those whom that name has had."""
    campaign = session.campaign

    def edits(prepared: Prepared) -> list[Edit]:
        parts = _parts_of(campaign)
        if not parts:
            raise Refusal("there is nobody to keep but the party; add the others first")
        last_first = reversed(range(len(prepared.parts)))
        removals = [edit for position in last_first for edit in prepared.put(("combatants", position), ABSENT)]
        return removals + prepared.adding(parts, 0)

    if existing := called(campaign, name):
        return _change(session, existing.path, edits)._replace(has_replaced=True)
    return _change(session, _new_path(campaign, name), edits, new_name=name)


def add(session: Session, path: Path, file: str, copies: int) -> PreparedSaved:
    """Add a character itself, or copies of it. These go with any plain copies that are there.

    Where the party plays several games, the first to be added settles which of its members come along.
    """
    sheet = session.campaign.sheet(CharacterRef(file))
    encounter.require_possible(copies)
    renames.keep_seen(session.campaign, sheet)

    def edits(prepared: Prepared) -> list[Edit]:
        for position, part in enumerate(prepared.parts):
            if copies and part.count_given and part == Part(file, part.count_given):
                return prepared.put(("combatants", position, "count"), part.count_given + copies)
            if not copies and part.count_given == 0 and part.file == file:
                raise Refusal(f"{sheet.name} is in it already; give a number to add copies")
        adding = prepared.adding([Part(file, copies)], len(prepared.parts))
        if prepared.parts or prepared.game or not _plays_several_games(session.campaign):
            return adding
        return prepared.put(("party",), sheet.character.system.name) + adding

    return _change(session, path, edits)


def recount(session: Session, path: Path, position: int, seen: Part, count: int) -> PreparedSaved:
    """Have so many of one part. With none, it goes."""
    if count > 1 and seen.count_given == 0:
        raise Refusal("that is a character itself; to add copies, type its name and a number")
    if count < 1:
        return _change_part(session, path, position, seen, (), ABSENT)
    return _change_part(session, path, position, seen, ("count",), count)


def set_note(session: Session, path: Path, position: int, seen: Part, note: str) -> PreparedSaved:
    return _change_part(session, path, position, seen, ("note",), note or ABSENT)


def delete(session: Session, doomed: Listed) -> PreparedDeleted:
    result = PreparedDeleted(doomed.name)
    with session.transaction(result) as transaction:
        transaction.files.write(doomed.path, read_bytes(doomed.path), None)
    return result


def _plays_several_games(campaign: CampaignFolder) -> bool:
    return len({sheet.character.system.name for sheet in roster.party(campaign)}) > 1


def _new_path(campaign: CampaignFolder, name: str) -> Path:
    if not 0 < len(name.strip()) <= LONGEST_NAME:
        raise Refusal(f"give it a name, of {LONGEST_NAME} characters at most")
    folder = campaign.folder / ENCOUNTERS
    return folder / free_file_name(name, toml_names(folder))


def _change_part(
    session: Session, path: Path, position: int, seen: Part, keys: tuple[str, ...], value: object
) -> PreparedSaved:
    def edits(prepared: Prepared) -> list[Edit]:
        if prepared.parts[position : position + 1] != [seen]:
            raise Refusal(f"{path.name} has changed meanwhile; try again")
        return prepared.put(("combatants", position, *keys), value)

    return _change(session, path, edits)


def _change(session: Session, path: Path, edits: Callable[[Prepared], list[Edit]], new_name: str = "") -> PreparedSaved:
    """Edit a file as it is under the lock. With `new_name`, it is made first."""
    campaign = session.campaign
    with session.transaction() as transaction:
        old = _blank(path, new_name) if new_name else read(campaign, path)
        document, _ = old.document.edited(edits(old))
        new = Prepared(document)
        transaction.files.write(path, None if new_name else old.document.raw, document.raw)
        names = [name for part in new.parts for name in names_in(campaign, part)]
        transaction.result = result = PreparedSaved(new.name, path, counted(names))
    return result


def _blank(path: Path, name: str) -> Prepared:
    empty = Prepared(Document(path, b""))
    document, _ = empty.document.edited(empty.put(("name",), one_line(name).strip()))
    return Prepared(document)


def _parts_of(campaign: CampaignFolder) -> list[Part]:
    """Those in the encounter who are not of the party, with copies that are alike counted together."""
    now = campaign.encounter()
    parts: dict[str, Part] = {}
    for combatant in combatants(campaign):
        if _is_of_party(combatant):
            continue
        part = _fresh(now, combatant)
        likeness = repr(part)
        if earlier := parts.get(likeness):
            part = part._replace(count_given=(earlier.count_given or 0) + 1)
        parts[likeness] = part
    return list(parts.values())


def _is_of_party(combatant: Combatant) -> bool:
    if combatant.sheet:
        return roster.is_of_party(combatant.sheet)
    return not combatant.ref.copy and roster.lies_with_party(combatant.ref.file)


def _fresh(now: Encounter, combatant: Combatant) -> Part:
    """A combatant without its wounds, its timed effects and its number."""
    record = combatant.record
    part = Part(record.ref.file, 0, side=record.side, note=record.note)
    if not record.ref.copy:
        return part
    name = stated("name", record.overlay.differs)
    if not name:
        name = next((each for each in (record.name, combatant.unnumbered) if each in now.numbered), "")
    if not name and combatant.unnumbered == record.name:  # A label that was written by hand.
        name = record.name
    overlay = record.overlay._replace(differs=dict(_lasting(record.overlay.differs)))
    return part._replace(count_given=1, name=name, overlay=overlay)


def _lasting(differs: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for key, value in differs.items():
        if fold(key) == "effects" and isinstance(value, list):
            if untimed := [each for each in value if not _is_timed(each)]:
                yield key, untimed
        elif fold(key) != "name":
            yield key, value


def _is_timed(effect: object) -> bool:
    return isinstance(effect, dict) and "rounds" in map(fold, effect)
