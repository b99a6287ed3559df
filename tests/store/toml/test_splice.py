"""The very text that edits leave. The random edits show that it is right; these, that it is tidy."""

from pathlib import Path

import pytest

from sheetkeeper.engine.edits import ABSENT, Rename, moved, put
from sheetkeeper.errors import Refusal
from sheetkeeper.store.toml.document import Document

GEAR = """items = [
  # a gift
  { name = "Rope" },  # frayed
  # { name = "Lost" },
  { name = "Lamp" }  # dry
]
"""
SECTIONS = "# one\n[[i]]\nname = 1\n# off = 1\n\n# two\n[[i]]\nname = 2\n[i.x]\ny = 1\n# about t\n[t]\n"


def edited(text, path, change):
    document = Document(Path("a.toml"), text.encode())
    edits = change(document.data, path) if callable(change) else put(document.data, path, change)
    return document.edited(edits)


def down(data, path):
    return moved(data, path, 1)


@pytest.mark.parametrize(
    ("text", "path", "change", "expected"),
    [
        ("a   = 1   # why\n", ("a",), 2, "a   = 2   # why\n"),
        ("a = 'x'", ("a",), "y", "a = 'y'"),
        ("a = 'x'", ("a",), "it's", 'a = "it\'s"'),
        ('a = """\nx"""\n', ("a",), 'say "y" now', 'a = """\nsay "y" now"""\n'),
        ('a = "x"\r\n', ("a",), "y\nz", 'a = """\r\ny\r\nz"""\r\n'),
        ("a.b = 1\na.c = 2\nz = 0\n", ("a",), "x", 'z = 0\na = "x"\n'),
        ("a = 1\n", ("t", "k"), 2, "a = 1\n\n[t]\nk = 2\n"),
        ("t.a = 1\nz = 0\n", ("t", "k"), 2, "t.a = 1\nt.k = 2\nz = 0\n"),
        ("t = { a = 1 }\n", ("t", "first job"), 2, 't = { a = 1, "first job" = 2 }\n'),
        ("t = {\n  a = 1,  # one\n}\n", ("t", "b"), 2, "t = {\n  a = 1,  # one\n  b = 2,\n}\n"),
        ("[t]\n  a = 1\n\n# next\n[u]\n", ("t", "k"), 2, "[t]\n  a = 1\n  k = 2\n\n# next\n[u]\n"),
        ("[t.u]\na = 1\n", ("t", "k"), 2, "[t.u]\na = 1\n\n[t]\nk = 2\n"),
        ("[[i]]\n[i.x.y]\n[[i]]\n", ("i", 0, "x", "k"), 2, "[[i]]\n[i.x.y]\n\n[i.x]\nk = 2\n[[i]]\n"),
        ("i = [ { a = 1 }\n    , { a = 2 } ]\n", ("i", 0), ABSENT, "i = [ \n    { a = 2 } ]\n"),
        ("t = { a = 1, b = 2 }\n", ("t", "b"), ABSENT, "t = { a = 1 }\n"),
        ("t = { a.x = 1, b = 2, a.y = 3 }\n", ("t", "a"), ABSENT, "t = { b = 2 }\n"),
        ("t = { b = 2, a.x = 1, a.y = 3 }\n", ("t", "a"), ABSENT, "t = { b = 2 }\n"),
        ("t = { a.x = 1, b = 2, a.y = 3 }\n", ("t", "a"), down, "t = { b = 2, a.x = 1, a.y = 3 }\n"),
        (GEAR, ("items", 0), ABSENT, 'items = [\n  # { name = "Lost" },\n  { name = "Lamp" }  # dry\n]\n'),
        (
            GEAR,
            ("items", 0),
            down,
            'items = [\n  { name = "Lamp" },  # dry\n  # { name = "Lost" },\n'
            '  # a gift\n  { name = "Rope" }  # frayed\n]\n',
        ),
        (GEAR, ("items", 2), {"name": "Axe"}, GEAR.replace("  # dry\n", ',  # dry\n  { name = "Axe" }\n')),
        (SECTIONS, ("i", 1), ABSENT, "# one\n[[i]]\nname = 1\n# off = 1\n\n# about t\n[t]\n"),
        (SECTIONS, ("i", 0), ABSENT, SECTIONS.removeprefix("# one\n[[i]]\nname = 1\n")),
        (
            SECTIONS,
            ("i", 0),
            down,
            "# two\n[[i]]\nname = 2\n\n[i.x]\ny = 1\n\n# one\n[[i]]\nname = 1\n# off = 1\n\n# about t\n[t]\n",
        ),
        ("[a]\nx = 1\n[a.b]\n", ("a",), lambda _, path: [Rename(path, "c")], "[c]\nx = 1\n[c.b]\n"),
    ],
)
def test_an_edit_follows_the_form_that_it_finds(text, path, change, expected):
    assert edited(text, path, change)[0].text == expected


@pytest.mark.parametrize(
    ("text", "path", "change"),
    [
        ("a = 1_250  # owed\n", ("a",), 5),
        ('a = """x \\\n  y"""\n', ("a",), "z"),
        ("[t]\na = 1  # one\nb = 2\n", ("t", "a"), ABSENT),
        ("a = 1\n\n[t]  # mine\n# first\nb = 0x1F\n", ("t",), ABSENT),
        (GEAR.replace('"Lamp" } ', '"Lamp" }, '), ("items", 1), ABSENT),
        ("[[i]]\nname = 1\n\n# from her aunt\n[[i]]\nname = 2  # old\n", ("i", 1), ABSENT),
    ],
)
def test_the_inverse_brings_back_spelling_and_comments(text, path, change):
    document, inverse = edited(text, path, change)
    assert document.text != text
    assert document.edited(inverse)[0].text == text


def test_a_key_cannot_be_moved_below_a_header():
    with pytest.raises(Refusal, match="cannot change places"):
        edited("[bio]\nage = 1\n[bio.kin]\naunt = 1\n", ("bio", "age"), down)
