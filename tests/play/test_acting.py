"""Wren has 7 of 10 Health, 5 Focus and Defense 4."""

import tomllib

import pytest

from sheetkeeper.play import acting
from sheetkeeper.play.rolls import RollOptions


def written(party):
    return tomllib.loads((party / "wren.toml").read_text())["current"]


@pytest.mark.parametrize(
    ("actions", "left"),
    [
        ("damage raw=7", (6, 5)),
        ("damage raw=3", (7, 5)),
        ("damage 400", (0, 5)),
        ("hurt amount=2", (5, 5)),
        ("heal amount=2", (9, 5)),
        ("heal amount=50", (10, 5)),
        ("hurt 9; revive", (1, 5)),
        ("hurt 9; revive health=4", (4, 5)),
        ("hurt 9; revive health=40", (10, 5)),
        ("spend amount=5", (7, 0)),
        ("use ability=hold", (7, 3)),
        ("use ability=slip", (7, 5)),
        ("spend 2; rest", (10, 5)),
    ],
)
def test_an_action_changes_the_pools_and_is_logged(run, party, pools, actions, left):
    results = [run("do", "wren", *action.split(), "--json").json for action in actions.split(";")]
    assert pools("wren") == tuple(results[-1]["current"].values()) == left
    assert results[-1]["states"] == ["down"] * (left[0] == 0)
    assert [entry["character"] for entry in run("log", "--json").lines] == ["Wren Ashdown"] * len(results)


@pytest.mark.parametrize(
    ("first", "refused", "why"),
    [
        ("hurt 7", "heal amount=1", "down"),
        ("hurt 7", "rest", "down"),
        ("hurt 1", "revive", "not down"),
        ("spend 4", "use ability=hold", "costs 2"),
        ("spend 4", "spend amount=2", "1 Focus"),
        ("rest", "damage raw=-1", "0 or more"),
        ("rest", "heal amount=-1", "0 or more"),
        ("rest", "damage", "raw="),
        ("rest", "use ability=fly", "fly"),
        ("rest", "damgae 1", "did you mean damage"),
    ],
)
def test_a_refused_action_changes_nothing(run, party, first, refused, why):
    run("do", "wren", *first.split())
    before = {path: path.read_bytes() for path in party.iterdir()}
    ran = run("do", "wren", *refused.split())
    assert (ran.status, why in ran.err) == (1, True)
    assert {path: path.read_bytes() for path in party.iterdir()} == before


def test_a_refilled_pool_is_written_as_full_and_follows_its_maximum(run, party, pools):
    run("do", "wren", "heal", "3")
    assert written(party) == {"health": "full"}
    run("set", "wren", "body=4")
    assert pools("wren")[0] == 11


@pytest.mark.parametrize(("health", "at_body_0"), [(9, 7), (3, 3), (0, 0)])
def test_a_number_stays_as_written_when_the_maximum_moves(run, party, pools, health, at_body_0):
    run("set", "wren", f"current.health={health}")
    for body, expected in [(0, at_body_0), (5, health), (3, health)]:
        run("set", "wren", f"attributes.body={body}")
        assert (pools("wren")[0], written(party)) == (expected, {"health": health})


def test_damage_comes_off_the_maximum_while_the_number_is_above_it(run, party):
    run("set", "wren", "current.health=50")
    run("do", "wren", "hurt", "1")
    assert written(party) == {"health": 9}


@pytest.mark.parametrize(
    ("rule", "taken"),
    [
        ("", [0, 0, 0, 1, 1]),
        ('damage_rounding = "up"', [0, 1, 1, 2, 2]),
        ('damage_rounding = "nearest"', [0, 0, 1, 1, 2]),
        ("minimum_damage = 1", [0, 1, 1, 1, 1]),
    ],
)
def test_house_rules_for_damage(run, party, rule, taken):
    (party / "campaign.toml").write_text(f"[rules.basic]\n{rule}\n")
    assert [run("do", "wren", "damage", raw, "--json").json["sustained_damage"] for raw in (0, 1, 2, 5, 6)] == taken


@pytest.mark.parametrize("file", ["campaign.toml", "Campaign.TOML"])
def test_house_rules_for_checks(run, party, file):
    (party / "campaign.toml").unlink()
    (party / file).write_text("[rules.basic]\ntarget = 8\ncap_total_modifier = true\n")
    result = run("check", "wren", "instinct", "+3", "+3", "--faces", "3,1", "--json").json
    assert (result["total"], result["success"], result["chance"]) == (7, False, "3/4")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("[rules.basic]\ntarget = “8”", 2),
        ('[rules.basic]\n\ndamage_rounding = "sideways"', 3),
        ("[rules.basic]\ntraget = 8", 2),
        ("[rules.basik]\ntarget = 8", 1),
        ("[rule.basic]\ntarget = 8", 1),
        ("[rules]\ntarget = 8", 2),
        ("\ntarget = 8", 2),
        ("format = 2", 1),
        ('[[catalogue.basic.items]]\nname = "Mail"\narmour = "heavy"', 3),
    ],
)
def test_a_bad_campaign_file_is_never_replaced_by_the_defaults(run, party, text, line):
    (party / "campaign.toml").write_text(text, "utf-8")
    for command in ["check wren body", "do wren damage 7", "validate", "new basic X --random"]:
        ran = run(*command.split())
        assert (ran.status, ran.out) == (1, "")
        assert ran.err.startswith(f"{party / 'campaign.toml'}:{line}: ")
    assert written(party) == {"health": 7}


def test_another_way_keeps_the_level(run, party):
    way = run("set", "wren", "way=Tinker", "--json").json["fields"]["way"]
    assert way == {"name": "Tinker", "level": 2, "health": 3, "focus": [3, 4, 4, 5]}


def test_either_of_two_abilities_of_one_name_can_be_used(run, session, sheet, pools):
    run("set", "wren", "abilities+=Zap", "abilities.3.cost=1", "abilities+=Zap", "abilities.4.cost=3")
    assert "abilities.3 or abilities.4" in run("do", "wren", "use", "zap").err
    run("do", "wren", "use", "abilities.3")
    assert pools("wren")[1] == 5 - 1
    wren = sheet("wren")
    dearer = wren.character.entry_ref("abilities", 3)
    acting.act(session, "use", {wren.ref: {"ability": dearer}}, RollOptions())
    assert pools("wren")[1] == 5 - 1 - 3
