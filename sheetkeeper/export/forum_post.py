"""A sheet as a forum post, in Markdown or BBCode."""

from collections.abc import Iterator

from sheetkeeper.export.description import Description, Prose, Row
from sheetkeeper.export.markup import Markup


class Post:
    def __init__(self, markup: Markup, keep_markup: bool) -> None:
        self._markup = markup
        self._keep_markup = keep_markup

    def sheet(self, sheet: Description) -> str:
        return "\n\n".join(filter(None, self._blocks(sheet))) + "\n"

    def text(self, text: str) -> str:
        return text if self._keep_markup and isinstance(text, Prose) else self._markup.escape(text)

    def _blocks(self, sheet: Description) -> Iterator[str]:
        yield self._markup.title.format(self.text(sheet["name"]))
        yield " · ".join(filter(None, [self._markup.bold(sheet["summary"]), self.text(sheet["byline"])]))
        for group in sheet["stat_groups"]:
            stats = [self._number(stat["label"], stat["value"], stat["reason"]) for stat in group["stats"]]
            yield self._heading(group["label"])
            yield self._bullets(stats) if stats else "None yet."
        if derived := [self._number(each["label"], each["shown"], each["working"]) for each in sheet["derived"]]:
            yield self._heading("Derived")
            yield self._bullets(derived)
        for section in sheet["sections"]:
            yield self._heading(section["label"])
            rows = [self._row(row) for row in section["rows"]]
            # Forums disagree on how an item of a list goes on past a line break, so such rows are paragraphs.
            yield from [self._bullets(rows)] if section["is_list"] and not any("\n" in row for row in rows) else rows

    def _heading(self, label: str) -> str:
        return self._markup.heading.format(self.text(label))

    def _bullets(self, items: list[str]) -> str:
        return self._markup.bullets.format("\n".join(map(self._markup.bullet.format, items)))

    def _number(self, label: str, value: str, why: str) -> str:
        return f"{self._markup.bold(f'{label}:')} {self.text(value)}" + (f" — {self.text(why)}" if why else "")

    def _row(self, row: Row) -> str:
        label, traits, text = row["label"], row["traits"], self.text(row["text"])
        if traits:
            head = f"{self._markup.bold(label)} ({self.text(traits)}){':' if text else ''}"
        else:
            head = self._markup.bold(f"{label}:" if label and text else label)
        # A writer's own list, heading or quotation works only at the start of a line.
        apart = self._keep_markup and ("\n" in text or text.startswith(("#", ">", "- ", "* ", "+ ", "1. ")))
        return ("\n\n" if apart else " ").join(filter(None, [head, text]))
