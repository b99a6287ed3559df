"""Which entries of the log are wanted, and how to rule most out from their raw bytes."""

import json
import re
from collections.abc import Collection, Iterable, Mapping

from sheetkeeper.store.character_ref import CharacterRef, stem_of
from sheetkeeper.store.log_entry import LogEntry

_NOT_IN_A_KEY = rb'(?![a-z_]*":)'


class LogQuery:
    def __init__(self, *, who: str = "", refs: Collection[CharacterRef] = (), text: str = "", id: str = "") -> None:
        """By default, every entry.

        An entry is `who`'s if that is its file's stem or starts a word of its name, or if it belongs to one of `refs`.
        It must hold each word of `text`. With an `id`, it is that entry or one that refers to it.
        """
        self._who = who.lower().strip()
        self._refs = refs
        self._words = text.lower().split()
        self._id = id
        whole_number = "(?![0-9])" if self._who[-1:].isdigit() else ""  # Bandit 1 is not Bandit 10.
        self._name = re.compile(rf"(?<!\w){re.escape(self._who)}{whole_number}") if self._who else None

    def is_called(self, name: str, file: str) -> bool:
        """Whether `who` fits a character of that name and file."""
        if not self._name:
            return False
        return bool(self._name.search(name.lower())) or self._who == stem_of(file).lower()

    def matches(self, entry: LogEntry) -> bool:
        if self._id and self._id not in (entry.id, entry.applies, entry.reroll_of, *entry.steps):
            return False
        if (self._who or self._refs) and not self._is_theirs(entry):
            return False
        return not self._words or all(map(_searched(entry).__contains__, self._words))

    def patterns(self, moved: Mapping[str, str]) -> list[re.Pattern[bytes]]:
        """What a matching line holds once its ASCII letters are in lower case. `moved` are the files renamed since."""
        files = {ref.file for ref in self._refs}
        files |= {old for old, new in moved.items() if new in files or self.is_called("", new)}
        alternatives = [[self._who, *files], [self._id], *([word] for word in self._words)]
        return [_any_of(texts) for texts in alternatives if any(texts)]

    def _is_theirs(self, entry: LogEntry) -> bool:
        return entry.ref in self._refs or self.is_called(entry.character, entry.sheet)


def _searched(entry: LogEntry) -> str:
    date = entry.time[:10]
    texts = [entry.character, entry.what, entry.target, entry.notation, entry.outcome, entry.note, entry.text]
    return "\n".join([date, *texts, *entry.notices]).lower()


def _any_of(texts: Iterable[str]) -> re.Pattern[bytes]:
    spelled = [b"".join(map(_spellings, text)) for text in texts if text]
    return re.compile(b"(?:%s)%s" % (b"|".join(spelled), _NOT_IN_A_KEY))


def _spellings(letter: str) -> bytes:
    """A pattern for one letter in JSON: in any case, escaped or not."""
    spellings = set()
    for case in (letter, letter.lower(), letter.upper()):
        for escaped in (False, True):
            in_json = json.dumps(case, ensure_ascii=escaped)[1:-1]
            spellings.add(re.escape(in_json.encode(errors="replace").lower()))
    return b"(?:%s)" % b"|".join(spellings)
