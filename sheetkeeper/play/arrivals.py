"""Those who are about to join the encounter, and the edits that bring them in."""

from collections.abc import Iterator, Sequence

from sheetkeeper.engine.edits import ABSENT, Edit, Put
from sheetkeeper.engine.sheet.overlay import Overlay
from sheetkeeper.errors import Refusal
from sheetkeeper.play.combatants import usual_side
from sheetkeeper.play.rolls import new_id
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.encounter import MAX_COMBATANTS, OTHER_SIDE, TOO_MANY, Encounter
from sheetkeeper.words import fold


class Arrival(Record):
    sheet: Sheet
    copies: int = 0  # 0 for the character itself.
    name: str = ""  # For the copies, in place of their sheet's.
    side: str = ""  # Blank for the usual one.
    note: str = ""
    overlay: Overlay = Overlay()

    @property
    def is_foe(self) -> bool:
        usual = OTHER_SIDE if self.copies else usual_side(self.sheet)
        return (self.side or usual) == OTHER_SIDE

    @property
    def names(self) -> list[str]:
        """One for each who arrives, without a number."""
        return [self.name or self.sheet.name] * (self.copies or 1)


def joining(encounter: Encounter, arrivals: Sequence[Arrival]) -> list[Edit]:
    if len(encounter.records) + sum(each.copies or 1 for each in arrivals) > MAX_COMBATANTS:
        raise Refusal(TOO_MANY)
    labels = _Labels(encounter)
    entries = []
    for arrival in arrivals:
        if arrival.sheet.is_stash:
            raise Refusal(f"{arrival.sheet.name} only holds things, and cannot join an encounter")
        if not arrival.copies and encounter.find(arrival.sheet.ref):
            raise Refusal(f"{arrival.sheet.name} is in the encounter already; give a number to add copies")
        names = list(labels.of(arrival)) if arrival.copies else arrival.names
        entries += [_entry(arrival, name) for name in names]

    edits: list[Edit] = []
    if not encounter.document.data:
        edits += encounter.put(("format",), 1)
        edits += encounter.put(("round",), 1)
    if labels.numbered and not encounter.numbered and not encounter.id:  # These are its first copies.
        edits += encounter.put(("id",), new_id())
    for series, last in labels.numbered.items():
        edits += encounter.put(("numbered", series), last)
    for position, entry in enumerate(entries, start=len(encounter.records)):
        edits.append(Put(encounter.path("combatants", position), ABSENT, entry))
    return edits


class _Labels:
    """Labels for new copies, past any number that has been used, and unlike any name that is taken."""

    def __init__(self, encounter: Encounter) -> None:
        self.numbered = dict(encounter.numbered)
        self._taken = {fold(record.name) for record in encounter.records}

    def of(self, arrival: Arrival) -> Iterator[str]:
        """Copies with a name of their own are counted by that. The first needs no number if it comes alone."""
        is_named = arrival.name not in ("", arrival.sheet.name)
        series = arrival.name if is_named else arrival.sheet.ref.file
        for name in arrival.names:
            label = ""
            while not label or fold(label) in self._taken:
                number = self.numbered[series] = self.numbered.get(series, 0) + 1
                is_alone = is_named and number == arrival.copies == 1
                label = name if is_alone else f"{name} {number}"
            self._taken.add(fold(label))
            yield label


def _entry(arrival: Arrival, name: str) -> dict[str, object]:
    overlay = {"differs": arrival.overlay.differs, "lacks": [list(keys) for keys in arrival.overlay.lacks]}
    entry = {
        "name": name,
        "sheet": arrival.sheet.ref.file,
        "copy": bool(arrival.copies),
        "side": arrival.side,
        "note": arrival.note,
        "overlay": {key: value for key, value in overlay.items() if value},
    }
    return {key: value for key, value in entry.items() if value}
