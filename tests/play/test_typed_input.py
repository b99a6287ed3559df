"""What is typed for a sheet does what was meant, or is refused. Wren is B3 A4 S2 I1 C2, with 7 of 10 Health."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetkeeper.engine.edits import value_at

CLOCKS = """
fields.clocks = { kind = "list", fields.filled = { kind = "number" } }
[actions.tick]
options.clock = { kind = "entry", from = "clocks" }
options.amount = { kind = "number", default = 1 }
change.clock.filled = "amount"
"""


@pytest.fixture
def own_game(folder):
    (folder / "systems").mkdir(exist_ok=True)
    return (folder / "systems" / "own.toml").write_text


@pytest.mark.parametrize(
    ("words", "path", "expected"),
    [
        (["current.health=+2"], ("current", "health"), 9),
        (["current.health=−2"], ("current", "health"), 5),
        (["current.health=+20"], ("current", "health"), 10),
        (["current.health=-20"], ("current", "health"), 0),
        (["current.health-=3"], ("current", "health"), 4),
        (["body=+1", "body=+ 1"], ("fields", "attributes", "body"), 5),
        (["way.level+=2"], ("fields", "way", "level"), 4),
        (["override.health=+5"], ("derived", "health", "value"), 15),
        (["items.longbow.quantity=-1"], ("fields", "items", 1, "quantity"), 0),
        (["items.longbow.modifier=–2"], ("fields", "items", 1, "modifier"), -2),
        (["items.longbow.modifier=+2"], ("fields", "items", 1, "modifier"), 2),
        (["items.longbow.modifier-=2"], ("fields", "items", 1, "modifier"), -1),
        (["items.longbow.damage=3", "items.longbow.damage=+1"], ("fields", "items", 1, "damage"), 4),
        (["gold=40", "gold+=2"], ("fields", "gold"), 42),
        (["stats=B1 A1 S3 I4 C3"], ("summary",), "B1 A1 S3 I4 C3"),
        (["items.longbow.cost=5"], ("fields", "items", 1, "cost"), 5),
    ],
)
def test_what_is_set(run, party, words, path, expected):
    assert value_at(run("set", "wren", *words, "--json").json, path) == expected


@pytest.mark.parametrize(
    ("who", "word", "advice"),
    [
        ("wren", "body=+3", "0 to 5, not 6"),
        ("wren", "way.focus=+1", "no one number"),
        ("wren", "items.longbow.damage=+1", "1d6 + @body +1"),
        ("wren", "stats=B+1", "body=+1"),
        ("wren", "stats=M3 G1 S2", "must name each stat"),
        ("wren", "level=3", "way.level"),
        ("wren", "worn=yes", "items.NAME.worn"),
        ("wren", "target=8", "house rule"),
        ("wren", "way.mobility=3", "people.mobility"),
        ("wren", "people.body=3", "attributes.body"),
        ("wren", "items.longbow.defense=1", "override.defense"),
        ("vesper", "history=Long", "bio.history"),
        ("vesper", "attributes=M1 G2 S3", "did you mean stats"),
    ],
)
def test_what_is_refused(run, party, who, word, advice):
    before = (party / f"{who}.toml").read_bytes()
    ran = run("set", who, word)
    assert (ran.status, advice in ran.err) == (1, True), ran.err
    assert (party / f"{who}.toml").read_bytes() == before


def test_a_new_sheet_takes_its_stats_by_that_name_in_any_game(run, folder):
    made = run("new", "basic", "Sedge", "stats=B1 A1 S3 I4 C3", "--json").json
    assert (made["summary"], "stats" in made["fields"]) == ("B1 A1 S3 I4 C3", False)


@pytest.mark.parametrize(("line", "advice"), [("body = 3", "[attributes]"), ('stats = "B3 A1"', "mean attributes")])
def test_stats_that_a_file_gives_where_they_have_no_effect(run, folder, line, advice):
    (folder / "a.toml").write_text(f'system = "basic"\n{line}\n')
    assert advice in run("validate").err


def test_set_says_what_it_changed(run, party):
    told = run("set", "wren", "current.health=+2", "way.level=3", "items-=longbow").out
    assert told.endswith("Health 7 → 9 · Way level 2 → 3 · removed Longbow\n")
    assert "nothing has changed" in run("set", "wren", "body=3").out
    past = run("set", "wren", "current.health=12")
    assert ("9 → 10, which is its maximum" in past.out, "override.health=12" in past.err) == (True, True)


@pytest.mark.parametrize(
    ("added", "stacks"),
    [
        (["Silver", "silver"], [("Silver", 2)]),
        (["Arrows ×12", "Arrows x3", "Arrows"], [("Arrows", 16)]),
        (["Hunter’s knife", "Hunter's knife"], [("Hunter’s knife", 2)]),
        (["Brigandine", "Brigandine"], [("Brigandine", 2)]),
    ],
)
def test_more_of_the_same_goes_on_its_stack(run, party, added, stacks):
    run("new", "basic", "Ash")
    for name in added:
        items = run("set", "ash", f"items+={name}", "--json").json["fields"]["items"]
    assert [(item["name"], item["quantity"]) for item in items] == stacks


def test_an_item_that_differs_from_the_catalogue_is_a_stack_of_its_own(run, party):
    run("set", "wren", "items.brigandine.warded=yes")
    assert len(run("set", "wren", "items+=Brigandine", "--json").json["fields"]["items"]) == 3


spellings = st.from_regex(r"\A[+-]?(0|[1-9]_?[0-9]{0,3}[0-9])(\.[0-9]{1,4})?([eE][+-]?[0-9])?\Z")


@given(by_hand=spellings, typed=spellings)
def test_the_users_own_numbers_keep_their_spelling(run, folder, by_hand, typed):
    path = folder / "a.toml"
    path.write_text(f'system = "basic"\nplayer = {by_hand}\nattributes.body = +2\n[bio]\nheight = {by_hand}\n')
    exported = run("export", "a", "--format", "text").out
    assert (f"Height: {by_hand}\n" in exported, f"played by {by_hand}" in exported, "B2" in exported) == (True,) * 3
    assert run("set", "a", f"bio.height={typed}").status == 0
    assert path.read_text().endswith(f"height = {typed}\n")


@pytest.mark.parametrize("written", ["07:30", "07:30:00.5", "2027-01-02T20:00Z", "2027-01-02 20:00", "1990-01-02"])
def test_the_users_own_times_keep_their_spelling(run, folder, written):
    (folder / "a.toml").write_text(f'system = "mgs"\nbio.when = {written}\n')
    assert f"When: {written}\n" in run("export", "a", "--format", "text").out
    assert run("set", "a", "bio.when=", "--json").status == 0


@pytest.mark.parametrize("typed", ["10:30", "007", "5'10\"", "1,000"])
def test_text_that_is_nearly_a_number_stays_as_typed(run, folder, typed):
    (folder / "a.toml").write_text('system = "mgs"\nbio.height = 5.9\n')
    assert run("set", "a", f"bio.height={typed}", "--json").json["fields"]["bio"]["height"] == typed


@pytest.mark.parametrize(
    ("words", "filled"),
    [("alarm 3", [3, 0]), ("3 alarm", [3, 0]), ("alarm", [1, 0]), ("ward 2", [0, 1]), ("ward 2 4", [0, 4])],
)
def test_an_entry_and_a_number(run, own_game, words, filled):
    own_game(CLOCKS)
    run("new", "own", "Cross", "clocks+=Alarm", "clocks+=Ward 2")
    assert run("do", "cross", "tick", *words.split()).status == 0
    assert [clock["filled"] for clock in run("show", "cross", "--json").json["fields"]["clocks"]] == filled


@pytest.mark.parametrize(
    ("old", "new", "line"), [("coins", "gold", 2), ("weight", "bulk", 3), ("fields.kit", "fields.gear", 3)]
)
def test_a_renamed_field_is_reported_until_it_is_mended(run, folder, own_game, old, new, line):
    game = 'fields.coins.kind = "number"\nfields.kit = { kind = "list", fields.weight.kind = "number" }\n'
    own_game(game)
    sheet = 'system = "own"\ncoins = 5\nkit = [{ name = "Pot", weight = 2 }]\nmood = 1\n'
    (folder / "a.toml").write_text(sheet)
    assert run("validate").status == 0
    own_game(game.replace(old, new))
    old, new = old.removeprefix("fields."), new.removeprefix("fields.")
    for _ in range(2):
        assert run("validate").err.endswith(f"a.toml:{line}: the game has no {old} any more; did you mean {new}?\n")
    (folder / "a.toml").write_text(sheet.replace(old, new))
    assert run("validate").status == 0


def test_a_field_that_is_only_dropped_leaves_a_key_of_the_users_own(run, own_game):
    own_game('fields.coins.kind = "number"')
    run("new", "own", "Ann", "coins=5")
    own_game("")
    assert run("show", "ann", "--json").json["fields"]["coins"] == 5


def test_names_are_found_in_plain_letters(run, party):
    for name in ("Zoë O’Neil", "Søren", "Renée", "Renee"):
        run("new", "basic", name, "items+=Épée", "items.epee.check=melee")
    found = [run("show", typed, "--json").json["name"] for typed in ("zoe o'n", "soren", "Renée", "Renee")]
    assert found == ["Zoë O’Neil", "Søren", "Renée", "Renee"]
    assert run("check", "zoe", "epee", "–1", "--json").json["what"] == "Épée -1"


@pytest.mark.parametrize(
    ("value", "hint"),
    [("2027-02-30", "no date"), ("1/2/2027", "no date"), (".5", "0.5"), ("5.", "5.0"), ("1,000", "no comma")],
)
def test_a_bad_date_or_number_gets_its_own_hint(run, folder, value, hint):
    (folder / "a.toml").write_text(f'system = "mgs"\nw = {value}\n')
    assert hint in run("validate").err
