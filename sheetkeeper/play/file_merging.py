"""Merging the versions of one TOML file, under the rules of its campaign."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sheetkeeper.engine.sheet.campaign_rules import CampaignRules
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.errors import Refusal
from sheetkeeper.merge import ancestor, markers
from sheetkeeper.merge.documents import holding
from sheetkeeper.merge.encounter_meaning import encounter_meaning
from sheetkeeper.merge.meaning import Meaning
from sheetkeeper.merge.pool_history import PoolHistory
from sheetkeeper.merge.sheet_history import SheetHistory
from sheetkeeper.merge.sheet_meaning import SheetMeaning
from sheetkeeper.merge.values import DataMerge
from sheetkeeper.merge.versions import UNKNOWN, Certainty, Choose, Versions
from sheetkeeper.play.miscounts import recent_histories
from sheetkeeper.record import Record
from sheetkeeper.store import git
from sheetkeeper.store.campaign import CampaignFolder, stated
from sheetkeeper.store.character_ref import CharacterRef, folder_of
from sheetkeeper.store.encounter import id_in
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import ENCOUNTER, ENCOUNTERS
from sheetkeeper.store.log_entry import Pool
from sheetkeeper.store.toml.document import Document, FileError

_MOST_BACKUPS_TRIED = 100


class Divergence(Record):
    """Two versions of a file, with all that is known of how they began."""

    documents: Versions
    base_data: object
    certainty: Certainty
    is_guess: bool = False  # Whether the log knows better than the base how a pool began.


class FileMerger:
    def __init__(self, campaign: CampaignFolder) -> None:
        self._campaign = campaign

    def merged(self, divergence: Divergence, choose: Choose) -> Document:
        documents = divergence.documents
        data = Versions(divergence.base_data, documents.ours.spelled_data, documents.theirs.spelled_data)
        merged = DataMerge(choose, divergence.certainty).merged(data, self._meaning(divergence))
        return holding(merged, documents)

    def between(self, path: Path, contents: Versions, certainty: Certainty) -> Divergence:
        """Versions whose base is given. One that cannot be read is as good as none."""
        ours = Document(path, contents.ours)
        theirs = Document(path, contents.theirs)
        if contents.base is not UNKNOWN:
            with suppress(FileError):
                base = Document(path, contents.base)
                return Divergence(Versions(base, ours, theirs), base.spelled_data, certainty)
        return self.apart(ours, theirs)

    def in_markers(self, path: Path, raw: bytes) -> Divergence:
        """Git's own three versions are used, unless the file has been changed since it wrote the markers."""
        marked = markers.versions_in(raw)
        base, ours, theirs = (git.staged(path, stage) for stage in (git.BASE, git.OURS, git.THEIRS))
        if ours is None or theirs is None:
            return self.between(path, marked, "shared")
        staged = Versions(base or b"", ours, theirs)
        if _is_untouched(marked, staged):
            return self.between(path, staged, "exact")
        return self.between(path, marked._replace(base=staged.base), "shared")

    def apart(self, ours: Document, theirs: Document) -> Divergence:
        """Versions without a base, of which one or the other may have been saved on this machine."""
        backups = self._campaign.backups.of(self._campaign.file_of(ours.path))[:_MOST_BACKUPS_TRIED]
        earlier = [read_bytes(backup.path) or b"" for backup in backups]
        local = ours
        foreign = theirs
        if theirs.raw in earlier:  # It was the version from here that lost the race.
            local = theirs
            foreign = ours
        newest = earlier.index(local.raw) if local.raw in earlier else 0
        candidates = []
        for content in dict.fromkeys(earlier[newest:]):
            with suppress(FileError):
                if content not in (ours.raw, theirs.raw):
                    candidates.append(Document(ours.path, content))
        bases = ancestor.nearest(candidates, foreign)
        if not bases:
            return Divergence(Versions(UNKNOWN, ours, theirs), UNKNOWN, "doubtful", is_guess=True)

        # What changed here out of our sight may have come from the other person, and be in their version too.
        since = backups[newest : earlier.index(bases[0].raw, newest)]
        is_witnessed = earlier[newest] == local.raw and all(backup.is_own_save for backup in since)
        documents = Versions(bases[-1], ours, theirs)
        return Divergence(documents, ancestor.agreed(bases), "shared" if is_witnessed else "doubtful", is_guess=True)

    def _meaning(self, divergence: Divergence) -> Meaning:
        documents = divergence.documents
        file = self._campaign.file_of(documents.ours.path)
        if file == ENCOUNTER:
            return encounter_meaning(lambda ref: (self._original(ref), self._history(ref, divergence)))
        if folder_of(file) == ENCOUNTERS:
            return encounter_meaning(lambda ref: (self._original(ref), None))
        game = stated("system", documents.ours.data)
        if game and game == stated("system", documents.theirs.data):
            with suppress(Refusal):
                characters = documents.each(lambda document: self._character(game, document))
                return SheetMeaning(characters, self._history(CharacterRef(file), divergence))
        return Meaning()

    def _character(self, game: str, document: Document) -> Character:
        system = self._campaign.system(game)
        try:
            rules = self._campaign.rules(system)
        except FileError:  # The campaign file may be in conflict too.
            rules = CampaignRules(system, {}, [])
        return Character(system, document.spelled_data, rules.rules)

    def _original(self, ref: CharacterRef) -> Character | None:
        try:
            return self._campaign.sheet(ref.original).character
        except Refusal:
            return None

    def _history(self, ref: CharacterRef, divergence: Divergence) -> SheetHistory:
        encounter = id_in(divergence.documents.ours) if ref.copy else ""
        return SheetHistory(ref, lambda: self._histories, is_guess=divergence.is_guess, encounter=encounter)

    @cached_property
    def _histories(self) -> Mapping[Pool, PoolHistory]:
        return recent_histories(self._campaign)


def _is_untouched(marked: Versions, staged: Versions) -> bool:
    """Whether a file with markers has every line that the sides share, and none that neither has."""
    ours, theirs = (set(side.splitlines()) for side in staged.sides)
    present = set(marked.ours.splitlines()) | set(marked.theirs.splitlines())
    added = (ours | theirs).difference(staged.base.splitlines())
    return (ours & theirs) | added <= present <= ours | theirs
