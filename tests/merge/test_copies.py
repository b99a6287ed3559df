"""The conflicted copies that sync services leave."""

import os
import shutil

import pytest

NAMES = [
    "{} (conflicted copy 2027-01-02){}",
    "{} (Bo's conflicted copy 2027-01-02 (1)){}",
    "{} (conflicted copy bo 2027-01-02 201403){}",
    "{}.sync-conflict-20270102-201403-ABCD123{}",
    "{}_conflict-20270102-201403{}",
]


def sync(ours, theirs, files, name=NAMES[0], *, ours_wins=True):
    """Bring their files into our folder as a sync service does, where both have changed."""
    for file in files:
        path = ours.folder / file
        copy = path.with_name(name.format(path.stem, path.suffix))
        if not ours_wins:
            path.rename(copy)
        shutil.copy(theirs.folder / file, copy if ours_wins else path)


@pytest.mark.parametrize("ours_wins", [True, False])
@pytest.mark.parametrize("name", NAMES)
def test_a_copy_is_reported_and_merged_and_is_never_a_character(players, name, ours_wins):
    ann, bo = players(2)
    ann.does("do wren hurt 2", "set wren items+=Rope")
    bo.does("do wren hurt 1", "do wren spend 1", "set wren body=4")
    ids = {entry["id"] for entry in ann.log() + bo.log()}
    before = set(ann.files())
    sync(ann, bo, ["wren.toml", "rolls.jsonl"], name, ours_wins=ours_wins)

    assert [line["name"] for line in ann.run("list", "--json").lines].count("Wren Ashdown") == 1
    assert "conflicted copy of wren.toml" in ann.run("show", ann.folder / name.format("wren", ".toml")).err
    assert ann.run("validate").err.count("run sheetkeeper merge") == 2

    ann.does("merge", "validate")
    assert set(ann.files()) == before
    assert ann.pools() == {"health": 7 - 2 - 1, "focus": 4}
    assert (ann.data()["attributes"]["body"], ann.data()["items"][-1]["name"]) == (4, "Rope")
    assert {entry["id"] for entry in ann.log()} == ids


@pytest.mark.parametrize("name", ["wren (copy).toml", "conflict.toml", "the-conflict (act 2).toml"])
def test_other_names_are_characters(players, name):
    (ann,) = players(1)
    (ann.folder / name).write_text('system = "mgs"\nname = "Juno"\n')
    assert ann.run("show", "juno").status == 0


@pytest.mark.parametrize(
    ("ours", "theirs", "health"), [("hurt 2", "hurt 1", 3), ("hurt 1", "heal 1", 6), ("hurt 1", "hurt 1", 4)]
)
def test_the_log_says_where_a_pool_began_after_a_long_history(players, ours, theirs, health):
    ann, bo = players(2)
    ann.does("do wren heal 3", "do wren hurt 1", "do wren hurt 2", "do wren hurt 1")
    shutil.copytree(ann.folder, bo.folder, dirs_exist_ok=True)
    ann.does(f"do wren {ours}")
    bo.does(f"do wren {theirs}", "set wren player=Bo")
    sync(ann, bo, ["wren.toml", "rolls.jsonl"])
    ann.does("merge")
    assert (ann.pools()["health"], ann.data()["player"]) == (health, "Bo")


def test_without_a_common_version_nothing_is_guessed(players):
    ann, bo = players(2)
    ann.retype("body = 3", "body = 4")
    ann.retype("[people]", "[bio]\nage = 31  # by her own count\n\n[people]")
    bo.retype("[way]", "[debts]\n# Never paid.\nferry = 3\n\n[way]")
    sync(ann, bo, ["wren.toml"])
    asked = ann.run("merge", "--json")
    assert (asked.status, asked.lines[0]["clashes"]) == (1, [{"key": "attributes.body", "ours": "4", "theirs": "3"}])
    ann.does("merge --keep ours")
    assert (ann.data()["bio"], ann.data()["debts"]) == ({"age": 31}, {"ferry": 3})
    assert ("# by her own count" in ann.text(), "# Never paid.\nferry = 3" in ann.text()) == (True, True)


def test_the_campaign_file_and_several_copies_merge(players):
    ann, bo, cy = players(3)
    ann.does("init", "set wren body=4")
    bo.does("set wren senses=3")
    cy.does("set wren cunning=1")
    ann.retype("target = 7", "target = 8", "campaign.toml")
    bo.retype("minimum_damage = 0", "minimum_damage = 1", "campaign.toml")
    sync(ann, bo, ["wren.toml", "campaign.toml"])
    sync(ann, cy, ["wren.toml"], NAMES[3])
    ann.does("merge", "validate")
    assert ann.run("show", "wren", "--json").json["summary"] == "B4 A4 S3 I1 C1"
    assert ann.data("campaign.toml")["rules"]["basic"].items() >= {"target": 8, "minimum_damage": 1}.items()


def test_three_peoples_wounds_add_up(players):
    ann, bo, cy = players(3)
    for amount, player in enumerate((ann, bo, cy), start=1):
        player.does(f"do wren hurt {amount}")
    sync(ann, bo, ["wren.toml", "rolls.jsonl"])
    sync(ann, cy, ["wren.toml", "rolls.jsonl"], NAMES[3])
    ann.does("merge", "validate")
    assert ann.pools()["health"] == 7 - 1 - 2 - 3


@pytest.mark.parametrize("then", [[], ["set wren player=Ann"]], ids=["by hand", "by hand and by command"])
def test_a_change_that_came_unseen_is_not_counted_twice(players, then):
    ann, bo = players(2)
    for player in (ann, bo):
        player.does(("set", "wren", "items+=Arrows ×12", "bio.history=Born by the river."))
    bo.does(("set", "wren", "items.arrows.quantity=-2", "bio.history=Born by the river.\nShe met teh old ferryman."))
    shutil.copy(bo.folder / "wren.toml", ann.folder)
    bo.does("set wren items.arrows.quantity=-1")
    bo.retype("teh", "the")
    for stat in ("body = 3", "senses = 2", "cunning = 2", "instinct = 1"):
        ann.retype(stat, f"{stat[:-1]}4")
    ann.does(*then)
    sync(ann, bo, ["wren.toml"])
    ann.does("merge --keep theirs")
    merged = ann.data()
    assert (merged["items"][-1]["quantity"], merged["attributes"]["body"]) == (9, 4)
    assert merged["bio"]["history"] == "Born by the river.\nShe met the old ferryman."


def test_a_copy_follows_a_renamed_file(players):
    ann, bo = players(2)
    ann.does("set wren body=4")
    bo.does("set wren senses=3")
    sync(ann, bo, ["wren.toml"])
    (ann.folder / "wren.toml").rename(ann.folder / "marsh.toml")
    ann.does("merge")
    assert (ann.run("show", "marsh", "--json").json["summary"], "wren.toml" in ann.files()) == ("B4 A4 S3 I1 C2", False)


def test_a_copy_whose_file_has_gone_takes_its_name(players):
    ann, bo = players(2)
    sync(ann, bo, ["wren.toml"])
    (ann.folder / "wren.toml").unlink()
    ann.does("merge")
    assert ann.files() == bo.files()


def test_a_broken_copy_is_named_and_nothing_is_touched(players):
    ann, bo = players(2)
    bo.retype("body = 3", "body = three")
    sync(ann, bo, ["wren.toml"])
    files = ann.files()
    refused = ann.run("merge")
    assert (refused.status, "2027-01-02).toml:7: it cannot be merged" in refused.err, ann.files()) == (1, True, files)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_named_like_a_copy_brings_nothing_in(players, tmp_path):
    (ann,) = players(1)
    secret = tmp_path / "secret"
    secret.write_text('token = "abc"\n')
    for name in (NAMES[0].format("wren", ".toml"), NAMES[0].format("rolls", ".jsonl")):
        (ann.folder / name).symlink_to(secret)
    files = ann.files()
    assert (ann.run("merge").out, ann.files()) == ("There is nothing to merge.\n", files)


def test_markers_in_a_file_past_the_limit_are_left(players):
    (ann,) = players(1)
    long = "# " + "x" * 1_500_000
    (ann.folder / "wren.toml").write_text(f'system = "mgs"\n<<<<<<< a\n{long}\n=======\n>>>>>>> b\n{long}\nage = 1\n')
    files = ann.files()
    assert (ann.run("merge").status, ann.files()) == (1, files)


def test_a_repeated_line_neither_frees_a_hit_nor_stays(players):
    (ann,) = players(1)
    ann.does("check wren longbow target=bandit --faces 6,2,4 --apply")
    log = ann.folder / "rolls.jsonl"
    whole = log.read_bytes()
    log.write_bytes(whole + whole.splitlines(keepends=True)[0])
    assert "has been applied" in ann.run("reroll", "wren").err
    assert "rolls.jsonl:3: this entry is in the log twice" in ann.run("validate").err
    ann.does("merge")
    assert log.read_bytes() == whole


def test_a_person_is_asked_in_a_terminal(players, monkeypatch):
    ann, bo = players(2)
    for player in (ann, bo):
        player.does(("set", "vesper", f"bio.aliases={player.name}"))
    sync(ann, bo, ["vesper.toml"])
    replies = iter(["what?", "b"])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(replies))
    assert "Ours:\n    ann\n" in ann.run("merge").out
    assert ann.data("vesper.toml")["bio"]["aliases"] == "ann\n\nbo"
