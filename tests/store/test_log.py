import json
import random

import pytest

from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log import Log
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.store.log_query import LogQuery

NAMES = ["Wren Ashdown", "Bandit 1", "Bandit 10", "Zoë ÅSTRÖM", "李雷", 'Jo "Wire" K/7']
NOTES = ["", "Pier Nine", "ÉTÉ 🎲", "back\\slash", 'say "note": no', "one\u2028two\x85"]


@pytest.fixture
def entries(folder):
    """Enough for many blocks, with a line longer than a block, and every other line as another program writes JSON."""
    pick = random.Random(1).choice
    made = [LogEntry(id=str(n), character=pick(NAMES), note=pick(NOTES), notation="d6", total=n) for n in range(3000)]
    made[700] = made[700]._replace(note="long " * 40000)
    lines = [json.dumps(entry.as_json(), ensure_ascii=entry.total % 2) for entry in made]
    (folder / "rolls.jsonl").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    return made


@pytest.mark.parametrize(
    "text",
    ["", "pier NINE", "nine wren", "été", "🎲", "åström", "雷", "\\", '"wire"', "k/7", "note", 'note":', "tot", "long"],
)
def test_search_finds_what_reading_every_entry_would(folder, entries, text):
    def holds(entry):
        return all(word in f"{entry.character} {entry.note} {entry.notation}".lower() for word in text.lower().split())

    assert list(Log(folder).newest_first(LogQuery(text=text))) == list(filter(holds, reversed(entries)))


@pytest.mark.parametrize(
    ("who", "names"),
    [("wren", NAMES[:1]), ("ASH", NAMES[:1]), ("bandit", NAMES[1:3]), ("bandit 1", NAMES[1:2]), ("ren", [])],
)
def test_who_is_the_start_of_any_word_of_a_name(folder, entries, who, names):
    assert list(Log(folder).newest_first(LogQuery(who=who))) == [
        entry for entry in entries[::-1] if entry.character in names
    ]


def test_every_reader_sees_one_line_an_entry(folder):
    written = [LogEntry(note=note) for note in [*NOTES, "a\nb\r\x1b\x9b", "\ud800"]]
    Log(folder).append(written)
    lines = (folder / "rolls.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line).get("note", "") for line in lines] == [entry.note for entry in written]
    assert all(line.isprintable() for line in lines)


@pytest.mark.parametrize(
    "junk", [b'{"id": "to', b'{"note": "\xe6\x9d', b"\0\0\0", b"[1]", b"[" * 10**5, b"\n\n"], ids=len
)
def test_a_torn_line_hides_no_other_roll(run, folder, junk):
    run("roll", "d6", "--faces", 1)
    with (folder / "rolls.jsonl").open("ab") as file:
        file.write(junk)
    before = (folder / "rolls.jsonl").read_bytes()
    run("roll", "d6", "--faces", 2)
    assert [entry["total"] for entry in run("log", "--json").lines] == [1, 2]
    assert (folder / "rolls.jsonl").read_bytes().startswith(before)


@pytest.mark.parametrize("wrong", [5, None, "x", [1, "a"], {"a": [None]}, {"own": {"modifier": {}}, "given": {"x": 1}}])
def test_keys_of_the_wrong_shape_crash_nothing(run, party, wrong):
    good = run("check", "wren", "longbow", "bandit", "--faces", "6,6,1", "--json").json
    spoilt = [good | {key: wrong} for key in [*LogEntry._fields, "raw_damage"]]
    spoilt += [good | {"replay": good["replay"] | {key: wrong}} for key in good["replay"]]
    for entry in spoilt:
        (party / "rolls.jsonl").write_text(json.dumps(entry))
        assert run("log", "--search", "d").status == 0
        assert run("reroll", "wren", "--no-log").status in (0, 1)


# ---- Renames ----

BLOCK = 64 * 1024
FILES = ["a.toml", "b.toml", "zoë.toml", "李.toml", "e.toml"]


def rename_entry(old, new):
    return LogEntry(kind="rename", sheet=new, renamed_from=old)


@pytest.mark.parametrize("seed", range(3))
def test_each_entry_is_found_under_the_name_that_its_file_has_now(folder, seed):
    luck = random.Random(seed)
    files = FILES[:3]  # Of three characters, who pass five file names round.
    owners = []
    written = []
    for number in range(1500):
        who = luck.randrange(len(files))
        if luck.random() < 0.01:
            new = luck.choice([file for file in FILES if file not in files])
            written.append(rename_entry(files[who], new))
            files[who] = new
        owners.append(who)
        written.append(LogEntry(id=str(number), sheet=files[who], note="-" * luck.randrange(400)))
    log = Log(folder)
    log.append(written)
    assert log.size() > 4 * BLOCK

    assert [entry.sheet for entry in log.newest_first()] == [files[who] for who in reversed(owners)]
    for who, file in enumerate(files):
        expected = [str(number) for number, owner in enumerate(owners) if owner == who]
        for query in (LogQuery(refs=[CharacterRef(file)]), LogQuery(who=file.removesuffix(".toml"))):
            assert [entry.id for entry in log.newest_first(query)] == expected[::-1]


def test_a_rename_is_seen_at_whichever_of_its_bytes_a_block_ends(folder):
    log = Log(folder)
    log.append([LogEntry(id="old", sheet="a.toml")])
    rename_start = log.size()
    rename = rename_entry("a.toml", "b.toml")
    log.append([rename])
    head = log.path.read_bytes()
    bare = b'{"id": "new", "sheet": "a.toml", "note": "%s"}\n'
    for overlap in range(-2, len(head) - rename_start + 3):
        padding = BLOCK - overlap - len(bare % b"")
        log.path.write_bytes(head + bare % (b"-" * padding))
        assert [entry.id for entry in log.newest_first(LogQuery(refs=[CharacterRef("b.toml")]))] == ["old"]
        assert [entry.id for entry in log.newest_first(LogQuery(refs=[CharacterRef("a.toml")]))] == ["new"]
        assert (log.renames_since(rename_start), log.renames_since(len(head))) == ([rename], [])


def test_an_earlier_part_of_the_log_has_the_present_names_too(folder):
    log = Log(folder)
    log.append([LogEntry(id="1", sheet="a.toml")])
    until = log.size()
    log.append([rename_entry("a.toml", "b.toml"), rename_entry("b.toml", "c.toml")])
    assert [entry.sheet for entry in log.newest_first(until=until)] == ["c.toml"]


@pytest.mark.parametrize("lines_between", [0, 500, 4000])
def test_what_refers_to_an_entry_is_found_where_a_merge_has_put_it_above(folder, lines_between):
    check = LogEntry(id="abc123", total=7)
    applied = LogEntry(id="def456", kind="action", applies=check.id)
    others = [LogEntry(id=f"x{number}", note="n" * 200) for number in range(lines_between)]
    Log(folder).append([applied, *others, check])
    assert [entry.id for entry in Log(folder).about(check.id)] == [applied.id, check.id]
