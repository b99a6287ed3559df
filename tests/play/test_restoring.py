from sheetkeeper.play import encounter, restoring
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder


def test_restore_lists_and_brings_back_and_can_itself_be_taken_back(run, party):
    path = party / "wren.toml"
    original = path.read_bytes()
    run("set", "wren", "body=4")
    run("set", "wren", "body=5")
    newest = path.read_bytes()
    assert [line.split("  ")[-1] for line in run("restore", "wren").out.splitlines()] == ["body = 4", "body = 3"]
    assert run("restore", "wren", 2).status == 0
    assert path.read_bytes() == original
    assert run("restore", "wren", 1).status == 0
    assert path.read_bytes() == newest
    assert [run("restore", "wren", number).status for number in (0, 3)] == [1, 1]
    assert path.read_bytes() == newest


def test_a_sheet_that_was_lost_outside_comes_back(run, party):
    path = party / "wren.toml"
    run("set", "wren", "body=4")
    saved = path.read_bytes()
    for typed, ruin in [
        ("wren", path.unlink),
        ("Wren Ash", path.unlink),
        (path, path.unlink),
        ("wren", lambda: path.write_text("")),
        ("wren", lambda: path.write_text("name = “")),
    ]:
        ruin()
        assert run("restore", typed, 1).status == 0
        assert path.read_bytes() == saved


def test_a_deleted_sheet_outlives_the_run_and_an_ended_encounter_is_no_sheet(run, party):
    before, session = (party / "odo.toml").read_bytes(), Session(CampaignFolder(party))
    encounter.join(session, "wren.toml")
    encounter.end(session)
    restoring.delete(session, "odo.toml")
    assert restoring.deleted(CampaignFolder(party)) == ["odo.toml"]
    assert run("restore", "odo", 1).status == 0
    assert (party / "odo.toml").read_bytes() == before


def test_a_file_from_a_later_release_is_not_restored_over(run, party):
    run("set", "wren", "body=4")
    (party / "wren.toml").write_text('system = "basic"\nformat = 2\n')
    assert "too new" in run("restore", "wren", 1).err
    assert "format = 2" in (party / "wren.toml").read_text()


def test_versions_of_a_long_line_are_told_apart(party, run):
    for ending in ("Monday", "Tuesday", "Friday"):
        run("set", "wren", f"notes={'The same long opening. ' * 5}{ending}")
    assert [line.split()[-1] for line in run("restore", "wren").out.splitlines()[:2]] == ['Tuesday"', 'Monday"']
