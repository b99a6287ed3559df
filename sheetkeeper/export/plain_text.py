"""A sheet as plain text, with its numbers in columns."""

from collections.abc import Iterator, Sequence

from sheetkeeper.export.description import CheckOdds, DerivedValue, Description, Section, SectionRow, StatGroup

# A cell that is longer than this does not widen its column, or one huge label would pad every line.
_WIDEST = 24


def plain_sheet(sheet: Description, *, with_odds: bool = False, width: int | None = None) -> str:
    """The whole sheet. Prose is wrapped only if there is a `width`: a post box does its own wrapping."""
    heading = [sheet["name"], sheet["byline"], sheet["summary"]]
    blocks = [[line for line in heading if line]]
    for group in sheet["stat_groups"]:
        blocks.append(_stats_block(group, with_odds))
    if sheet["derived"]:
        blocks.append(_derived_block(sheet["derived"]))
    if with_odds and sheet["checks"]:
        blocks.append(_checks_block(sheet["checks"]))
    for section in sheet["sections"]:
        blocks.append(_section_block(section, with_odds, width))
    return "\n\n".join(map(_joined, blocks)) + "\n"


def _joined(block: Sequence[str]) -> str:
    return "\n".join(line.rstrip() for line in block)


def _stats_block(group: StatGroup, with_odds: bool) -> list[str]:
    rows = []
    for stat in group["stats"]:
        odds = _odds(stat["chances"]) if with_odds else ""
        rows.append([stat["label"], stat["value"], odds, stat["reason"]])
    lines = _columns(rows) if rows else ["  none yet"]
    return [group["label"].upper(), *lines]


def _derived_block(values: Sequence[DerivedValue]) -> list[str]:
    rows = []
    for value in values:
        rows.append([value["label"], value["shown"], value["working"]])
        rows += [["", "", f"ignored {ignored}"] for ignored in value["ignored"]]
    return ["DERIVED", *_columns(rows)]


def _checks_block(checks: Sequence[CheckOdds]) -> list[str]:
    rows = [[check["label"], check["notation"], check["percent"]] for check in checks]
    return ["CHECKS", *_columns(rows)]


def _section_block(section: Section, with_odds: bool, width: int | None) -> list[str]:
    lines = []
    for row in section["rows"]:
        lines += _row(row, with_odds)
    if width:
        lines = list(_wrapped(lines, width))
    return [section["label"].upper(), *lines]


def _odds(variants: Sequence[CheckOdds]) -> str:
    """Each chance after its label or, if it has none, its dice. The dice of every variant would crowd the line."""
    pieces = []
    for odds in variants:
        name = odds["label"] or odds["notation"]
        pieces.append(f"{name} {odds['percent']:>3}".rstrip())
    return "  ".join(pieces)


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """The rows aligned, without any column that is empty in all of them."""
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    widths = [_width_of(column) for column in columns]
    lines = []
    for row in zip(*columns, strict=True):
        cells = map(str.ljust, row, widths)
        lines.append("  " + "  ".join(cells))
    return lines


def _width_of(column: Sequence[str]) -> int:
    lengths = [len(cell) for cell in column if len(cell) <= _WIDEST]
    return max(lengths, default=0)


def _row(row: SectionRow, with_odds: bool) -> list[str]:
    odds = _odds(row["chances"]) if with_odds else ""
    traits = "; ".join(filter(None, [row["traits"], odds]))
    head = f"{row['label']} ({traits})" if traits else row["label"]
    lines = row["text"].split("\n")
    if not head:
        return [f"  {line}" for line in lines]
    if len(lines) > 1:
        return [f"  {head}:", *(f"    {line}" for line in lines)]
    if row["text"]:
        return [f"  {head}: {row['text']}"]
    return [f"  {head}"]


def _wrapped(lines: Sequence[str], width: int) -> Iterator[str]:
    from textwrap import wrap  # Slow to import, and needed only on a terminal.

    for line in lines:
        pieces = wrap(line, width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
        yield from pieces or [""]
