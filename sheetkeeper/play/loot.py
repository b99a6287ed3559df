"""Giving things, looting the fallen, and the stash that the party shares."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from sheetkeeper.engine.edits import Edit, Put
from sheetkeeper.engine.rules import giving
from sheetkeeper.engine.rules.giving import Gift, Lot
from sheetkeeper.engine.rules.typed_names import find_entry
from sheetkeeper.engine.sheet.character import Character, EntryRef
from sheetkeeper.engine.system import System
from sheetkeeper.errors import Refusal
from sheetkeeper.play.combatants import Combatant, combatants
from sheetkeeper.play.lookup import find_target
from sheetkeeper.play.results import Acted
from sheetkeeper.play.session import Session
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.folders import STASH_FILE, toml_names
from sheetkeeper.store.toml.document import Document
from sheetkeeper.words import fold, listed, matching

STASH = "Stash"


class Share(Record):
    """What is asked of one entry."""

    entry: EntryRef
    amount: int | None = None  # None for all of it.


def _is_stash_file(ref: CharacterRef) -> bool:
    return not ref.copy and fold(ref.file) == STASH_FILE


def stash(campaign: CampaignFolder) -> CharacterRef:
    """The stash, whether or not anything has been put there yet."""
    refs = map(CharacterRef, toml_names(campaign.folder))
    return next(filter(_is_stash_file, refs), CharacterRef(STASH_FILE))


def is_stash(campaign: CampaignFolder, ref: CharacterRef) -> bool:
    """Whether a sheet only holds things. A character may have had the stash's file name first."""
    with suppress(Refusal):
        return _is_stash_file(ref) and campaign.sheet(ref).is_stash
    return False


def find_holder(campaign: CampaignFolder, typed: str) -> CharacterRef:
    """The stash, or whom a name stands for as a target."""
    return stash(campaign) if fold(typed) == fold(STASH) else find_target(campaign, typed)


def is_unmade(campaign: CampaignFolder, ref: CharacterRef) -> bool:
    """Whether this is the stash, and it has no file yet."""
    return _is_stash_file(ref) and not campaign.path_of(ref.file).exists()


def give(
    session: Session, shares: Mapping[CharacterRef, Sequence[Share] | None], receiver: CharacterRef, note: str = ""
) -> Acted:
    """Move things from some characters to one, all in one step. None in place of shares is all that one has."""
    session.follow_renames()
    receiver = session.followed(receiver)
    with session.transaction() as transaction:
        givers = [transaction.fresh(session.followed(ref)).sound() for ref in shares]
        if not givers:
            raise Refusal("there is nothing to give")
        is_new = is_unmade(session.campaign, receiver)
        taker = _empty_stash(session.campaign, givers[0]) if is_new else transaction.fresh(receiver).sound()

        receiving: list[Edit] = []
        holder = taker.character
        entries = []
        for giver, asked in zip(givers, shares.values(), strict=True):
            _require_fit(giver, taker)
            lots = _lots(giver, asked)
            edits = giving.giving_up(giver.character, lots)
            transaction.change(giver.ref, edits)
            arriving = giving.receiving(holder, _gifts(giver, lots, edits))
            receiving += arriving
            filled = holder.after(arriving)

            text = f"took {listed(lots, 'and', len(lots))} from {giver.name}"
            things = [f"{lot.entry.name} ×{lot.amount}" for lot in lots]
            entry = session.clock.entry("loot", taker)
            entry = entry._replace(what="Loot", target=giver.name, text=text, things=things, note=note)
            entry = entry._replace(giver=list(giver.ref))
            gave = transaction.counts(entry, giver.ref, giver.character, transaction.fresh(giver.ref).character)
            entries.append(entry._replace(gave=gave, counts=transaction.counts(entry, taker.ref, holder, filled)))
            holder = filled

        _receive(transaction, taker, receiving, is_new=is_new)
        transaction.result = result = Acted([transaction.log(entry) for entry in entries])
    return result


def can_be_looted(sheet: Sheet) -> bool:
    return sheet.character.is_out and not sheet.character.problems and bool(giving.loot_on(sheet.character))


def fallen_foes(everyone: Sequence[Combatant]) -> list[Sheet]:
    """Those who can be looted."""
    return [each.sheet for each in everyone if each.sheet and each.is_foe and can_be_looted(each.sheet)]


def unlooted(campaign: CampaignFolder) -> list[Sheet]:
    """The fallen copies, whose things would go with the encounter."""
    return [sheet for sheet in fallen_foes(combatants(campaign)) if sheet.ref.copy]


def amounts(givers: Sequence[Sheet]) -> Counter[str]:
    """How many things of each name some characters have between them."""
    found: Counter[str] = Counter()
    for giver in givers:
        for lot in giving.loot_on(giver.character):
            found[lot.entry.name] += lot.amount
    return found


def summary(givers: Sequence[Sheet]) -> list[str]:
    return [giving.counted(name, amount) for name, amount in amounts(givers).items()]


def typed_thing(character: Character, typed: str) -> EntryRef:
    """One of a character's things, by its name, the start of that, or its number."""
    keys = _lists_of_things(character.system)
    named = matching(typed, giving.things(character), lambda entry: [entry.name])
    holding = list(dict.fromkeys(entry.key for entry in named))
    if len(holding) > 1:
        raise Refusal(f"{typed} could be in {listed(holding)}; give its number, as in {holding[0]}.1")
    refusals = []
    for key in holding or keys:
        try:
            return find_entry(character, key, typed)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _lists_of_things(system: System) -> list[str]:
    keys = list(system.lists_of_things)
    if not keys:
        raise Refusal(f"{system.title} has no lists of things to give")
    return keys


def _require_fit(giver: Sheet, taker: Sheet) -> None:
    if giver.ref == taker.ref:
        raise Refusal(f"{giver.name} cannot be both the giver and the receiver")
    if giver.character.system.name != taker.character.system.name:
        raise Refusal(f"{giver.name} and {taker.name} are of different games; things stay in their game")


def _lots(giver: Sheet, asked: Sequence[Share] | None) -> list[Lot]:
    character = giver.character
    _lists_of_things(character.system)
    lots = giving.loot_on(character) if asked is None else [giving.lot_of(character, *share) for share in asked]
    if not lots:
        advice = " that has a quantity; name what is to be given" if giving.belongings(character) else ""
        raise Refusal(f"{giver.name} has nothing to give{advice}")
    if len({lot.entry for lot in lots}) < len(lots):
        raise Refusal(f"one of {giver.name}'s things is asked for twice")
    return lots


def _gifts(giver: Sheet, lots: Sequence[Lot], giving_up: Sequence[Edit]) -> list[Gift]:
    """An entry that leaves its file takes its comments along. A copy's stay in its sheet."""
    character = giver.character
    _, ways_back = (None, []) if giver.ref.copy else giver.document.edited(giving_up)
    sources = {edit.path: edit.source for edit in ways_back if isinstance(edit, Put) and "#" in edit.source}
    return [Gift(character, lot, sources.get(character.reading.spelled(lot.entry.path), "")) for lot in lots]


def _receive(transaction: Transaction, taker: Sheet, edits: Sequence[Edit], *, is_new: bool) -> None:
    if not is_new:
        transaction.change(taker.ref, edits)
    elif problems := taker.character.after(edits).problems:
        raise Refusal("\n".join(problem.message for problem in problems))
    else:
        filled, _ = taker.document.edited(edits)
        transaction.files.write(taker.path, None, filled.raw)


def _empty_stash(campaign: CampaignFolder, giver: Sheet) -> Sheet:
    """A stash for the giver's game, which is not written yet."""
    from sheetkeeper.store.toml.serialise import spell_pair  # Most who import this module make no stash.

    system = giver.character.system
    lines = ["# What the party holds in common.", spell_pair(["system"], system.name), spell_pair(["name"], STASH), ""]
    document = Document(campaign.path_of(STASH_FILE), "\n".join(lines).encode())
    character = Character(system, document.data, giver.character.rules)
    return Sheet(CharacterRef(STASH_FILE), document, character, rules_error=None)
