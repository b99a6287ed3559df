"""Odds as bars and words."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from sheetkeeper.dice import Odds

_TAIL = 0.0005  # When totals must be grouped, this much chance at either end becomes one bar.
_EIGHTHS_WIDE = " ▏▎▍▌▋▊▉"
_EIGHTHS_HIGH = " ▁▂▃▄▅▆▇█"


class Bar(NamedTuple):
    low: float
    high: float
    chance: float

    @property
    def label(self) -> str:
        return _number(self.low) if self.low == self.high else f"{_number(self.low)} to {_number(self.high)}"


def bars(odds: Odds, most: int, edge: float | None = None) -> list[Bar]:
    """A bar for each total or, if there are more than `most`, for equal ranges. No bar straddles `edge`."""
    totals = [Bar(total, total, float(chance)) for total, chance in odds.items()]
    if len(totals) <= most:
        return totals
    low, high = _past_tail(totals), _past_tail(totals[::-1])
    width = (high - low) / max(1, most - 4) or 1
    width = math.ceil(width) if all(isinstance(bar.low, int) for bar in totals) else width
    origin = edge if edge is not None and low <= edge <= high else low
    groups: dict[tuple[float, bool], list[Bar]] = {}
    for bar in totals:
        band = -math.inf if bar.low < low else math.inf if bar.low > high else (bar.low - origin) // width
        groups.setdefault((band, edge is not None and bar.low >= edge), []).append(bar)
    return [Bar(group[0].low, group[-1].high, sum(bar.chance for bar in group)) for group in groups.values()]


def chart(odds: Odds, at_least: float | None = None, rows: int = 40, width: int = 48) -> list[str]:
    """The part that reaches `at_least` is drawn solid and marked, and the rest shaded."""
    drawn = bars(odds, rows, at_least)
    tallest, labels = max(bar.chance for bar in drawn) or 1, max(len(bar.label) for bar in drawn)
    lines = []
    for bar in drawn:
        whole, part = divmod(round(bar.chance / tallest * width * 8), 8)
        short = at_least is not None and bar.low < at_least
        shape = "░" * (whole + (part >= 4)) if short else "█" * whole + _EIGHTHS_WIDE[part]
        mark = "" if at_least is None else "  " if short else "▸ "
        lines.append(f"{mark}{bar.label:>{labels}} {_percent(bar.chance):>7} {shape}".rstrip())
    lines += ["", summary(odds), *caveats(odds)]
    if at_least is not None:
        chance = odds.at_least(at_least)
        exactly = f" ({chance})" if odds.exact and chance.denominator < 10**20 else ""
        lines.append(f"▸ at least {_number(at_least)}: {'' if odds.exact else 'about '}{_percent(chance)}{exactly}")
    return lines


def skyline(odds: Odds, width: int, height: int) -> list[str]:
    """A small upright chart, with the ends of its range beneath."""
    drawn = bars(odds, width)
    tallest, each = max(bar.chance for bar in drawn) or 1, max(1, min(3, width // len(drawn)))
    eighths = [max(1, round(bar.chance / tallest * height * 8)) for bar in drawn]
    rows = [
        "".join((_EIGHTHS_HIGH[max(0, min(8, level - 8 * row))] * max(1, each - 1)).ljust(each) for level in eighths)
        for row in reversed(range(height))
    ]
    first, last = _number(drawn[0].low), _number(drawn[-1].high)
    return [*rows, first if len(drawn) == 1 else f"{first} {last:>{max(0, len(rows[0]) - len(first) - 2)}}"]


def summary(odds: Odds) -> str:
    mean = f"{float(odds.mean):.2f}".rstrip("0").rstrip(".")
    return f"{odds.notation}: mean {mean}, range {_number(odds.lowest)} to {_number(odds.highest)}"


def caveats(odds: Odds) -> list[str]:
    if not odds.exact:
        return [f"An estimate from {odds.samples:,} rolls: each chance ±{odds.margin:.1%}, and the range may be wider."]
    if odds.left_out:
        return [
            f"Explosions are followed {odds.depth} deep, which leaves out {float(odds.left_out) * 100:.2g}% of rolls."
        ]
    return []


def _past_tail(totals: Sequence[Bar]) -> float:
    passed = 0.0
    for bar in totals:
        if (passed := passed + bar.chance) > _TAIL:
            break
    return bar.low


def _number(number: float) -> str:
    return str(int(number)) if number == int(number) else str(number)


def _percent(chance: float | Fraction) -> str:
    text = f"{float(chance):.2%}"
    return "<0.01%" if chance and text == "0.00%" else ">99.99%" if chance < 1 and text == "100.00%" else text
