"""Three versions of a file, merged by meaning."""

from pathlib import Path

import pytest
import tomli
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from sheetkeeper.merge.versions import Clash, Versions
from sheetkeeper.play.file_merging import FileMerger
from sheetkeeper.store.campaign import CampaignFolder

BASIC = 'system = "basic"\noverride.health = 10\n'
MGS = 'system = "mgs"\n'


@pytest.fixture
def merged(folder):
    def merged(*texts, head=BASIC, keep="ours"):
        merger = FileMerger(CampaignFolder(folder))
        contents = Versions(*((head + text).encode() for text in texts))
        clashes = []
        divergence = merger.between(Path("a.toml"), contents, "exact")
        document = merger.merged(divergence, lambda clash: clashes.append(clash) or keep)
        return document.text.removeprefix(head), clashes

    return merged


def items(*entries):
    return "".join(
        f'\n[[items]]\nname = "{name}"\n' + "".join(f"{line}\n" for line in lines) for name, *lines in entries
    )


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ("", "current.health = 8\n", "current.health = 7\n", "current.health = 5\n"),
        ("current.health = 4\n", 'current.health = "full"\n', "current.health = 2\n", "current.health = 8\n"),
        ("current.health = 4\n", "current.health = 9\n", "current.health = 8\n", 'current.health = "full"\n'),
        ("current.health = 4\n", "current.health = 1\n", "current.health = 2\n", "current.health = 0\n"),
        ("current.health = 7\n", 'Current.Health = "6"\n', "current.health = 5\n", "Current.Health = 4\n"),
        ('attributes = "B1 A1"\n', 'attributes = "B2 A1"\n', 'attributes = "B1 A3"\n', 'attributes = "B2 A3"\n'),
        ("h = 5.9\na = 1\n", "h = 5.10\na = 1\n", "h = 5.9\na = 2\n", "h = 5.10\na = 2\n"),
        ("a = 1\nb = 1\n", "a = 1  # one\nb = 2\n", "a = 3\n# two\nb = 1\n", "a = 3  # one\n# two\nb = 2\n"),
        ("a = 1  # old\nb = 1\n", "a = 1\nb = 1\n", "a = 1  # old\nb = 2\n", "a = 1\nb = 2\n"),
        ("a = 1\nb = 1\nc = 1\n", "c = 1\na = 1\nb = 1\n", "a = 1\nb = 1\nc = 2\n", "c = 2\na = 1\nb = 1\n"),
        ('t = ["x"]\n', 't = ["x", "y"]\n', 't = ["w", "x"]\n', 't = ["w", "x", "y"]\n'),
        (
            items(["Rope"], ["Bow"]),
            items(["Bow"], ["Rope"]),
            items(["Rope", "worn = true"], ["Bow"]),
            items(["Bow"], ["Rope", "worn = true"]),
        ),
        (
            items(["Rope"]),
            items(["Rope", "quantity = 3"]),
            items(["Rope", "quantity = 2"]),
            items(["Rope", "quantity = 4"]),
        ),
        ("", items(["Dart", "quantity = 3"]), items(["Dart"]), items(["Dart", "quantity = 4"])),
        (items(["Rope"], ["Bow"]), items(["Bow"]), items(["Rope"], ["Bow"], ["Axe"]), items(["Bow"], ["Axe"])),
        (
            items(["Bow", "modifier = 1"]),
            items(["Yew bow", "modifier = 1"]),
            items(["Bow", "modifier = 2"]),
            items(["Yew bow", "modifier = 2"]),
        ),
        (
            items(["Knife", "modifier = 1"], ["Knife", "modifier = 2"]),
            items(["Knife", "modifier = 2"]),
            items(["Knife", "modifier = 1"], ["Knife", "modifier = 3"]),
            items(["Knife", "modifier = 3"]),
        ),
    ],
)
def test_what_merges_without_asking(merged, base, ours, theirs, expected):
    assert merged(base, ours, theirs) == (expected, [])
    assert merged(base, theirs, ours)[1] == []


def test_two_comments_on_one_line_both_stay(merged):
    assert merged("a = 1\n", "a = 1  # mine\n", "a = 1  # yours\n") == ("# yours\na = 1  # mine\n", [])


def test_our_line_ends_stay(merged):
    assert merged("a = 1\n", "a = 2\r\n", "a = 1\nb = 2 # new\n", head="") == ("a = 2\r\nb = 2 # new\r\n", [])


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "clash"),
    [
        ("attributes.body = 1\n", "attributes.body = 2\n", "attributes.body = 3\n", Clash("attributes.body", "2", "3")),
        ("", 'name = "A"\n', 'name = "B"\n', Clash("name", "A", "B")),
        ('bio.age = "9"\n', "", 'bio.age = "10"\n', Clash("bio.age", None, "10")),
        (items(["Bow"]), "", items(["Bow", "worn = true"]), Clash("items.Bow", None, '{ name = "Bow", worn = true }')),
    ],
)
def test_what_is_a_clash(merged, base, ours, theirs, clash):
    assert merged(base, ours, theirs) == (ours, [clash])
    assert tomli.loads(merged(base, ours, theirs, keep="theirs")[0]) == tomli.loads(theirs)


def test_a_ranking_that_is_only_respelled_has_not_changed(merged):
    texts = [f'stats = "{form}"\n' for form in ("M1 G2 S3", "m1, g2, s3", "M3 G2 S1")]
    assert merged(*texts, head=MGS) == (texts[2], [])


def test_a_ranking_is_taken_whole(merged):
    ranks = ["stats = {{ muscle = {}, grit = {}, savvy = {} }}\n".format(*each) for each in ("321", "231", "312")]
    text, clashes = merged(*ranks, head=MGS, keep="theirs")
    assert (text, [clash.key for clash in clashes]) == (ranks[2], ["stats"])


keys = st.sampled_from(["a", "b", "c", "name"])
plain = st.one_of(st.integers(0, 3), st.booleans(), st.sampled_from(["x", "y\nz", "# no", '"""', ""]))
entries = st.lists(st.dictionaries(keys, plain, min_size=1, max_size=3), min_size=1, max_size=3)
words = st.lists(st.sampled_from("pqr"), min_size=1, max_size=3)
tables = st.recursive(
    st.dictionaries(keys, plain | entries | words, min_size=1),
    lambda inner: st.dictionaries(keys, plain | inner, min_size=1),
    max_leaves=4,
)


@given(base=tables, changed=tables, other=tables)
def test_any_change_to_one_table_arrives_whole_beside_a_change_to_another(merged, base, changed, other):
    versions = [{"x": base, "y": base}, {"x": changed, "y": base}, {"x": base, "y": other}]
    text, clashes = merged(*map(tomli_w.dumps, versions), head="")
    assert (tomli.loads(text), clashes) == ({"x": changed, "y": other}, [])


@given(versions=st.tuples(tables, tables, tables), keep=st.sampled_from(["ours", "theirs", "both"]))
def test_any_three_versions_merge_and_keep_their_new_comments(merged, versions, keep):
    base, ours, theirs = map(tomli_w.dumps, versions)
    text, _ = merged(base, f"# ours\n{ours}", f"{theirs}# theirs\n", head="", keep=keep)
    assert (text.count("# ours\n"), text.count("# theirs\n")) == (1, 1)
