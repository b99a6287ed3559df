import pytest

from sheetkeeper.play import creating, restoring, samples
from sheetkeeper.play.wording import in_history


def test_creating_duplicating_and_deleting_are_undone(party, session):
    before = {path: path.read_bytes() for path in party.iterdir()}
    creating.create(session, "mgs", "New")
    twin = creating.duplicate(session, "wren.toml")
    restoring.delete(session, "odo.toml")
    assert (party / twin.ref.file).read_bytes() == before[party / "wren.toml"].replace(b"Ashdown", b"Ashdown copy")
    assert [in_history(session.undo()) for _ in range(3)] == [
        "deleting odo.toml",
        "duplicating Wren Ashdown",
        "creating New",
    ]
    assert {path: path.read_bytes() for path in party.iterdir()} == before


def test_the_samples_go_over_no_file(run, party, session):
    (party / "odo.toml").unlink()
    (party / "wren.toml").write_text("system = 'mgs'")
    samples.add_samples(session)
    assert (party / "wren.toml").read_text() == "system = 'mgs'"
    assert run("validate", party / "odo.toml").status == 0


def test_picking_from_the_catalogue_copies_the_entry(run, party):
    picks = ["people=hillborn", "way=Tidecaller", "way.level=3", "items+=brigandine", "items+=Mk. II rope"]
    run("new", "basic", "Ash", *picks)
    (party / "campaign.toml").unlink()
    shown = run("show", "ash", "--json").json
    assert [each["value"] for each in shown["derived"].values()] == [5 + 2 + 1, 6, 3, 0, 3]
    assert [item["name"] for item in shown["fields"]["items"]] == ["Brigandine", "Mk. II rope"]
    assert len(run("set", "ash", "items-=Mk. II rope", "--json").json["fields"]["items"]) == 1


@pytest.mark.parametrize("game", ["mgs", "basic"])
@pytest.mark.parametrize("place", ["party", "folder"])
def test_random_characters_are_valid_and_differ(run, request, game, place):
    request.getfixturevalue(place)
    made = [run("new", game, "R", "--random", "--seed", seed, "--json").json for seed in [0, *range(6)]]
    assert made[0]["fields"] == made[1]["fields"]
    assert len({each["summary"] for each in made}) > 2
    assert run("validate").status == 0
