import re
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheetkeeper.export.forums import FORUMS
from sheetkeeper.export.recap import recap
from sheetkeeper.play import amending, applying, encounter, story
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.play.session import Session
from sheetkeeper.prose.reading import read
from sheetkeeper.prose.tree import runs_in, text_of
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log import Log, as_lines
from sheetkeeper.store.log_entry import LogEntry

DUSK = datetime.fromisoformat("2026-03-01T22:00:00+01:00")
WREN = CharacterRef("wren.toml")
SHOT = "- Wren Ashdown, Longbow against Bandit: success (8)."


@pytest.fixture
def session(party):
    return Session(CampaignFolder(party))


def lines(session, since=None):
    return [line for line in recap(session, since, "text").splitlines() if line]


def entry(minutes, **keys):
    time = (DUSK + timedelta(minutes=minutes)).isoformat()
    return LogEntry(**{"id": f"m{minutes}", "time": time, "kind": "check", "character": "Ann", "total": 7} | keys)


def write(folder, entries):
    (folder / "rolls.jsonl").write_bytes(as_lines(entries))


def shoot(run, session, faces="6,6,6"):
    assert run("check", "wren", "longbow", "target=bandit", "--faces", faces).status == 0
    return next(session.campaign.log.newest_first())


def test_an_empty_log_says_so(run, party):
    run("roll", "2d6")
    assert run("recap").out == "There is nothing to tell yet.\n"


def test_a_check_and_its_application_are_one_event_until_that_is_undone(run, session):
    applying.apply(session, shoot(run, session))
    hit = f"{SHOT} Bandit loses 4 Health."  # 6 + Body 3, against Defense 2.
    assert lines(session)[1:3] == [hit, "In short"]
    session.undo()
    assert lines(session)[1:3] == [SHOT, "In short"]
    session.redo()
    assert lines(session)[1] == hit


def test_a_reroll_stands_for_its_roll_even_if_its_price_is_undone(run, session):
    shoot(run, session, "1,1")
    amending.amend(session, WREN, "reroll", amending.in_words([]), RollOptions([6, 6, 6]))
    session.undo()
    assert lines(session)[1:] == [SHOT.replace("(8)", "(8, on a reroll)"), "In short", "1 check, of which 1 succeeded."]


def test_a_group_shares_a_line(run, session):
    run("check", "wren", "body", "--with", "isolde", "--faces", "6,6,1,1", "--note", "The gate")
    assert lines(session)[1] == "- Body: Wren Ashdown, success (9); Isolde Fenn, failure (2). “The gate”"


def test_who_fell_is_told(run, session):
    run("do", "bandit", "hurt", "9")
    assert lines(session)[1:] == [
        "- Bandit loses the last 6 Health and is down.",
        "In short",
        "Down along the way: Bandit.",
    ]


def test_steps_of_a_pool_add_up(run, session):
    for _ in range(3):
        run("set", "wren", "current.health=-1")
    assert lines(session)[1:] == ["- Wren Ashdown loses 3 Health."]


def test_an_undone_round_vanishes(run, session):
    run("encounter", "add", "wren")
    run("encounter", "add", "bandit", "2")
    run("effect", "wren", "Poison", "rounds=1", "each_round=hurt 1")
    encounter.next_round(session)
    round_two = ["Round 2", "- Wren Ashdown loses 1 Health (Poison).", "- Poison ends for Wren Ashdown."]
    assert lines(session)[1:4] == ["The encounter", "Wren Ashdown against 2 × Bandit.", "Round 1"]
    assert lines(session)[5:8] == round_two
    session.undo()
    assert lines(session)[5:] == ["In short", "1 encounter, in 1 round."]


def test_a_use_is_told_with_what_it_did_and_without_its_price(run, session):
    run("set", "isolde", "abilities+=Ward", "abilities.ward.cost=2", "abilities.ward.causes=Stone defense+1 rounds=3")
    run("do", "isolde", "use", "ward", "--on", "wren")
    assert lines(session)[1:] == ["- Isolde Fenn uses Ward. Wren Ashdown gains Stone (Defense +1, 3 rounds)."]


def test_the_fallen_of_two_encounters_are_counted_and_looted_afterwards(run, session):
    for _ in range(2):
        run("encounter", "add", "wren")
        run("encounter", "add", "bandit", "1")
        run("do", "Bandit 1", "hurt", "9")
        run("effect", "Bandit 1", "Prone")
        run("give", "Bandit 1", "wren", "--all")
        run("encounter", "end")
    told = lines(session)
    assert told[-4:-2] == ["Afterwards", "- Wren Ashdown gets Cudgel from Bandit 1."]
    assert told[-1].endswith("Down along the way: 2 × Bandit. Loot now with Wren Ashdown: Cudgel ×2.")
    assert "Prone" not in recap(session)


def test_loot_that_is_passed_on_is_counted_once_and_a_revival_is_named(run, session):
    run("give", "tam", "wren", "candle", "3")
    run("give", "wren", "stash", "candle", "1")
    run("do", "odo", "hurt", "99")
    run("do", "odo", "revive")
    assert "- Odo Marl, Revive 1: gains 1 Health." in lines(session)
    assert lines(session)[-1].endswith("Loot now with Wren Ashdown: Candle ×2. Loot now with Stash: Candle.")


def test_a_game_without_combat_has_threads_and_no_fighting_words(run, session):
    run("encounter", "add", "vesper")
    run("encounter", "add", "lark", "1")
    run("check", "vesper", "muscle", "--faces", "4,4", "--note", "Pier Nine")
    run("encounter", "round")
    run("encounter", "end")
    assert "- Vesper Kade, Muscle (normal): success (11). “Pier Nine”" in lines(session)
    assert not re.search("attack|fight|hit|against", recap(session), re.IGNORECASE)


def test_a_change_of_a_games_private_field_is_left_out(run, folder):
    (folder / "systems").mkdir()
    game = 'title = "Masks"\n[fields.private]\nkind = "group"\nfields.taint = { kind = "number" }\n'
    (folder / "systems" / "masks.toml").write_text(game + '[actions.succumb]\nchange.private.taint = "1"\n')
    (folder / "ann.toml").write_text('system = "masks"\nname = "Ann"\n')
    assert "Taint 0 → 1" in run("do", "ann", "succumb").out
    assert run("recap").out == "There is nothing to tell yet.\n"


@pytest.mark.parametrize("format", [format for format in FORUMS if format != "text"])
def test_users_text_stays_text(session, party, format):
    note = "**loud** [b]bold[/b] # <i>"
    write(party, [entry(0, what="[i]x[/i] *y*", note=note + "\n# more")])
    blocks = read(recap(session, None, format), FORUMS[format].markup)
    assert f", [i]x[/i] *y*: 7. “{note} # more”" in text_of(list(runs_in(blocks)))


def test_discord_gets_messages(run, party):
    write(party, [entry(minute, what=f"Check {minute}.") for minute in range(200)])
    parts = run("recap", "--format", "discord", "--json").json["parts"]
    assert max(map(len, parts)) <= 2000
    assert re.findall(r"Check (\d+)", "".join(parts)) == [str(minute) for minute in range(200)]


def test_a_later_evening_has_its_date(session, party):
    write(party, [entry(0, what="A"), entry(180, what="B"), entry(2 * 24 * 60, what="C")])
    told = ["Recap of 1 March 2026 to 3 March 2026", "- Ann, A: 7.", "- Ann, B: 7.", "3 March 2026", "- Ann, C: 7."]
    assert lines(session, "2026-03-01")[:5] == told


def test_the_last_evening_passes_midnight_a_wrong_clock_and_free_dice(session, party):
    next_day = entry(24 * 60, kind="roll")
    write(party, [entry(-600, what="Old"), entry(0, what="A"), entry(10**9, what="Z"), entry(180, what="B"), next_day])
    assert lines(session)[:4] == ["Recap of 1 March 2026", "- Ann, A: 7.", "- Ann, B: 7.", "In short"]
    assert lines(session, "2026-03-01")[1] == "- Ann, Old: 7."


@given(hours=st.lists(st.integers(0, 40), min_size=1, max_size=12))
def test_the_last_evening_is_found_in_any_order_and_with_repeated_lines(folder, hours):
    write(folder, [entry(hour * 60) for hour in hours])
    evening = [max(hours)]
    while earlier := [hour for hour in hours if 0 < evening[0] - hour < 5]:
        evening.insert(0, max(earlier))
    found = story.last_evening(Log(folder), DUSK + timedelta(days=9))
    assert [each.id for each in found] == [f"m{hour * 60}" for hour in evening]


def test_the_level_that_a_new_character_starts_with_is_no_level_up(run, session):
    run("new", "basic", "Bo", "way=Warden")
    run("set", "bo", "way.level=3")
    run("set", "bo", "body=2")
    run("set", "bo", "way.level=4")
    assert [line.split(",")[1] for line in lines(session) if line.startswith("- ")] == [" level up: Warden 3 → 4"]


def test_what_players_roll_in_their_own_folders_stays_within_the_encounter(session, party):
    begins = entry(0, kind="encounter", what="Ford begins", where="gm")
    ends = entry(2, kind="encounter", what="Ford ends", where="laptop")
    again = entry(3, kind="encounter", what="Mill begins", where="laptop")
    entries = [begins, entry(1, where="player"), ends, again, entry(4, where="gm")]
    write(party, entries)
    assert story.last_evening(session.campaign.log, DUSK) == entries
