"""Making a monster, or in a game without combat an extra, from one line."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from sheetkeeper.engine.fields.base import Understood
from sheetkeeper.engine.fields.choice import CheckName, StatName
from sheetkeeper.engine.fields.dice import Dice
from sheetkeeper.engine.fields.stats import Ranking
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.system import System
from sheetkeeper.errors import Refusal
from sheetkeeper.play.combatants import has_combat
from sheetkeeper.play.new_sheets import is_open_to_sheets
from sheetkeeper.play.results import Created
from sheetkeeper.play.roster import MONSTERS
from sheetkeeper.play.session import Session
from sheetkeeper.play.sheet_line import SheetNumber, numbers_of, read_line
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.folders import NEW_CAMPAIGN
from sheetkeeper.store.toml.document import Document
from sheetkeeper.store.toml.serialise import spell_key, spell_pair

_UNSAVED = Path("the new sheet")
_STATS_IN_EXAMPLE = 2
_HIGH_STAT = 4


class Kind(Record):
    """What a game calls those whom the game master plays."""

    noun: str
    folder: str
    example_name: str


MONSTER = Kind("monster", MONSTERS, "Ogre")
EXTRA = Kind("extra", "extras", "Porter")


def kind_in(system: System) -> Kind:
    return MONSTER if has_combat(system) else EXTRA


def drafted(campaign: CampaignFolder, system: System, line: str) -> Character:
    """The character that a line describes, which has no file yet."""
    rules = campaign.rules(system)
    character = Character(system, read_line(rules, line), rules.rules)
    if character.problems:
        raise Refusal("\n".join(problem.message for problem in character.problems))
    return character


def create(session: Session, system: System, line: str) -> Created:
    """Write the sheet that a line describes. Its folder needs a campaign file, so one is made if there is none."""
    campaign = session.campaign
    folder = kind_in(system).folder
    session.follow_renames()  # Before the new sheet can take the name that a renamed file had.
    with session.transaction() as transaction:
        character = drafted(campaign, system, line)
        document = Document(_UNSAVED, "".join(f"{each}\n" for each in _lines(character)).encode())
        if not is_open_to_sheets(campaign, folder):
            raise Refusal(f"{folder}/ is a link, or a campaign of its own, so no sheet is put there")
        if not campaign.rules_path.exists():
            transaction.files.write(campaign.rules_path, None, NEW_CAMPAIGN)
        file = campaign.free_file(character.name, folder)
        transaction.files.write(campaign.folder / file, None, document.raw)
        transaction.result = result = Created(CharacterRef(file), character.name)
    return result


def example(system: System) -> str:
    """A line that is valid in a game, and shows what can be said."""
    kind = kind_in(system)
    words = [kind.example_name]
    pools = [number.field for number in numbers_of(system) if _is_pool(system, number)]
    words += [f"{pool.key} {pool.clamp(14 if kind is MONSTER else 4)}" for pool in pools[:1]]
    for group in system.stat_groups:
        if isinstance(group, Ranking):
            words.append(group.example)
        else:
            first = list(group.stats.items())[:_STATS_IN_EXAMPLE]
            words.append(group.short_form({key: stat.clamp(_HIGH_STAT) for key, stat in first}))
    if kind is MONSTER:
        words += _example_weapon(system)
    return " ".join(words)


def _is_pool(system: System, number: SheetNumber) -> bool:
    """Whether it is the maximum of a pool, and no stat."""
    return number.field.key in system.pools and number.field.key not in system.stats


def _example_weapon(system: System) -> list[str]:
    for entries in system.game_lists.values():
        rolled_with = [*entries.of_kind(CheckName), *entries.of_kind(StatName)]
        choices = [name for field in rolled_with for name in field.choices]
        if entries.of_kind(Dice):
            return ["Club", *choices[:1], "2d6"]
    return []


def _lines(character: Character) -> Iterator[str]:
    """Plain values and stats first, then a section for each other table and each entry."""
    inline = [group.key for group in character.system.stat_groups]
    data: Mapping[str, Understood] = character.data
    sections = {key: value for key, value in data.items() if isinstance(value, dict | list) and key not in inline}
    yield from (spell_pair([key], value) for key, value in data.items() if key not in sections)
    for key, value in sections.items():
        if isinstance(value, dict):
            yield from _section(f"[{spell_key([key])}]", value)
        else:
            for entry in value:
                yield from _section(f"[[{spell_key([key])}]]", entry)


def _section(header: str, table: Mapping[str, Understood]) -> list[str]:
    return ["", header, *(spell_pair([key], value) for key, value in table.items())]
