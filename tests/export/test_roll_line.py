import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetkeeper.export.forums import FORUMS
from sheetkeeper.export.roll_line import roll_line
from sheetkeeper.play.rolls import ClockAndDice, RollOptions, free_roll
from sheetkeeper.store.log import Log
from sheetkeeper.store.log_entry import LogEntry

CHECK = LogEntry(
    kind="check",
    character="Wren",
    note="Toll bridge",
    what="Longbow",
    target="Bandit",
    notation="2d6kh1+3",
    working="[2d, 6]+3",
    total=9,
    outcome="success",
    text="Raw Damage 7",
    notices=["It is dark"],
    reroll_of="abc",
    dice="entered",
)


def rolled(notation, **options):
    log = Log(Path())
    return free_roll(log, ClockAndDice(log), notation, RollOptions(log=False, **options))


def test_a_check_tells_everything():
    assert roll_line(CHECK, "text") == (
        "Wren · “Toll bridge” · Longbow vs Bandit · reroll · 2d6kh1+3: [2d, 6]+3 = 9 · success · Raw Damage 7"
        " · It is dark · dice entered by hand"
    )


@pytest.mark.parametrize("format", ["markdown", "bbcode"])
def test_name_and_outcome_are_bold(format, read_back):
    assert read_back(roll_line(CHECK, format), format).within("strong") == ["Wren", "success"]


@pytest.mark.parametrize("format", FORUMS)
def test_ordinary_dice_need_no_escapes(format):
    entry = rolled("3d6kl2+3", faces=[2, 5, 4])
    assert roll_line(entry, format) == "3d6kl2+3: [2, 5d, 4]+3 = 9 · dice entered by hand"


@pytest.mark.parametrize("format", ["markdown", "bbcode"])
@pytest.mark.parametrize("notation", ["6d6>4f<3", "4d6cs>4cf<3", "2*1d6*3", "{1d6,1d8}kh1", "(1d4)d6", "1d6*0"])
def test_marks_on_dice_survive(notation, format, read_back):
    entry = rolled(notation, seed="x")
    assert f"{entry.notation}: {entry.working} = {entry.total}" in read_back(roll_line(entry, format), format).text


def test_only_dice_that_could_be_chosen_say_where_they_came_from():
    assert roll_line(rolled("1d1"), "text") == "1d1: [1] = 1"
    assert roll_line(rolled("1d1", seed="oak"), "text") == "1d1: [1] = 1 · dice seeded with “oak”"


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        (LogEntry(kind="action", character="Odo", what="Heal 2", text="Health 3 → 5"), "Odo · Heal 2 · Health 3 → 5"),
        (LogEntry(kind="undo", character="Odo", text="Heal 2"), "Odo · undo · Heal 2"),
        (LogEntry(kind="redo", character="Odo", text="Heal 2"), "Odo · redo · Heal 2"),
    ],
)
def test_entries_without_dice(entry, line):
    assert roll_line(entry, "text") == line


@settings(max_examples=150)
@given(st.lists(st.text('ab1 *_[]()<>`\\#="/\n\r\x1b\u2028\xa0', max_size=8), min_size=4, max_size=4))
def test_any_entry_is_one_line_that_reads_the_same_in_each_format(read_back, texts):
    entry = CHECK._replace(character=texts[0], note=texts[1], what=texts[2], outcome=texts[3])
    for format in ("markdown", "bbcode"):
        line = roll_line(entry, format)
        assert line.replace("\xa0", " ").isprintable()
        assert read_back(line, format).text == " ".join(roll_line(entry, "text").split())


def test_a_roll_line_imports_nothing_heavy():
    code = "import sys, sheetkeeper.export.roll_line; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "sheetkeeper.export.roll_line" in modules
    assert not {"sheetkeeper.engine", "jinja2", "dataclasses"} & set(modules)
