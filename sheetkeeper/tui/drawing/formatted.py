"""Prose with its formatting, as lines. Every style also has a mark or a shape, so none rests on colour."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from rich.text import Text

from sheetkeeper.prose.reading import read
from sheetkeeper.prose.tree import Block, Blocks, Heading, List, Paragraph, Quotation, Run, Spoiler, lines_of
from sheetkeeper.tui.drawing.lines import CHARACTERS_PER_CELL, more_to_read, text, wrapped

_USUAL_PER_CELL = 3
_SPOILER_MARK = "▒"


def formatted(source: str, markup: str, width: int, indent: int, most: int) -> list[Text]:
    """At most `most` lines. Only as much is read as can fill them."""
    for characters_per_cell in (_USUAL_PER_CELL, CHARACTERS_PER_CELL):
        start = source[: (most + 1) * max(1, width) * characters_per_cell]
        lines = list(islice(block_lines(read(start, markup), width - indent), most + 1))
        if len(lines) > most or start == source:
            break
    if len(lines) > most or len(start) < len(source):
        lines[most - 1 :] = [more_to_read()]
    return [text(" " * indent, line) for line in lines]


def without_gaps(source: str, markup: str, width: int) -> Iterator[Text]:
    return block_lines(read(source, markup), width, spaced=False)


def on_one_line(source: str, markup: str) -> Text | None:
    """Prose that is one line of a paragraph, or None for any other."""
    match read(source, markup):
        case []:
            return text()
        case [Paragraph(runs)] if len(lines_of(runs)) == 1:
            return _line(runs)
    return None


def block_lines(blocks: Blocks, width: int, *, spaced: bool = True) -> Iterator[Text]:
    for index, block in enumerate(blocks):
        if index and spaced and not isinstance(blocks[index - 1], Heading):
            yield text()
        yield from _block(block, width)


def _block(block: Block, width: int) -> Iterator[Text]:
    match block:
        case Paragraph(runs):
            for line in lines_of(runs):
                yield from wrapped(_line(line), width)
        case Heading(level, runs):
            heading = _line(runs)
            heading.stylize_before("head" if level <= 2 else "bold")
            yield from wrapped(heading, width)
        case List(items, start):
            for index, item in enumerate(items):
                mark = "• " if start is None else f"{start + index}. "
                yield from _beside(mark, " " * len(mark), block_lines(item, width - len(mark), spaced=False))
        case Quotation(blocks, by):
            yield from _beside("│ ", "│ ", _captioned(f"{by}:" if by else "", blocks, width - 2))
        case Spoiler(title, blocks):
            edge = f"{_SPOILER_MARK} "
            yield from _beside(edge, edge, _captioned(f"Spoiler: {title}" if title else "Spoiler", blocks, width - 2))
        case _:
            yield text(("─" * width, "faint"))


def _captioned(caption: str, blocks: Blocks, width: int) -> Iterator[Text]:
    if caption:
        yield from wrapped(text((caption, "faint")), width)
    yield from block_lines(blocks, width)


def _beside(first_mark: str, mark: str, lines: Iterator[Text]) -> Iterator[Text]:
    for index, line in enumerate(lines):
        yield text((mark if index else first_mark, "faint"), line)


def _line(runs: Sequence[Run]) -> Text:
    pieces: list[Text] = []
    for is_hidden, alike in groupby(runs, key=lambda run: "spoiler" in run.styles):
        edge = text((_SPOILER_MARK if is_hidden else "", "faint"))
        pieces += [edge, *map(_run, alike), edge]
    return text(*pieces)


def _run(run: Run) -> Text:
    drawn = text((f"▣ {run.text or run.picture}", "faint")) if run.picture else text(run.text)
    for style in sorted(run.styles):
        drawn.stylize("faint" if style == "spoiler" else style)
    if run.link:
        drawn.stylize("link")
    return drawn
