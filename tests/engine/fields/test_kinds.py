"""A new kind needs one class, and one line to register it."""

import json

import pytest

from sheetkeeper.engine.fields.base import ValueField
from sheetkeeper.engine.fields.kinds import KINDS
from sheetkeeper.engine.formulas.values import Named, as_number
from sheetkeeper.errors import Refusal

GAME = """
[fields]
march = { kind = "hours", unit = "h" }
spells = { kind = "list", fields.lasts = { kind = "hours", unit = "h" } }

[derived]
minutes = "march * 60"

[actions.walk]
change.march = "2"
"""


class Hours(ValueField):
    kind = "hours"
    is_number = True

    def define(self, definition):
        self.unit = definition.text("unit")
        self.default = f"0{self.unit}"

    def read(self, value):
        number = str(value).removesuffix(self.unit)
        if not number.isdecimal():
            raise Refusal(f"{self.label} must be hours")
        return f"{number}{self.unit}"

    def schema(self):
        return {"type": "string", "pattern": f"{self.unit}$"}

    def for_formulas(self, value, stats):
        return Named(value, int(value.removesuffix(self.unit)))

    def take(self, result):
        return self.read(as_number(result))


@pytest.fixture
def ann(folder, run):
    KINDS.append(Hours)
    (folder / "systems").mkdir()
    (folder / "systems" / "trek.toml").write_text(GAME)
    run("new", "trek", "Ann", "march=3", "spells+=Light", "spells.light.lasts=8h")
    yield
    KINDS.remove(Hours)


def test_it_is_set_checked_and_counted(ann, run):
    assert "March must be hours" in run("set", "ann", "march=soon").err
    assert run("do", "ann", "walk", "--json").json["text"] == "March 3h → 5h"
    assert run("show", "ann", "--json").json["derived"]["minutes"]["value"] == 300
    assert json.loads(run("schema", "trek").out)["properties"]["march"]["pattern"] == "h$"


@pytest.mark.parametrize("format", ["markdown", "bbcode", "text", "html"])
def test_it_is_exported(ann, run, format):
    exported = run("export", "ann", "--format", format).out
    assert ("3h" in exported, "lasts 8h" in exported) == (True, True)
