"""Which character. Names can be shared and can change, so this is what is passed round."""

from typing import NamedTuple

_SUFFIX = ".toml"


class CharacterRef(NamedTuple):
    file: str  # The sheet's path within its campaign.
    copy: str = ""  # The label, if it is a copy of that sheet in the encounter.

    @property
    def stem(self) -> str:
        return stem_of(self.file)

    @property
    def original(self) -> "CharacterRef":
        """The sheet itself."""
        return CharacterRef(self.file)


def stem_of(file: str) -> str:
    return file[: -len(_SUFFIX)] if file.lower().endswith(_SUFFIX) else file
