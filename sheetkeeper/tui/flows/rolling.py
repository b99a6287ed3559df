"""Free dice, rerolls, and applying a hit."""

import re
from functools import partial
from itertools import islice
from typing import NamedTuple

from sheetkeeper import dice
from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.export import odds_chart as chart
from sheetkeeper.play import checking, fight, lookup, roster
from sheetkeeper.play.rolls import RollOptions, free_roll
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.log import LogEntry
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, Key, menu, note
from sheetkeeper.tui.flows.acts import say_done
from sheetkeeper.tui.look import text
from sheetkeeper.tui.panel import Row

PREVIEW_SECONDS = 0.15
RECENT = 300  # How far back in the log to look for something to recall or apply.
_FACES = re.compile(r"(?:^|\s)(?:faces)?=\s*([-+\d][-+\d,\s]*)$|(?:^|\s)(-?\d+(?:,\s?-?\d+)+)(?=\s|$)")


def free_dice(desk: Desk) -> None:
    sheet = desk.sheet_if_any()
    values = sheet.character.dice_values if sheet else None
    rolled = (entry.notation for entry in islice(desk.campaign.log.newest_first(), RECENT) if entry.kind == "roll")
    earlier, recalled = list(dict.fromkeys([*desk.typed_dice[::-1], *rolled])), -1
    previews: dict[str, list[Row]] = {}

    def preview(notation: str) -> list[Row]:
        try:
            odds = dice.odds(notation, values=values, seconds=PREVIEW_SECONDS)
        except EXPECTED as error:
            return [note(explain(error), "bad")]
        skyline = [text((line, "accent")) for line in chart.skyline(odds, min(100, desk.app.size.width - 6), 3)]
        return [Row(lambda width: skyline), note(" ".join([f"{chart.summary(odds)}.", *chart.caveats(odds)]))]

    def rows(typed: str) -> list[Row]:
        notation = taken_apart(typed, keyword_only=True).rest
        if not notation:
            return [note("Add faces=6,6,1 for dice that you rolled yourself, and # for a note.")]
        if notation not in previews:
            desk.later(partial(preview, notation), partial(previews.__setitem__, notation), "odds")
        return previews.get(notation) or next(reversed(previews.values()), [])

    def roll(typed: str, _: object) -> None:
        parts = taken_apart(typed, keyword_only=True)
        desk.campaign.log.append([free_roll(desk.session.chance, parts.rest, parts.how, sheet)])
        desk.typed_dice.append(parts.rest)

    def recall(by: int, _: object) -> None:
        nonlocal recalled
        recalled = max(-1, min(len(earlier) - 1, recalled + by))
        dialog.text = earlier[recalled] if recalled >= 0 else ""

    stat = next(iter(sheet.character.system.stats), "") if sheet else ""
    dialog = Dialog(
        "Dice", roll, rows, verb="Roll", placeholder="3d6kl2+3" + f", or 1d6 + @{stat}" * bool(stat), lines=6
    )
    dialog.keys = {"up": Key("Earlier roll", partial(recall, 1)), "down": Key("", partial(recall, -1))}
    desk.ask(dialog)


def reroll(desk: Desk, *, by_hand: bool = False) -> None:
    """The open character's last check; at the table, the last one that anybody made."""
    last = desk.entry or (_last_check(desk) if desk.view.at_table else None)
    sheet = desk.campaign.sheet(Ref(last.sheet, last.copy)) if last and last.sheet else desk.sheet()
    check = checking.rerollable(desk.campaign.log, sheet)
    if desk.entry and desk.entry.id != check.id:
        raise Refusal("only a character's last check can be rerolled")

    def roll(typed: str = "", _: object = None) -> None:
        how = RollOptions(dice.read_faces(typed) if typed.strip() else None)
        say_rolled(desk, sheet, checking.reroll(desk.session, sheet, how)[0])

    if by_hand or check.dice == "entered":
        hint = "the faces that you rolled, or nothing to roll here"
        desk.ask(Dialog(f"{sheet.name}: reroll {check.notation}", roll, verb="Reroll", placeholder=hint))
    else:
        roll()


def apply(desk: Desk) -> None:
    """The highlighted check, or else the newest."""
    entry = desk.entry or _last_check(desk)
    if not entry or not checking.effect_of(entry):
        raise Refusal(
            "the last check has nothing to apply" if entry and not desk.entry else "there is nothing to apply"
        )

    def to(name: str | None) -> None:
        target = lookup.find_target(desk.campaign, name) if name else None
        say_done(desk, [checking.apply(desk.session, entry, target)])

    if checking.aim_of(entry):
        to(None)
    else:
        names = targets(desk, desk.campaign.sheet(Ref(entry.sheet, entry.copy)))
        desk.ask(menu("Apply to whom?", [Choice(name, partial(to, name)) for name in names]))


def search(desk: Desk) -> None:
    before = desk.log_filter

    def rows(typed: str) -> list[Row]:
        desk.log_filter = typed.strip()
        return []

    def cancel() -> None:
        desk.log_filter = ""

    def done(typed: str, _: object) -> None:
        desk.active = desk.log if typed.strip() else desk.main

    hint = "words from a note or a roll; @name for one character"
    desk.ask(Dialog("Find a roll", done, rows, before, "Browse", hint, saved=before, cancel=cancel, at_top=True))


class Typed(NamedTuple):
    """A prompt's text, with entered dice and a note taken off it."""

    rest: str
    faces: str
    note: str

    @property
    def how(self) -> RollOptions:
        return RollOptions(dice.read_faces(self.faces) if self.faces else None, note=self.note)


def taken_apart(typed: str, *, keyword_only: bool = False) -> Typed:
    """With `keyword_only`, as among dice, a bare `6,1` is not taken for faces."""
    rest, _, remark = typed.partition("#")
    found = _FACES.search(rest.rstrip()) if "faces" in rest or not keyword_only else None
    rest = rest.replace(found[0], " ") if found else rest
    return Typed(rest.strip(), found[1] or found[2] if found else "", remark.strip())


def targets(desk: Desk, sheet: Sheet) -> list[str]:
    """Those in the fight who still stand, the other side first; without a fight, the folder's other characters."""
    game = desk.campaign.system(sheet.character.system.name)
    seats = [seat for seat in fight.seats(desk.campaign) if seat.sheet and seat.combatant.ref != sheet.ref]
    seats.sort(key=lambda seat: bool(seat.combatant.ref.copy) == bool(sheet.ref.copy))
    if seats:
        return [
            seat.name
            for seat in seats
            if seat.sheet and not seat.sheet.character.is_out and seat.sheet.character.system is game
        ]
    others = (each.sheet for each in roster.everyone(desk.campaign) if each.file != sheet.ref.file)
    return [other.name for other in others if other and other.character.system is game]


def _last_check(desk: Desk) -> LogEntry | None:
    return next((entry for entry in islice(desk.campaign.log.newest_first(), RECENT) if entry.kind == "check"), None)


def say_rolled(desk: Desk, sheet: Sheet, entry: LogEntry) -> None:
    key, rule = desk.keymap.key, sheet.character.system.checks.get(str(entry.replay.get("check")))
    offers = [f"{key('apply')} applies it" + (f" to {entry.target}" if entry.target else "")] * bool(
        checking.effect_of(entry)
    )
    offers += [f"{key('reroll')} rerolls"] * bool(rule and rule.reroll and not entry.reroll_of)
    verdict = (f"{entry.character}: {entry.total}, {entry.outcome}", "good" if entry.success else "bad")
    desk.say(text(verdict, "".join(f" · {offer}" for offer in [*offers, f"{key('copy')} copies"])))
