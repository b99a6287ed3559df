"""A monster in one line, and the folders that new sheets go in."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sheetkeeper.errors import Refusal
from sheetkeeper.play import creating, monsters, samples
from sheetkeeper.play.combatants import is_monster
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder

ROOT = Path(__file__).parents[2]
CATALOGUE = """[catalogue.basic]
people = [{ name = "Hillborn", health = 5 }]
items = [{ name = "Sling", check = "ranged", damage = "1d4" }, { name = "Grey cloak", worn = true }]
"""
SLING = {"name": "Sling", "check": "ranged", "damage": "1d4"}
CLUB = {"name": "Club", "check": "melee", "damage": "2d6"}
OGRE = """system = "basic"
name = "Ogre"
attributes = { body = 4, agility = 1 }

[override]
health = 14
defense = 2

[[items]]
name = "Club"
check = "melee"
damage = "2d6"
"""


@pytest.fixture
def session(folder):
    shutil.copytree(ROOT / "docs/examples/systems", folder / "systems")
    (folder / "campaign.toml").write_text(CATALOGUE, "utf-8")
    return Session(CampaignFolder(folder))


def read(session, line, game="basic"):
    data = dict(monsters.drafted(session.campaign, session.campaign.system(game), line).data)
    assert data.pop("system") == game
    return data


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Ogre h14 def=2 body: 4", {"override": {"health": 14, "defense": 2}, "attributes": {"body": 4}}),
        ("Ogre, Club melee 2d6 H 3", {"items": [CLUB], "override": {"health": 3}}),
        ("Ogre melee d6 + @body", {"items": [{"name": "Melee", "check": "melee", "damage": "d6 + @body"}]}),
        ("Ogre, Club melee +1 2d6 body", {"items": [CLUB | {"modifier": 1, "attribute": "body"}]}),
        ("Ogre, Club melee 3", {"items": [CLUB | {"damage": 3}]}),
        ("Ogre, sling grey cloak", {"items": [SLING, {"name": "Grey cloak", "worn": True}]}),
        (
            "Ogre, Sling 2d4 Sling stones 9",
            {"items": [SLING | {"damage": "2d4"}, {"name": "Sling stones", "quantity": 9}]},
        ),
        ("Ogre, Old hide worn hard armour", {"items": [{"name": "Old hide", "worn": True, "armour": "hard"}]}),
        (
            "Ogre, Hillborn Roar cost 2",
            {"people": {"name": "Hillborn", "health": 5}, "abilities": [{"name": "Roar", "cost": 2}]},
        ),
        ("Ogre ability Club melee 2d6 causes Prone", {"abilities": [CLUB | {"causes": "Prone"}]}),
    ],
)
def test_what_a_line_says(session, line, expected):
    assert read(session, line) == {"name": "Ogre", **expected}


def test_dice_and_counts_belong_to_an_entry_though_a_number_starts_so(session):
    gear = [{"name": "axe", "damage": "d6", "quantity": 2}]
    assert read(session, "Wight xp5 axe d6 x2", "barrow") == {"name": "Wight", "xp": 5, "gear": gear}


@pytest.mark.parametrize("name", ["Unit 7", "Hard Man of the fen", "C3PO", "Zoë's ghost"])
def test_a_name_may_have_many_words(session, name):
    assert read(session, f"{name} health 3") == {"name": name, "override": {"health": 3}}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Ogre helth 14", "did you mean health"),
        ("Ogre B4 hp 14", "no number"),
        ("Ogre B9", "0 to 5"),
        ("Ogre h3 h4", "twice"),
        ("Ogre 2d6", "a name before it"),
        ("Ogre, Club 1d6 + @bdy", "@bdy"),
        (" ", "a name"),
    ],
)
def test_a_mistake_is_named(session, line, reason):
    with pytest.raises(Refusal, match=reason):
        read(session, line)


@pytest.mark.parametrize(
    ("game", "noun"), [("basic", "monster"), ("barrow", "monster"), ("mgs", "extra"), ("nightshift", "extra")]
)
def test_each_games_example_makes_a_sound_sheet(session, game, noun):
    system = session.campaign.system(game)
    created = monsters.create(session, system, monsters.example(system))
    assert created.ref.folder == f"{noun}s"
    assert session.sheet(created.ref).sound().name in ("Ogre", "Porter")


WORDS = [
    "Ogre",
    "h",
    "3",
    "+1",
    "-",
    "d6",
    "2d",
    "x2",
    ",",
    "melee",
    "hard",
    "armour",
    "Sling",
    "ability",
    "cost",
    "B4",
    "=",
]


@settings(max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(words=st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8))
def test_any_line_is_read_or_refused(session, words):
    with suppress(Refusal):
        assert read(session, " ".join(["Rat", *words]))["name"].startswith("Rat")


def test_the_folder_and_the_campaign_file_come_and_go_in_one_step(session, folder):
    (folder / "campaign.toml").unlink()
    line = "Ogre health 14 defense 2 B4 A1 Club melee 2d6"
    created = monsters.create(session, session.campaign.system("basic"), line)
    assert (folder / "monsters/ogre.toml").read_text("utf-8") == OGRE
    assert is_monster(session.campaign, created.ref.file)
    session.undo()
    assert not [*folder.glob("*.toml"), *folder.glob("monsters/*")]
    session.redo()
    assert session.sheet(created.ref).name == "Ogre"


def test_new_sheets_go_where_the_user_is_and_duplicates_beside_their_original(session, folder):
    (folder / "Party").mkdir()
    assert creating.players_folder(session.campaign) == "Party"
    created = creating.create(Session(CampaignFolder(folder, "npcs")), "mgs", "Juno")
    assert created.ref.file == "npcs/juno.toml"
    assert creating.duplicate(session, created.ref.file).ref.file == "npcs/juno-copy.toml"
    assert creating.create(session, "mgs", "Stash").ref.file == "stash-2.toml"


def test_the_samples_bring_their_subfolders(folder, tmp_path, monkeypatch):
    files = ["campaign.toml", "encounters/ford.toml", "party/ann.toml"]
    for file in [*files, "encounter.toml"]:
        (tmp_path / "samples" / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "samples" / file).write_text("# A sample.\n", "utf-8")
    monkeypatch.setattr(samples, "_samples_folder", lambda: tmp_path / "samples")
    samples.add_samples(Session(CampaignFolder(folder)))
    assert sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.toml")) == files


def test_an_effect_and_ammunition_may_have_several_words_and_a_count_may_lead(session):
    line = "Rat, Sling ammo Sling stones, 6 Sling stones, ability Bite melee 1d4 causes Grave rot health 3"
    rat = monsters.drafted(session.campaign, session.campaign.system("basic"), line)

    assert rat.data["items"] == [SLING | {"ammo": "Sling stones"}, {"name": "Sling stones", "quantity": 6}]
    assert (rat.data["abilities"][0]["causes"], rat.current["health"]) == ("Grave rot", 3)
    assert rat.fields["abilities"][0]["kind"] == "active"


@pytest.mark.parametrize("effect", ["Bark defense+1 checks-1 rounds=2", "Slow rot rounds=2 each_round=hurt 1d4"])
def test_an_effect_can_be_spelled_out(session, effect):
    imp = monsters.drafted(session.campaign, session.campaign.system("basic"), f"Imp, Wand causes {effect}, defense 3")

    assert (imp.data["items"], imp.data["override"]) == ([{"name": "Wand", "causes": effect}], {"defense": 3})
