"""A sheet as plain text, with its numbers in columns."""

from collections.abc import Iterator, Sequence

from sheetkeeper.export.description import Chance, Description, Row

# A cell that is longer than this does not widen its column, or one huge label would pad every line.
_WIDEST = 24


def plain_sheet(sheet: Description, *, chances: bool = False, width: int | None = None) -> str:
    """Prose is wrapped only if there is a `width`: a post box does its own wrapping."""
    blocks = [[sheet["name"], sheet["byline"], sheet["summary"]]]
    for group in sheet["stat_groups"]:
        rows = [
            [stat["label"], stat["value"], _odds(stat["chances"]) if chances else "", stat["reason"]]
            for stat in group["stats"]
        ]
        blocks.append([group["label"].upper(), *(_columns(rows) if rows else ["  none yet"])])
    if sheet["derived"]:
        blocks.append(["DERIVED", *_columns(list(_derived(sheet)))])
    if chances and sheet["checks"]:
        rows = [[check["label"], check["notation"], check["percent"]] for check in sheet["checks"]]
        blocks.append(["CHECKS", *_columns(rows)])
    for section in sheet["sections"]:
        lines = [line for row in section["rows"] for line in _row(row, chances)]
        blocks.append([section["label"].upper(), *(_wrapped(lines, width) if width else lines)])
    blocks[0] = [line for line in blocks[0] if line]
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks) + "\n"


def _derived(sheet: Description) -> Iterator[list[str]]:
    for value in sheet["derived"]:
        yield [value["label"], value["shown"], value["working"]]
        yield from (["", "", f"ignored {ignored}"] for ignored in value["ignored"])


def _odds(chances: Sequence[Chance]) -> str:
    """With variants, the notation of each would crowd the line."""
    return "  ".join(f"{each['label'] or each['notation']} {each['percent']:>3}".rstrip() for each in chances)


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    widths = [max((len(cell) for cell in column if len(cell) <= _WIDEST), default=0) for column in columns]
    return ["  " + "  ".join(map(str.ljust, row, widths)) for row in zip(*columns, strict=True)]


def _row(row: Row, chances: bool) -> list[str]:
    traits = "; ".join(filter(None, [row["traits"], _odds(row["chances"]) if chances else ""]))
    head = f"{row['label']} ({traits})" if traits else row["label"]
    lines = row["text"].split("\n")
    if head and len(lines) > 1:
        return [f"  {head}:", *(f"    {line}" for line in lines)]
    return [f"  {': '.join(filter(None, [head, line]))}" for line in lines]


def _wrapped(lines: Sequence[str], width: int) -> Iterator[str]:
    from textwrap import wrap  # Slow to import, and needed only on a terminal.

    for line in lines:
        yield from wrap(line, width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False) or [""]
