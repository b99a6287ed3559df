"""The work of reading and editing TOML follows the size of the job."""

import random
from pathlib import Path

import pytest
import tomli

from sheetkeeper.engine.edits import ABSENT, Put, applied, put
from sheetkeeper.errors import Refusal
from sheetkeeper.store.toml import layout
from sheetkeeper.store.toml.document import Document, FileError
from tests.store.toml.messy import Messy

COUNT = 120
FORMS = {
    "sections": "".join(f'\n[[list]]\nname = "n{n}"\nold = 1\n' for n in range(COUNT)),
    "lines": "list = [\n" + "".join(f'  {{ name = "n{n}", old = 1 }},\n' for n in range(COUNT)) + "]\n",
}
JOBS = {
    "add": [Put(("list", COUNT + n), ABSENT, {"name": f"new{n}"}) for n in range(COUNT)],
    "remove upward": [Put(("list", n), {"name": f"n{n}", "old": 1}, ABSENT) for n in range(COUNT - 1, 0, -1)],
    "remove downward": [Put(("list", 1), {"name": f"n{n}", "old": 1}, ABSENT) for n in range(1, COUNT)],
    "change each": [
        edit
        for n in range(COUNT)
        for edit in (
            Put(("list", n, "current", "health"), ABSENT, n),
            Put(("list", n, "current", "focus"), ABSENT, n),
            Put(("list", n, "old"), 1, 2),
        )
    ],
    "add keys": [Put(("bio", f"k{n}"), ABSENT, n) for n in range(COUNT)],
}


def document(text):
    return Document(Path("a.toml"), text.encode())


def one_by_one(start, edits):
    for edit in edits:
        start, _ = start.edited([edit])
    return start


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("form", FORMS)
def test_many_edits_and_their_undo_take_a_few_scans(monkeypatch, form, job):
    start = document("top = 1\n" + FORMS[form])
    expected = one_by_one(start, JOBS[job])
    scans = []
    positions_in = layout.positions_in
    monkeypatch.setattr(layout, "positions_in", lambda text: scans.append(1) or positions_in(text))
    edited, inverse = start.edited(JOBS[job])
    assert edited.text == expected.text
    assert len(scans) <= 4
    undone, _ = edited.edited(inverse)
    assert [entry["name"] for entry in undone.data["list"]] == [f"n{n}" for n in range(COUNT)]
    assert len(scans) <= 8


def paths_in(holder, above=()):
    members = holder.items() if isinstance(holder, dict) else enumerate(holder)
    for key, value in members:
        yield (*above, key), value
        if isinstance(value, dict) or (str(key).lower() == "items" and isinstance(value, list)):
            yield from paths_in(value, (*above, key))


def random_edits(luck, data):
    edits = []
    kinds = luck.sample(["set", "remove", "add", "add"], luck.randint(1, 3))
    only_entries = luck.random() < 0.3
    for number in range(10):
        paths = [pair for pair in paths_in(data) if isinstance(pair[0][-1], int) or not only_entries]
        if not paths:
            break
        path, value = luck.choice(paths)
        kind = luck.choice(kinds)
        if kind == "remove":
            new = put(data, path, ABSENT)
        elif isinstance(path[-1], int):
            new = [Put((*path[:-1], path[-1] + luck.randrange(2)), ABSENT, {"name": f"new{number}"})]
        elif kind == "set":
            new = put(data, path, f"v{number}")
        else:
            table = path if isinstance(value, dict) else path[:-1]
            new = put(data, (*table, *luck.choice([(), ("inner",)]), f"key{number}"), number)
        try:
            data = applied(data, new)
        except Refusal:
            continue
        edits += new
    return edits


def marks(text):
    return sorted(line.partition("# c")[2] for line in text.splitlines() if "# c" in line)


@pytest.mark.parametrize("seed", range(150))
def test_edits_together_do_what_they_do_one_by_one(seed):
    luck = random.Random(seed)
    start = Document(Path("a.toml"), Messy(luck).sheet())
    edits = random_edits(luck, start.data)
    for _ in ("forth", "back"):
        try:
            expected = one_by_one(start, edits)
        except Refusal:
            return
        start, edits = start.edited(edits)
        assert start.data == expected.data
        assert marks(start.text) == marks(expected.text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("".join(f"k{n}" + ".a" * 900 + " = 1\n" for n in range(1000)), "32 levels"),
        ("".join(f"[k{n}" + " . 'a'" * 300 + "]\n" for n in range(100)), "32 levels"),
        ("".join(f"k{n}" + ".a" * 30 + "=1\n" for n in range(5000)), "50,000 tables"),
        ("items = [" + "{}," * 60_000 + "]", "50,000 tables"),
        ("a = [" + "1," * 250_000 + "]", "200,000 values"),
    ],
    ids=range(5),
)
def test_a_file_past_a_limit_is_refused_unparsed(monkeypatch, text, limit):
    monkeypatch.delattr(tomli, "loads")
    with pytest.raises(FileError, match=limit):
        document(text)


@pytest.mark.parametrize("quoted", ['"{}"', "'{}'", '"""\n"{}"\n"""', "'''\n'{}'\n'''", "1 # {}"])
def test_text_and_comments_count_towards_no_limit(quoted):
    prose = "a." * 1000 + "[,=" * 210_000
    assert "notes" in document("notes = " + quoted.format(prose)).data
