"""The prompt for a check: what is typed is the same words that the command takes, with live odds beneath."""

from collections.abc import Sequence
from functools import partial
from itertools import dropwhile
from typing import NamedTuple

from rich.text import Text

from sheetkeeper.engine.rules.checks import Check, target_option
from sheetkeeper.engine.rules.options import describe, read_words
from sheetkeeper.engine.rules.subjects import Subject, subjects
from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.play import checking
from sheetkeeper.play.lookup import NoSuchCharacter
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Dialog, Key
from sheetkeeper.tui.flows.rolling import say_rolled, taken_apart, targets
from sheetkeeper.tui.look import fitted, spread, text, wrapped
from sheetkeeper.tui.panel import Row
from sheetkeeper.tui.sheet_rows import subject_at
from sheetkeeper.words import fold, matching

MOST_TRIED = 50


class Variant(NamedTuple):
    """One row of the prompt."""

    subject: Subject
    words: Sequence[str]


def check(desk: Desk) -> None:
    desk.ask(CheckPrompt(desk).dialog())


class CheckPrompt:
    """For the highlighted stat or item, at each choice of its check; elsewhere, for all that can be checked."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._sheet = desk, desk.sheet()
        character, spot = self._sheet.character, desk.spot
        if not character.system.checks:
            raise Refusal(f"{character.system.title} has no checks; {desk.keymap.key('dice')} rolls any dice")
        self._subject = subject_at(character, spot.path) if spot and spot.path else None
        self._subjects = [self._subject] if self._subject else subjects(character)
        self._subjects[:MOST_TRIED] = sorted(self._subjects[:MOST_TRIED], key=self._needs_more)
        self._rule = character.system.checks[self._subject.check if self._subject else ""]
        choices = (option for option in self._rule.options.values() if option.kind == "choice")
        self._choice = next(choices, None) if self._subject else None

    def dialog(self) -> Dialog:
        desk, sheet = self._desk, self._sheet
        dialog = Dialog(f"{sheet.name}: check", self._roll, self._rows, verb="Roll", steady=True)
        dialog.placeholder = self._hint()
        dialog.lines = min(len(self._rows("")), 4 if desk.view.at_table else 10)
        last, target = desk.last_checks.get(sheet.ref, ("", ""))
        dialog.start = (self._subjects[0].label, self._choice.default) if self._choice else (last, "")
        if target_option(self._rule):
            cycle = partial(self._next_target, dialog)
            dialog.keys = {"tab": Key("Next target", partial(cycle, 1)), "shift+tab": Key("", partial(cycle, -1))}
            if desk.view.at_table:
                marked = [seat.name for seat in desk.view.seats if seat.combatant.ref in desk.view.marked - {sheet.ref}]
                usual = marked[0] if len(marked) == 1 else target if target in targets(desk, sheet) else ""
                dialog.text = dialog.saved = usual
        return dialog

    def _hint(self) -> str:
        preset = self._subject.options if self._subject else ()
        open_options = [
            option
            for key, option in self._rule.options.items()
            if option.kind not in ("stat", "dice")
            and (option.repeat or key not in preset)
            and option is not self._choice
        ]
        return "optional: " + " · ".join([*map(describe, open_options), "faces=6,1 for real dice", "# a note"])

    def _needs_more(self, subject: Subject) -> bool:
        try:
            Check(self._sheet.character, subject, {})
        except EXPECTED:
            return True
        return False

    def _rows(self, typed: str) -> list[Row]:
        chosen, words = self._narrowed(taken_apart(typed).rest.split())
        if len(chosen) > 1 and self._names_nobody(chosen[0], words):
            chosen = chosen[:1]  # One row is enough to say so.
        names = self._choice.choices if self._choice and not self._is_chosen(words) else [""]
        rows = []
        for subject in chosen:
            for name in names:
                variant = Variant(subject, [f"{self._choice.key}={name}", *words] if self._choice and name else words)
                rows.append(Row(partial(self._draw, variant), variant, (subject.label, name)))
        return rows

    def _narrowed(self, words: list[str]) -> tuple[list[Subject], list[str]]:
        """Leading words may pick among the rows, unless they name someone at the table. The rest are options."""
        first = words[0] if words and not self._subject else ""
        named = matching(first, self._subjects, lambda subject: [subject.label, *subject.label.split()])
        if not named or matching(first, self._desk.view.seats, lambda seat: [seat.name]):
            return self._subjects, words
        label = fold(named[0].label).split() if len(named) == 1 else []
        return named, list(dropwhile(lambda word: fold(word) in label, words[1:]))

    def _names_nobody(self, subject: Subject, words: Sequence[str]) -> bool:
        try:
            checking.prepare(self._desk.campaign, self._sheet, subject, words)
        except EXPECTED as error:
            return isinstance(error, NoSuchCharacter)
        return False

    def _is_chosen(self, words: Sequence[str]) -> bool:
        try:
            return bool(self._choice and self._choice.key in read_words(self._rule.options, words))
        except Refusal:
            return True  # One row is enough to say what is wrong.

    def _draw(self, variant: Variant, width: int) -> list[Text]:
        try:
            _, check, target = checking.prepare(self._desk.campaign, self._sheet, *variant)
            label = text((check.label, "bold"), f" → {target.name}" if target else "")
            left, chances = (
                text(fitted(label, max(24, label.cell_len)), "  ", (check.notation, "faint")),
                _chances(check),
            )
        except EXPECTED as error:
            return wrapped(text((variant.subject.label, "bold"), "  ", (explain(error), "bad")), width, hanging=2)
        fits = left.cell_len + chances.cell_len < width
        lines = [spread(left, chances, width)] if fits else [left, *wrapped(chances, width, 2)]
        return lines + [text((f"  ! {notice}", "notice")) for notice in check.notices]

    def _roll(self, typed: str, variant: Variant) -> None:
        desk, sheet = self._desk, self._sheet
        prepared = checking.prepare(desk.campaign, sheet, *variant)
        (entry,) = checking.make_check(desk.session, prepared, taken_apart(typed).how)
        # A search or a spell in between does not make anyone put down their weapon.
        is_weapon = any(
            self._rule.options[key].kind == "dice" for key in variant.subject.options.keys() & self._rule.options
        )
        if is_weapon:
            _, earlier = desk.last_checks.get(sheet.ref, ("", ""))
            desk.last_checks[sheet.ref] = (variant.subject.label, entry.target or earlier)
        say_rolled(desk, sheet, entry)

    def _next_target(self, dialog: Dialog, by: int, _: object) -> None:
        names, typed = ["", *targets(self._desk, self._sheet)], dialog.text or ""
        now = max((name for name in names if name in typed), key=len)
        following = names[(names.index(now) + by) % len(names)]
        before, mark, remark = typed.partition("#")
        typed = typed.replace(now, following, 1) if now else f"{before.rstrip()} {following} {mark}{remark}"
        dialog.text = typed.lstrip()


def _chances(check: Check) -> Text:
    chances = check.chances if len(check.chances) > 2 else [pair for pair in check.chances if pair[0].success]
    return text(" · ").join(text((check.percent(chance), "head"), f" {outcome.name}") for outcome, chance in chances)
