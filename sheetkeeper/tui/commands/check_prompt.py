"""The prompt for a check. What is typed is the same words that the command takes, with live odds beneath."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import dropwhile
from typing import NamedTuple

from rich.text import Text

from sheetkeeper.engine.fields.choice import StatName
from sheetkeeper.engine.fields.dice import Dice
from sheetkeeper.engine.rules.checks import Check, each_choice
from sheetkeeper.engine.rules.subjects import Subject, subject_at, subjects
from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.play import checking
from sheetkeeper.play.checking import Request
from sheetkeeper.play.combatants import targets, told_apart
from sheetkeeper.play.lookup import NoSuchCharacter, names_in_play
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.tui.app_state import AppState, Attack
from sheetkeeper.tui.commands.rolling import say_checked
from sheetkeeper.tui.commands.typed_roll import TypedRoll, split_check
from sheetkeeper.tui.dialogs.dialog import Dialog, DialogKey
from sheetkeeper.tui.drawing.lines import padded, spread, text, wrapped
from sheetkeeper.tui.drawing.row import Row
from sheetkeeper.tui.screens.live_odds import PENDING, LiveOdds
from sheetkeeper.words import matching, plain

MOST_TRIED = 50
_LABEL_WIDTH = 24


class _Variant(NamedTuple):
    """One row of the prompt: a subject, the words typed for it, and the choice that the row itself makes."""

    subject: Subject
    words: Sequence[str]
    choice: str | None = None
    is_named: bool = False  # Whether the subject was picked by typing.

    @property
    def key(self) -> object:
        return self.subject.identity, self.choice


def check(state: AppState) -> None:
    state.ask(CheckPrompt(state))


class CheckPrompt(Dialog):
    """For the highlighted stat or entry, a row for each choice of its check; elsewhere, one for each subject."""

    verb = "Roll"

    def __init__(self, state: AppState) -> None:
        self._state = state
        self._sheet = state.screen.sheet()
        super().__init__(f"{self._sheet.name}: check")
        character = self._sheet.character
        if not character.system.plain_check:
            raise Refusal(f"{character.system.title} has no checks; {state.keymap.key('dice')} rolls any dice")
        item = state.sheet_screen.item
        self._highlighted_subject = subject_at(character, item.path) if item else None
        self._subjects = [self._highlighted_subject] if self._highlighted_subject else self._all_subjects()
        self._in_play = names_in_play(state.campaign)
        self._live_odds = LiveOdds(state.background, "check odds")

        last = state.recall.attacks.get(self._sheet.ref, Attack())
        self._usual_target = state.screen.usual_target(last.target)
        self._has_tabbed = False
        self._tabbed_to: CharacterRef | None = None
        self._typed_before_tab: CharacterRef | None = None

        typical = self._highlighted_subject or Subject("", character.system.plain_check)
        choice = typical.open_choice if self._highlighted_subject else None
        self.cursor = (typical.identity, choice.default) if choice else (last.weapon, None)
        self.placeholder = _usage(typical, but=choice)
        self.lines = min(len(self.rows()), state.screen.check_rows)
        if typical.rule.target_option:
            self.keys["tab"] = DialogKey("Next target", partial(self._next_target, 1))
            self.keys["shift+tab"] = DialogKey("", partial(self._next_target, -1))

    def key(self, key: str) -> DialogKey | None:
        if key == "backspace" and not self.text:
            return DialogKey("", partial(self._aim_at, None))
        return super().key(key)

    def rows(self) -> Sequence[Row]:
        return [Row(partial(self._draw, variant), variant, variant.key) for variant in self._variants()]

    def submit(self) -> None:
        variant = self.highlighted
        assert isinstance(variant, _Variant)
        state = self._state
        request = self._request(variant)
        prepared = checking.prepare(state.session, self._sheet, request)
        checked = checking.make_check(state.session, prepared, self._typed().options)
        if variant.subject.is_weapon:  # A search or a spell in between does not make anyone put down their weapon.
            earlier = state.recall.attacks.get(self._sheet.ref, Attack())
            state.recall.attacks[self._sheet.ref] = Attack(variant.subject.identity, request.target or earlier.target)
        say_checked(state, checked, can_reroll=bool(variant.subject.rule.reroll))

    # ---- Rows ----

    def _all_subjects(self) -> list[Subject]:
        """Those first that can be rolled as they stand."""
        found = subjects(self._sheet.character)
        return sorted(found[:MOST_TRIED], key=self._needs_more) + found[MOST_TRIED:]

    def _needs_more(self, subject: Subject) -> bool:
        try:
            Check(self._sheet.character, subject, {})
        except EXPECTED:
            return True
        return False

    def _typed(self) -> TypedRoll:
        typed = self.text or ""
        may_be_in_a_name = "#" in typed.replace("# ", "").removesuffix("#")
        if not may_be_in_a_name:
            return split_check(typed)
        return split_check(typed, [*self._targets.values(), *(subject.label for subject in self._subjects)])

    def _variants(self) -> list[_Variant]:
        words = self._typed().rest.split()
        if self._highlighted_subject:
            return self._choices_of(_Variant(self._highlighted_subject, words))
        variants = self._narrowed(words)
        if len(variants) > 1 and self._names_nobody(variants[0]):
            return variants[:1]  # One row is enough to say so.
        return variants

    def _choices_of(self, variant: _Variant) -> list[_Variant]:
        try:
            given = self._typed_request(variant).given
        except EXPECTED:
            return [variant]  # One row is enough to say what is wrong.
        return [variant._replace(choice=name) for name in each_choice(variant.subject, given)] or [variant]

    def _narrowed(self, words: list[str]) -> list[_Variant]:
        """Leading words may pick among the subjects, unless they name someone in play. The rest are options."""
        first = words[0] if words else ""
        named = matching(first, self._subjects, lambda subject: [subject.label, *subject.label.split()])
        if not named or matching(first, self._in_play, lambda name: [name]):
            return [_Variant(subject, words) for subject in self._subjects]
        named = _by_whole_label(named, words) or named
        labels = {plain(subject.label) for subject in named}
        label_words = labels.pop().split() if len(labels) == 1 else []
        options = list(dropwhile(lambda word: plain(word) in label_words, words[1:]))
        return [_Variant(subject, options, is_named=True) for subject in named]

    def _names_nobody(self, variant: _Variant) -> bool:
        try:
            self._typed_request(variant)
        except EXPECTED as error:
            return isinstance(error, NoSuchCharacter)
        return False

    def _draw(self, variant: _Variant, width: int) -> list[Text]:
        try:
            _, check, target = checking.prepare(self._state.session, self._sheet, self._request(variant))
            odds = _odds(self._live_odds.ready(check))
        except EXPECTED as error:
            return wrapped(text((variant.subject.label, "bold"), "  ", (explain(error), "bad")), width, hanging=2)
        label = text((check.label, "bold"))
        if target:
            name = self._targets.get(target.ref, target.name) if self._has_tabbed else target.name
            label = text(label, f" → {name}")
        left = text(padded(label, _LABEL_WIDTH), "  ", (check.notation, "faint"))
        fits = left.cell_len + odds.cell_len < width
        lines = [spread(left, odds, width)] if fits else [left, *wrapped(odds, width, 2)]
        return lines + [text((f"  ! {notice}", "notice")) for notice in check.notices]

    # ---- What a row asks for ----

    def _typed_request(self, variant: _Variant) -> Request:
        return checking.typed_request(self._state.campaign, self._sheet, variant.subject, variant.words)

    def _request(self, variant: _Variant) -> Request:
        request = self._typed_request(variant)
        if variant.choice is not None:
            request = request._replace(given=each_choice(variant.subject, request.given)[variant.choice])
        if variant.subject.rule.target_option:
            request = request._replace(target=self._target(variant, request.target))
        return request

    def _target(self, variant: _Variant, typed: CharacterRef | None) -> CharacterRef | None:
        """Whoever was named last, by typing or with tab. A check that is picked by name has no usual target."""
        if self._has_tabbed and typed in (None, self._typed_before_tab):
            return self._tabbed_to
        if typed or variant.is_named:
            return typed
        return self._usual_target

    @cached_property
    def _targets(self) -> dict[CharacterRef, str]:
        return told_apart(targets(self._state.campaign, self._sheet))

    def _next_target(self, by: int) -> None:
        everyone = [None, *self._targets]
        typed = now = None
        if isinstance(self.highlighted, _Variant):
            typed = self._typed_request(self.highlighted).target
            now = self._target(self.highlighted, typed)
        position = everyone.index(now) if now in everyone else 0
        self._aim_at(everyone[(position + by) % len(everyone)])
        self._typed_before_tab = typed

    def _aim_at(self, target: CharacterRef | None) -> None:
        self._has_tabbed = True
        self._tabbed_to = target
        self._typed_before_tab = None


def _by_whole_label(named: list[Subject], words: list[str]) -> list[Subject]:
    """Those with the longest label that the words spell out whole, such as `Sword 2` beside `Sword 1`."""
    for length in range(len(words), 1, -1):
        spelled = plain(" ".join(words[:length]))
        if found := [subject for subject in named if plain(subject.label) == spelled]:
            return found
    return []


def _usage(subject: Subject, but: object) -> str:
    """What can be typed."""
    usages = []
    for key, option in subject.rule.options.items():
        is_open = option.repeat or key not in subject.options
        if is_open and option is not but and not isinstance(option, StatName | Dice):
            usages.append(option.usage)
    return "optional: " + " · ".join([*usages, "faces=6,1 for real dice", "# a note"])


def _odds(check: Check | None) -> Text:
    """The chance of each outcome or, where there are only two, of success."""
    if not check:
        return text((PENDING, "faint"))
    chances = check.chances
    if len(chances) <= 2:
        chances = [(outcome, chance) for outcome, chance in chances if outcome.success]
    return text(" · ").join(text((check.percent(chance), "head"), f" {outcome.name}") for outcome, chance in chances)
