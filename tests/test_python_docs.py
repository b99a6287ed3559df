"""The examples of the Python page print what it shows."""

import doctest
import re
import shutil
from pathlib import Path

from tests.conftest import FIXTURES

PAGE = Path(__file__).parents[1] / "docs" / "python.md"


def test_the_examples(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "campaign", tmp_path / "sheets")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```pycon\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, PAGE.name, str(PAGE), 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 10) == (0, True)
