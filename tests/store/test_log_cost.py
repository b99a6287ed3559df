import json
import random
import tracemalloc
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

from sheetkeeper.errors import Refusal
from sheetkeeper.plain_forms import searchable
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log import MAX_LINE, Log
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.store.log_query import LogQuery


def peak_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("last", [None, 0, 1, 7, 400, 5000])
def test_oldest_first_is_newest_first_reversed(folder, last):
    luck = random.Random(3)
    files = ["a.toml", "b.toml", "c.toml"]
    written = []
    for number in range(1500):
        if luck.random() < 0.02:
            old, new = luck.sample(files, 2)
            written.append(LogEntry(kind="rename", sheet=new, renamed_from=old))
        written.append(LogEntry(id=str(number), sheet=luck.choice(files), note=luck.choice(["", "pier " * 80])))
    log = Log(folder)
    log.append(written)
    for query in (None, LogQuery(text="pier"), *(LogQuery(refs=[CharacterRef(file)]) for file in files)):
        assert list(log.oldest_first(query, last)) == list(log.newest_first(query))[:last][::-1]


def test_a_long_log_is_never_held_whole(folder):
    log = Log(folder)
    log.append([LogEntry(id=str(number), note="x" * 1000) for number in range(4000)])
    assert peak_of(lambda: sum(1 for _ in log.oldest_first())) < log.size() / 5


def test_the_last_few_are_read_from_the_end(folder, monkeypatch):
    log = Log(folder)
    log.append([LogEntry(id=str(number), note="x" * 1000) for number in range(4000)])
    read = Log._read
    starts = []
    monkeypatch.setattr(Log, "_read", lambda log, start, length: starts.append(start) or read(log, start, length))
    assert [entry.id for entry in log.oldest_first(last=2)] == ["3998", "3999"]
    assert min(starts) > log.size() * 0.9


@pytest.mark.parametrize("form", [b'{"id": "1"}\n%s\n{"id": "2"}', b'%s\n{"id": "1"}\n{"id": "2"}\n'])
def test_an_overlong_line_is_passed_over_unheld(folder, form):
    log = Log(folder)
    log.path.write_bytes(form % (b'{"note": "%s"}' % (b"x" * MAX_LINE)))
    assert [entry.id for entry in log.oldest_first()] == ["1", "2"]
    assert peak_of(lambda: list(log.newest_first())) < MAX_LINE / 5
    with pytest.raises(Refusal, match="4 MB"):
        log.append([LogEntry(note="x" * MAX_LINE)])


@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize(
    "spellings", [("queen's", "Queen’s"), ("zoe", "Zoë", "ZOE\u0308"), ("strasse", "Straße"), ('"no":', "“no”:")]
)
def test_typographic_and_plain_spellings_find_each_other(run, folder, spellings, escaped):
    lines = [json.dumps({"character": name, "total": 1}, ensure_ascii=escaped) for name in (*spellings, "Other")]
    (folder / "rolls.jsonl").write_text("\n".join(lines), "utf-8")
    for typed in spellings:
        for flag in ("--search", "--who"):
            assert tuple(entry["character"] for entry in run("log", flag, typed, "--json").lines) == spellings


def test_any_search_finds_what_reading_every_note_would(folder):
    luck = random.Random(4)
    pieces = [*"aeE:/\\\"'“’ëßﬁİ…×＼한𝐀🎲\xad\u0308\u0591\u05b0\x7f\n\ud800", "u0041", "\\u"]
    notes = ["".join(luck.choices(pieces, k=6)) for _ in range(200)]
    lines = [json.dumps({"note": note}, ensure_ascii="\ud800" in note or luck.random() < 0.5) for note in notes]
    log = Log(folder)
    log.path.write_text("\n".join(lines), "utf-8")
    for _ in range(200):
        typed = "".join(luck.choices(pieces, k=2))
        expected = [note for note in notes if all(word in searchable(note) for word in searchable(typed).split())]
        assert [entry.note for entry in log.oldest_first(LogQuery(text=typed))] == expected


def test_markdown_renders_a_line_for_each_roll(run, folder):
    for _ in range(3):
        run("roll", "d6")
    assert MarkdownIt().render(run("log", "--format", "markdown").out).count("<li>") == 3


def test_a_fraction_of_any_length_is_written_as_json(capsys):
    from sheetkeeper.cli.console import say_json

    say_json([Fraction(1, 10**5000), Fraction(2)])
    assert json.loads(capsys.readouterr().out) == ["1/1" + "0" * 5000, "2"]
