"""Groups of numbers that can be rolled, and their short form on one line: `M3 G1 S2`."""

import re
from collections.abc import Iterator, Mapping

from sheetkeeper.engine.fields.base import Field, Schema, Understood
from sheetkeeper.engine.fields.definition import Definition
from sheetkeeper.engine.fields.number import Number, Rungs
from sheetkeeper.engine.fields.tables import Table, TableFault
from sheetkeeper.engine.formulas.values import Unusable
from sheetkeeper.errors import Refusal
from sheetkeeper.plain_forms import plain_signs
from sheetkeeper.words import fold, listed, quoted

_BARE_NUMBER = r"[+-]?[0-9]{1,100}"
_NAME_AND_NUMBER = rf"([^\W\d_][^\W\d]{{0,40}})[ :=*]{{0,4}}({_BARE_NUMBER})(?![0-9]|\.[0-9])"
_RUNG = r"(d?)(-?[0-9]{1,9})"


class Stats(Table):
    kind = "stats"

    def __init__(self, key: str) -> None:
        super().__init__(key, closed=True)
        self.stats: dict[str, Number] = {}
        self.has_reasons = False

    def define(self, definition: Definition) -> None:
        table = definition.table("stats", needed=True)
        keys = list(table.names())
        if definition.data.get("stats") == {}:
            definition.problem("stats", 'stats needs at least one stat, like stats.might = "What it stands for"')
        self.has_reasons = definition.flag("reasons")
        pattern = self.pattern_in(definition, len(table.data))
        for key in keys:
            stat = pattern.twin(key)
            stat.short = _initials(key, keys)
            self._define_stat(stat, table)
            self.stats[key] = stat
        self.fields.update(self.stats)

    def pattern_in(self, definition: Definition, count: int) -> Number:
        """A number with all that the stats have in common."""
        pattern = Number("", self.label)
        if "values" in definition.data:
            pattern = self._rungs_in(definition) or pattern
        else:
            pattern.define_bounds(definition)
        pattern.default = pattern.given_in(definition, "default", pattern.clamp(0))
        pattern.start = pattern.given_in(definition, "start")
        pattern.random = definition.fixed_dice("random")
        return pattern

    @property
    def span(self) -> str:
        """The numbers that the stats take, in words."""
        return next(iter(self.stats.values())).span

    @property
    def rule(self) -> str:
        return f"Each is {self.span}." if self.span else ""

    @property
    def advice(self) -> str:
        labels = listed((stat.label for stat in self.stats.values()), "and")
        return f"{labels}: {self.span}. Type the numbers, or a short form."

    @property
    def example(self) -> str:
        """A short form that is valid."""
        return self.short_form({key: stat.clamp(1) for key, stat in self.stats.items()})

    def members_in(self, value: object) -> Mapping[str, object]:
        if isinstance(value, str):
            return self.read_short_form(value)
        return super().members_in(value)

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), {"type": "string", "description": "The short form, on one line"}]}

    def hindrance(self, values: Mapping[str, Understood], owner: str) -> Unusable | None:
        """Why none of these stats can be used, if there is such a reason."""
        return None

    def short_form(self, values: Mapping[str, Understood]) -> str:
        given = [key for key in self.stats if isinstance(values.get(key), int)]
        return " ".join(f"{self.stats[key].short}{values[key]}" for key in given)

    def read_short_form(self, text: str) -> dict[str, int]:
        """The stats in a short form, in any order, case or punctuation. Bare numbers go in the game's order."""
        text = plain_signs(text)
        words = text.replace(",", " ").split()
        if len(words) == len(self.stats) and all(re.fullmatch(_BARE_NUMBER, word) for word in words):
            return dict(zip(self.stats, map(int, words), strict=True))

        by_name: dict[str, Field] = {fold(stat.short): stat for stat in self.stats.values()}
        by_name.update(self.spellings)
        pairs = re.findall(_NAME_AND_NUMBER, fold(text))
        stats = {by_name[name].key: int(number) for name, number in pairs if name in by_name}
        left_over = re.sub(_NAME_AND_NUMBER, "", fold(text))
        if len(stats) < len(pairs) or any(letter.isalnum() for letter in left_over):
            raise Refusal(f'{self.label} must name each stat once, like "{self.example}", not {quoted(text)}')
        return stats

    def _define_stat(self, stat: Number, table: Definition) -> None:
        """A stat is given as its help text, or as a table that can also hold its label and its short name."""
        if not isinstance(table.data[stat.key], dict):
            stat.help = table.text(stat.key)
            return
        own = table.table(stat.key)
        stat.define_names(own)
        stat.short = own.text("short", stat.short)
        taken = [fold(other.short) for other in self.stats.values()]
        if "short" in own.data and (not stat.short.isalpha() or fold(stat.short) in taken):
            own.problem("short", "short must be letters only, and unlike that of any other stat")

    def _rungs_in(self, definition: Definition) -> Rungs | None:
        values = definition.get("values", list) or []
        matches = [re.fullmatch(_RUNG, str(value)) for value in values]
        found = [match for match in matches if match]
        if not found or len(found) < len(values):
            definition.problem("values", 'values must be numbers like [0, 2, 5], or die sizes like ["d4", "d6"]')
            return None
        rungs = sorted({int(match[2]) for match in found})
        return Rungs("", self.label, rungs, prefix=found[0][1])


class Ranking(Stats):
    """Stats that share out some ranks, each used once."""

    kind = "ranking"
    ranks: tuple[int, ...] = ()

    def pattern_in(self, definition: Definition, count: int) -> Number:
        self.ranks = tuple(definition.each("values", int, needed=True))
        if self.ranks and count and len(self.ranks) != count:
            definition.problem("values", f"values needs one number for each of the {count} stats")
        pattern = Number("", self.label)
        pattern.min = min(self.ranks, default=0)
        pattern.max = max(self.ranks, default=0)
        return pattern

    @property
    def span(self) -> str:
        return f"{listed(self.ranks, 'and')}, once each"

    @property
    def rule(self) -> str:
        return f"Give {listed(self.stats, 'and')} the ranks {listed(self.ranks, 'and')}, as in {self.example}."

    @property
    def example(self) -> str:
        return self.short_form(dict(zip(self.stats, self.ranks, strict=True)))

    def member_schema(self, field: Field) -> Schema:
        return super().member_schema(field) | {"enum": sorted(set(self.ranks))}

    def faults(self, values: Mapping[str, Understood]) -> Iterator[TableFault]:
        ranks = self._ranks_in(values)
        if not ranks or self._is_complete(ranks):
            return
        for key, rank in ranks.items():
            holders = [other for other in ranks if ranks[other] == rank]
            if key == holders[-1] and len(holders) > self.ranks.count(rank):
                labels = listed((self.stats[holder].label for holder in holders), "and")
                verb = {1: "cannot be", 2: "are both"}.get(len(holders), "are all")
                yield TableFault(key, f"{labels} {verb} {rank}; use {self.span}")
        missing = [stat.label for key, stat in self.stats.items() if values[key] is None]
        if missing and not any(isinstance(value, Unusable) for value in values.values()):
            yield TableFault(None, f"{self.label} has no {listed(missing)}; use {self.span}")

    def hindrance(self, values: Mapping[str, Understood], owner: str) -> Unusable | None:
        if all(rank is None for rank in values.values()):
            return Unusable(f"{owner} has no {self.label.lower()} yet")
        if self._is_complete(self._ranks_in(values)):
            return None
        return Unusable(f"{self.label} must be mended first")

    def next_rank(self, rank: Understood, by: int) -> int:
        """The rank above or below, or the last one that way."""
        ranks = sorted(set(self.ranks), reverse=by < 0)
        if isinstance(rank, int):
            for other in ranks:
                if (other - rank) * by > 0:
                    return other
        return ranks[-1]

    def with_rank(self, old: Mapping[str, int], stat: str, rank: int) -> dict[str, int]:
        """Give a stat a rank. The others keep theirs where they can, so the result is a swap, and always valid."""
        if rank not in self.ranks:
            raise Refusal(f"there is no rank {rank}")
        new = {stat: rank}
        free = sorted(self.ranks, reverse=True)
        free.remove(rank)
        for key in self.stats:
            if key not in new and old.get(key) in free:
                new[key] = old[key]
                free.remove(old[key])
        for key in self.stats:
            if key not in new:
                new[key] = free.pop(0)
        return new

    def _ranks_in(self, values: Mapping[str, Understood]) -> dict[str, int]:
        return {key: values[key] for key in self.stats if isinstance(values[key], int)}

    def _is_complete(self, ranks: Mapping[str, int]) -> bool:
        return sorted(ranks.values()) == sorted(self.ranks)


def _initials(key: str, keys: list[str]) -> str:
    """One letter each where that tells all the stats apart, otherwise three or the whole name."""
    for length in (1, 3):
        if len({other[:length] for other in keys}) == len(keys):
            return key[:length].upper()
    return key.upper()
