"""Files as people type them: what they come to, or what is said about them."""

import pytest


def numbers(run, sheet):
    return [each["value"] for each in run("show", sheet, "--json").json["derived"].values()]


@pytest.mark.parametrize(
    ("sheet", "expected"), [("commented", [10, 5, 6, 2, 4]), ("loose", [12, 6, 5, 1, 4]), ("monster", [6, 1, 5, 2, 3])]
)
def test_health_focus_mobility_evasion_and_defense(run, as_typed, sheet, expected):
    assert numbers(run, sheet) == expected


@pytest.mark.parametrize(
    ("sheet", "words", "old", "new"),
    [
        ("commented", ["attributes.body=4"], "body     = 3   #", "body     = 4   #"),
        ("commented", ["notes=Paid."], "Owes the ferryman.\n  Will not say for what.", "Paid."),
        (
            "commented",
            ["items-=grey"],
            '\n\n# from her aunt\n[[items]]\nname = "Grey cloak"\nworn = true\nevasion = true',
            "",
        ),
        ("commented", ["way.level=2"], "way.focus = 3\n", "way.focus = 3\nway.level = 2\n"),
        ("commented", ["debts.ferryman=7"], "1_250", "7"),
        ("loose", ["attributes.body=4"], 'Body = "5"', "Body = 4"),
        ("loose", ["items.quilted.armour=hard"], 'Armor = "Soft"', 'Armor = "hard"'),
        ("loose", ["body=5", "items.1.worn=true"], "", ""),
        ("windows", ["stats.muscle=1", "stats.grit=2"], "s3, m2, g1", "M1 G2 S3"),
        ("windows", ["bio.history=One.\nTwo."], "Born dockside.\r\nLeft early.", "One.\r\nTwo."),
        ("bad-ranks", ["stats.grit=2"], "grit = 3", "grit = 2"),
        ("bad-ranks", ["name=Wren"], "Lark", "Wren"),
        ("bad-typos", ["attributes.agility=2"], "agilty = 3", "agility = 2"),
        ("bad-typos", ["items.mail.armour=hard"], "armuor", "armour"),
    ],
)
def test_a_save_changes_only_its_own_text(run, as_typed, sheet, words, old, new):
    path = as_typed / f"{sheet}.toml"
    before = path.read_bytes().decode()
    assert run("set", sheet, *words).status == 0
    assert old in before
    assert path.read_bytes().decode() == before.replace(old, new)


def test_a_windows_sheet(run, as_typed):
    shown = run("show", "zoë", "--json").json
    assert (shown["name"], shown["summary"]) == ("Zoë Åström 李雷", "M2 G1 S3")
    # The name takes 15 cells: 13 characters, of which two are wide.
    lines = {line.split()[0]: line for line in run("list").out.splitlines()}
    assert lines["Zoë"].index("mgs") + 2 == lines["Tam"].index("basic")


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("bad-typos", [(5, "0 to 5"), (6, "did you mean agility"), (11, "did you mean armour")]),
        ("bad-ranks", [(6, "Muscle and Grit are both 3")]),
        ("bad-quotes", [(2, "curly quotes")]),
    ],
)
@pytest.mark.parametrize("command", ["validate", "show", "export"])
def test_all_of_a_files_problems_come_with_their_lines(run, as_typed, sheet, expected, command):
    path = as_typed / f"{sheet}.toml"
    ran = run(command, path)
    assert (ran.status, ran.out) == (1, "")
    for told, (line, words) in zip(ran.err.splitlines(), expected, strict=True):
        assert told.startswith(f"{path}:{line}: ")
        assert words in told


def test_a_table_given_as_text_is_explained_and_can_be_cleared(run, folder):
    (folder / "a.toml").write_text('system = "basic"\npeople = "Reedfolk"\nitems = "Rope"\n')
    assert "write [people]" in run("set", "a", "people.health=3").err
    assert "[[items]]" in run("set", "a", "items+=Lamp").err
    assert run("set", "a", "people=", "items=", "people.health=3").status == 0
    assert numbers(run, "a")[0] == 3


def test_adding_to_a_misspelt_list_mends_its_name(run, folder):
    (folder / "a.toml").write_text('system = "basic"\n[[item]]\nname = "Rope"\n')
    items = run("set", "a", "items+=Lamp", "--json").json["fields"]["items"]
    assert [item["name"] for item in items] == ["Rope", "Lamp"]


def test_an_edit_that_adds_a_problem_is_refused_on_a_bad_sheet_too(run, as_typed):
    before = (as_typed / "bad-typos.toml").read_bytes()
    assert "0 to 5" in run("set", "bad-typos", "name=X", "attributes.senses=6").err
    assert (as_typed / "bad-typos.toml").read_bytes() == before
