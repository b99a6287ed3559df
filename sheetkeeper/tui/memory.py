"""What the app remembers from one run to the next: preferences, and text that is not saved yet."""

import os
from contextlib import suppress
from typing import Any

from sheetkeeper.engine.edits import value_at
from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.store.campaign import Campaign
from sheetkeeper.store.personal import Drafts, Preferences


class Memory:
    def __init__(self, campaign: Campaign) -> None:
        self._preferences = Preferences()
        self._drafts = Drafts(campaign.state)
        self._folder = os.path.realpath(campaign.folder)
        self.drafts = self._drafts.all()
        self.problem = ""
        self._data: dict[str, Any] = {}
        try:
            self._data = self._preferences.read().data
        except EXPECTED as error:
            self.problem = explain(error)

    @property
    def keys(self) -> dict[str, Any]:
        keys = self._data.get("keys")
        return keys if isinstance(keys, dict) else {}

    def choice(self, name: str, allowed: list[str]) -> str:
        """The first that is allowed, unless another was chosen."""
        chosen = self._data.get(name)
        return chosen if chosen in allowed else allowed[0]

    def set(self, *path: str, to: Any) -> None:
        self._data = self._preferences.set(path, to).data

    def here(self, name: str) -> Any:
        """Something about this campaign."""
        return value_at(self._data, (name, self._folder))

    def set_here(self, name: str, value: Any) -> None:
        if self.here(name) != value:
            with suppress(*EXPECTED):  # Not worth getting in anyone's way for.
                self.set(name, self._folder, to=value)

    def keep_draft(self, name: str, text: str | None) -> None:
        """None drops it."""
        if text is None and name in self.drafts:
            self._drafts.drop(name)
            del self.drafts[name]
        elif text is not None and self.drafts.get(name) != text:
            self._drafts.keep(name, text)
            self.drafts[name] = text
