"""Showing a post before it is copied."""

from collections.abc import Mapping, Sequence
from functools import partial

from rich.text import Text

from sheetkeeper.engine.fields.writing import PLAIN
from sheetkeeper.prose.reading import read
from sheetkeeper.prose.tree import Block
from sheetkeeper.record import Record
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands.other_programs import copy
from sheetkeeper.tui.dialogs.dialog import DialogKey, Run
from sheetkeeper.tui.dialogs.reader import Reader
from sheetkeeper.tui.drawing.formatted import block_lines
from sheetkeeper.tui.drawing.lines import text
from sheetkeeper.tui.drawing.row import Row, note
from sheetkeeper.tui.screens.sheet_rows import READABLE_WIDTH


class Post(Record):
    what: str  # Such as "the sheet as phpBB".
    remark: str  # The end of a sentence about it.
    messages: Sequence[str]
    markup: str
    on_copy: Run | None = None
    other_posts: Mapping[str, DialogKey] = {}  # Each key shows another in its place.


class PostPreview(Reader):
    """A post as it will read, or as the code that is pasted. One in several messages is copied one at a time."""

    verb = "Copy"
    escape_label = "Cancel"

    def __init__(self, state: AppState, post: Post, number: int = 1, *, as_code: bool = False) -> None:
        self._state = state
        self._post = post
        self._number = number
        self._message = post.messages[number - 1]
        self._as_code = as_code
        self._what = post.what
        if len(post.messages) > 1:
            self._what = f"message {number} of {len(post.messages)} of {post.what}"
        super().__init__(f"Copy {self._what}", self._post_rows())
        self.subtitle = f"{len(self._message):,} characters"
        self.is_bare = as_code
        self._add_keys()

    def submit(self) -> None:
        post = self._post
        if post.on_copy:
            post.on_copy()
        following = None
        if self._number < len(post.messages):
            following = self._show(self._number + 1, self._as_code)
        what = self._what + post.remark
        caption = f"Below is {what}." if post.remark or len(post.messages) > 1 else ""
        copy(self._state, self._message, what, caption, following)

    def _post_rows(self) -> list[Row]:
        post = self._post
        rows = [note(f"This is {post.what}{post.remark}.\n", "notice")] if post.remark else []
        if self._as_code or post.markup == PLAIN:
            return rows + [note(line, "") for line in self._message.splitlines()]
        return rows + [Row(partial(_draw, block)) for block in read(self._message, post.markup)]

    def _add_keys(self) -> None:
        keys = dict(self._post.other_posts)
        if self._post.markup != PLAIN:
            label = "As it reads" if self._as_code else "Its code"
            keys["tab"] = DialogKey(label, partial(self._show, self._number, not self._as_code))
        if self._number < len(self._post.messages):
            keys["right"] = DialogKey("Next", partial(self._show, self._number + 1, self._as_code))
        if self._number > 1:
            keys["left"] = DialogKey("Previous", partial(self._show, self._number - 1, self._as_code))
        self.keys = {key: each._replace(run=partial(self._give_way, each.run)) for key, each in keys.items()}

    def _show(self, number: int, as_code: bool) -> "PostPreview":
        preview = PostPreview(self._state, self._post, number, as_code=as_code)
        self._state.ask(preview)
        return preview

    def _give_way(self, show_other: Run) -> None:
        show_other()
        self._state.dialogs.close(self)


def _draw(block: Block, width: int) -> list[Text]:
    return [*block_lines([block], min(width, READABLE_WIDTH)), text()]
