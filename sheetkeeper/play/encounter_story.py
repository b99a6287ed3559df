"""What the log tells of an encounter: that it begins, who joins it later, and how it ends."""

from collections.abc import Sequence

from sheetkeeper.play.arrivals import Arrival
from sheetkeeper.play.combatants import Combatant, any_has_combat, combatants
from sheetkeeper.play.session import Session
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.store.encounter import Encounter
from sheetkeeper.store.log_entry import BEGINS, ENDS
from sheetkeeper.words import counted, listed

_KIND = "encounter"


def has_begun(encounter: Encounter, everyone: Sequence[Combatant]) -> bool:
    """Until two sides have met or a round has passed, it is only being set up."""
    sides = {each.is_foe for each in everyone}
    return bool(encounter.name) or encounter.round > 1 or len(sides) > 1


def tell_beginning(
    session: Session, transaction: Transaction, present: Sequence[Combatant], arrivals: Sequence[Arrival], name: str
) -> None:
    party = [each.unnumbered for each in present if not each.is_foe]
    foes = [each.unnumbered for each in present if each.is_foe]
    for arrival in arrivals:
        side = foes if arrival.is_foe else party
        side += arrival.names
    sheets = [each.sheet for each in present] + [each.sheet for each in arrivals]
    between = " against " if any_has_combat(sheets) else ", with "
    sides = [counted(side) for side in (party, foes) if side]
    _log(session, transaction, f"{name or 'The encounter'}{BEGINS}", between.join(sides))


def tell_arrivals(session: Session, transaction: Transaction, arrivals: Sequence[Arrival], name: str = "") -> None:
    """Log the beginning, if this is it, or else the foes who join. `name` is that of a prepared encounter."""
    present = combatants(session.campaign)
    if not has_begun(session.campaign.encounter(), present):
        sides = {each.is_foe for each in present} | {each.is_foe for each in arrivals}
        if name or len(sides) > 1:
            tell_beginning(session, transaction, present, arrivals, name)
        return
    foes = [each for each in arrivals if each.is_foe]
    if foes and (name or not _are_more_of_the_same(session, present, foes)):
        names = [name for each in foes for name in each.names]
        what = f"{name} joins the encounter" if name else "Joining the encounter"
        _log(session, transaction, what, counted(names))


def tell_end(session: Session, transaction: Transaction) -> None:
    encounter = session.campaign.encounter()
    everyone = combatants(session.campaign)
    fallen = [each for each in everyone if each.is_out]
    if not fallen and not has_begun(encounter, everyone):
        return
    told = "after 1 round" if encounter.round == 1 else f"after {encounter.round} rounds"
    if foes := [each.unnumbered for each in everyone if each.is_foe]:
        between = "against" if any_has_combat(each.sheet for each in everyone) else "with"
        told += f" {between} {counted(foes)}"
    if fallen and fallen == [each for each in everyone if each.is_foe]:
        told += ", who fell" if len(fallen) == 1 else ", who all fell"
    elif fallen:
        told += f"; {listed([each.name for each in fallen], 'and')} fell"
    _log(session, transaction, f"{encounter.name or 'The encounter'}{ENDS}", told)


def _are_more_of_the_same(session: Session, present: Sequence[Combatant], foes: Sequence[Arrival]) -> bool:
    """Whether these are being added one by one: their like is here, and nothing has happened since that was told."""
    files = {each.ref.file for each in present if each.is_foe}
    if not all(each.copies == 1 and each.sheet.ref.file in files for each in foes):
        return False
    last = next(session.campaign.log.newest_first(), None)
    return last is not None and last.kind == _KIND


def _log(session: Session, transaction: Transaction, what: str, text: str) -> None:
    transaction.log(session.clock.entry(_KIND)._replace(what=what, text=text))
