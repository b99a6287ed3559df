"""Starting a prepared encounter."""

from collections.abc import Sequence
from pathlib import Path

from sheetkeeper.engine.edits import Edit
from sheetkeeper.errors import Refusal
from sheetkeeper.play import encounter, encounter_story, renames, roster
from sheetkeeper.play.arrivals import Arrival, joining
from sheetkeeper.play.combatants import combatants
from sheetkeeper.play.prepared import arrival_of, game_of, read
from sheetkeeper.play.results import PassedOver, PreparedStarted
from sheetkeeper.play.session import Session
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import stem_of
from sheetkeeper.store.encounter import Encounter
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.prepared import Prepared
from sheetkeeper.store.toml.document import Document, FileError
from sheetkeeper.words import counted


def has_been_played(campaign: CampaignFolder) -> bool:
    """Whether there is more to the encounter than a party that waits."""
    now = campaign.encounter()
    return now.round > 1 or bool(now.numbered) or any(each.is_foe for each in combatants(campaign))


def is_over(campaign: CampaignFolder) -> bool:
    """Whether the encounter has been played, and no foe in it still stands."""
    foes = [each for each in combatants(campaign) if each.is_foe]
    return has_been_played(campaign) and all(each.is_out for each in foes)


def start(session: Session, path: Path, *, ending: bool) -> PreparedStarted:
    """Bring in the party and those who were prepared: to the encounter as it is, or after `ending` that."""
    campaign = session.campaign
    session.follow_renames()
    with session.transaction() as transaction:
        prepared = read(campaign, path)
        now = campaign.encounter()
        is_under_way = not ending and has_been_played(campaign)
        stage = Encounter(Document(now.document.path, b"")) if ending else now
        arrivals, passed_over = _arrivals(campaign, prepared, stage)
        edits = joining(stage, arrivals)
        if not is_under_way:
            edits += stage.put(("name",), prepared.name)
        ended = None
        if ending:
            ended = encounter.wind_up(session, transaction)
            _replace_encounter(transaction, stage, edits)
            encounter_story.tell_beginning(session, transaction, [], arrivals, prepared.name)
        else:
            transaction.files.edit(now.document.path, edits)
            encounter_story.tell_arrivals(session, transaction, arrivals, prepared.name)
        who = counted(name for each in arrivals for name in each.names)
        transaction.result = result = PreparedStarted(prepared.name, who, is_under_way, ended, passed_over)
    for arrival in arrivals:
        renames.keep_seen(campaign, arrival.sheet)
    return result


def _replace_encounter(transaction: Transaction, blank: Encounter, edits: Sequence[Edit]) -> None:
    document, _ = blank.document.edited(edits)
    transaction.files.write(document.path, read_bytes(document.path), document.raw)


def _arrivals(campaign: CampaignFolder, prepared: Prepared, stage: Encounter) -> tuple[list[Arrival], list[PassedOver]]:
    """The party and then the others, but for whoever is there already; and those who cannot come."""
    game = game_of(campaign, prepared)
    passed_over = []
    for each in roster.everyone(campaign):
        if each.error and not each.sheet and roster.lies_with_party(each.file):
            passed_over.append(PassedOver(each.name, each.error.brief))
    wanted = [Arrival(sheet) for sheet in roster.party(campaign) if game in ("", sheet.character.system.name)]
    for position, part in enumerate(prepared.parts):
        try:
            wanted.append(arrival_of(campaign, prepared, position))
        except FileError as error:
            passed_over.append(PassedOver(part.name or stem_of(part.file), error.brief))

    arrivals = []
    present = {record.ref for record in stage.records}
    for arrival in wanted:
        if arrival.copies or arrival.sheet.ref not in present:
            arrivals.append(arrival)
        if not arrival.copies:
            present.add(arrival.sheet.ref)
    if not arrivals:
        reasons = "".join(f"; {each.reason}" for each in passed_over)
        raise Refusal(f"{prepared.name} has nobody to bring in{reasons}")
    return arrivals, passed_over
