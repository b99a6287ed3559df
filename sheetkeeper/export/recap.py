"""What happened in play, as a post for the players."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache, partial

from sheetkeeper.engine.fields.tables import Group
from sheetkeeper.engine.rules import giving
from sheetkeeper.errors import Refusal
from sheetkeeper.export.block_writer import write_blocks
from sheetkeeper.export.forums import FORUMS, Dialect
from sheetkeeper.export.message_splitting import split_blocks
from sheetkeeper.export.privacy import private_keys
from sheetkeeper.export.recap_events import Deed, Event, GameWords, deeds_of, events_in, things_lost
from sheetkeeper.export.recap_sentences import sentence, words
from sheetkeeper.export.run_writer import BOLD
from sheetkeeper.play import story
from sheetkeeper.play.session import Session
from sheetkeeper.play.typed_dates import read_since
from sheetkeeper.prose.tree import Block, Blocks, Heading, List, Paragraph, Run
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import BEGINS, ENDS, LogEntry
from sheetkeeper.words import counted, label_of, listed, quoted, suggestion

_THING = re.compile(r"(?s)(.+) ×([0-9]{1,30})")
_LONGEST_LIST = 50  # In a post that is cut into messages. To halve a longer one again and again would be slow.


def recap(session: Session, since: str | date | None = None, format: str = "markdown") -> str:
    """The post as one text. `since` is a day or a moment, or its spelling; without it, the last evening is told."""
    return "\n\n".join(messages(recap_blocks(session, since), format)) + "\n"


def recap_blocks(session: Session, since: str | date | None = None) -> Blocks:
    campaign = session.campaign
    now = session.clock.now()
    start = _start(since, now.date())
    entries = story.story_since(campaign.log, start) if start else story.last_evening(campaign.log, now)
    events = events_in(entries, cache(partial(_game_words, campaign)))
    if not events:
        when = f"since {_moment(start)}" if start else "yet"
        return [Paragraph([words(f"There is nothing to tell {when}.")])]
    chapters = _Chapters()
    for event in _with_looting_afterwards(events):
        chapters.add(event)
    title = Heading(1, [words(f"Recap of {_days(entries, is_one_evening=not start)}")])
    return [title, *chapters.blocks, *_summary(events, chapters)]


def messages(blocks: Blocks, format: str) -> list[str]:
    """What to paste: one text, or several if the forum limits their length."""
    dialect = _dialect(format)
    if not dialect.longest_message:
        return [write_blocks(blocks, dialect)]
    return split_blocks([piece for block in blocks for piece in _shortened(block)], dialect)


def _with_looting_afterwards(events: Sequence[Event]) -> list[Event]:
    """The fallen are looted before their encounter is ended, but in the story it is over by then."""
    ordered: list[Event] = []
    looting: int | None = None  # Where it began, if nobody has fallen and no round has passed since.
    for event in events:
        entry = event.entry if isinstance(event, Deed) else event[0].entry
        if entry.ends_encounter and looting is not None:
            ordered.insert(looting, event)
        else:
            ordered.append(event)
        if entry.kind in ("round", "encounter") or any(deed.has_felled for deed in deeds_of(event)):
            looting = None
        elif entry.kind == "loot" and looting is None:
            looting = len(ordered) - 1
    return ordered


class _Chapters:
    """The events in lists, under a heading for each encounter and each round in which something happened."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.encounters = 0
        self.rounds = 0
        self._is_in_encounter = False
        self._round = ""
        self._heading: Heading | None = None  # It waits for something to stand under it.
        self._items: list[Blocks] = []
        self._last: datetime | None = None

    def add(self, event: Event) -> None:
        self._date(event.entry if isinstance(event, Deed) else event[0].entry)
        if isinstance(event, Deed) and event.entry.kind in ("round", "encounter"):
            self._turn(event.entry)
        else:
            self._tell(sentence(event))

    def _date(self, entry: LogEntry) -> None:
        """Say when play goes on, on a later day."""
        last = self._last
        self._last = moment = entry.moment
        if last and moment and moment.date() != last.date() and moment - last >= story.BETWEEN_EVENINGS:
            self.blocks.append(Paragraph([Run(_day(moment), BOLD)]))
            self._items = []

    def _turn(self, entry: LogEntry) -> None:
        if entry.kind == "round":
            if not self._is_in_encounter:
                self._open("The encounter goes on")
            self._begin_round(entry.what)
        elif entry.begins_encounter:
            self._open(entry.what.removesuffix(BEGINS))
            self._say(entry.text)
            self._begin_round("Round 1")
        elif entry.ends_encounter:
            self._say(f"{entry.what} {entry.text}".strip())
            self._is_in_encounter = False
            self._heading = Heading(2, [words(_after(entry.what.removesuffix(ENDS)))])
        else:
            self._tell([words(": ".join(filter(None, [entry.what, entry.text])) + ".")])

    def _tell(self, runs: Sequence[Run]) -> None:
        if self._heading:
            self._put(self._heading)
        if not self._items:
            self.blocks.append(List(self._items))
        self._items.append([Paragraph(runs)])

    def _open(self, title: str) -> None:
        self.encounters += 1
        self._is_in_encounter = True
        self._round = ""
        self._put(Heading(2, [words(title)]))

    def _begin_round(self, title: str) -> None:
        if title == self._round:  # Two people began it, and their logs were merged.
            return
        self._round = title
        self.rounds += 1
        self._heading = Heading(3, [words(title)])

    def _say(self, text: str) -> None:
        if text:
            self._put(Paragraph([words(f"{text}.")]))

    def _put(self, block: Block) -> None:
        self.blocks.append(block)
        self._heading = None
        self._items = []


def _after(encounter: str) -> str:
    return "Afterwards" if encounter == "The encounter" else f"After {encounter}"


# ---- The summary ----


def _summary(events: Sequence[Event], chapters: _Chapters) -> Blocks:
    rolls = [rolled for event in events if not isinstance(event, Deed) for rolled in event]
    deeds = [deed for event in events for deed in deeds_of(event)]
    checks = [rolled.entry for rolled in rolls if rolled.entry.kind == "check"]
    lines = []
    if chapters.encounters:
        lines.append(f"{_counted(chapters.encounters, 'encounter')}, in {_counted(chapters.rounds, 'round')}.")
    if checks:
        successes = sum(1 for check in checks if check.success)
        lines.append(f"{_counted(len(checks), 'check')}, of which {successes or 'none'} succeeded.")
    lines += [*_states(deeds), *_levels(deeds), *_finds(deeds)]
    return [Heading(2, [words("In short")]), Paragraph([words(" ".join(lines))])] if lines else []


def _states(deeds: Sequence[Deed]) -> Iterator[str]:
    """Copies are counted, since those of two encounters have the same labels."""
    names: dict[str, list[str]] = {}
    for deed in deeds:
        entry = deed.entry
        for state in deed.states:
            theirs = names.setdefault(state, [])
            if entry.copy:
                theirs.append(re.sub(r" [0-9]+$", "", entry.character))
            elif entry.character not in theirs:
                theirs.append(entry.character)
    for state, theirs in names.items():
        yield f"{label_of(state)} along the way: {counted(theirs)}."


def _levels(deeds: Sequence[Deed]) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for entry in (deed.entry for deed in deeds if deed.entry.kind == "level"):
        names.setdefault(entry.what, []).append(entry.character)
    for what, theirs in names.items():
        yield f"{what}: {listed(dict.fromkeys(theirs), 'and')}."


def _finds(deeds: Sequence[Deed]) -> Iterator[str]:
    """What each has come by, without what it has passed on since."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for entry in (deed.entry for deed in deeds):
        things: Counter[str] = Counter()
        for thing in filter(None, map(_THING.fullmatch, entry.things)):
            things[thing[1]] += int(thing[2])
        if things:
            found[entry.character] += things
            found[entry.target] -= things
        if entry.takes_back:
            found[entry.character] -= things_lost(entry)
    for name, theirs in found.items():
        if theirs:
            yield f"Loot now with {name}: {listed(map(giving.counted, theirs, theirs.values()), 'and', len(theirs))}."


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


# ---- Dates ----


def _start(since: str | date | None, today: date) -> datetime | None:
    if since is None or isinstance(since, datetime):
        return since
    return read_since(str(since), today)


def _days(entries: Sequence[LogEntry], *, is_one_evening: bool) -> str:
    first = entries[0].moment
    last = entries[-1].moment
    assert first
    assert last
    if is_one_evening or first.date() == last.date():
        return _day(first)
    return f"{_day(first)} to {_day(last)}"


def _moment(moment: datetime) -> str:
    return _day(moment) if moment.time() == time() else f"{moment:%H:%M} on {_day(moment)}"


def _day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


# ---- The campaign and the forum ----


def _game_words(campaign: CampaignFolder, file: str) -> GameWords:
    with suppress(Refusal, OSError, ValueError):
        character = campaign.sheet(CharacterRef(file)).character
        tables = [character.field_at((key,)) for key in private_keys(character)]
        private = {field.label for table in tables if isinstance(table, Group) for field in table.fields.values()}
        return GameWords(private, [state.replace("_", " ") for state in character.system.states])
    return GameWords()


def _dialect(format: str) -> Dialect:
    if format not in FORUMS:
        raise Refusal(f"there is no format {quoted(format)} for a recap{suggestion(format, FORUMS)}")
    return FORUMS[format]


def _shortened(block: Block) -> Blocks:
    if not isinstance(block, List):
        return [block]
    return [List(block.items[start : start + _LONGEST_LIST]) for start in range(0, len(block.items), _LONGEST_LIST)]
