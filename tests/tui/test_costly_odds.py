import threading
from fractions import Fraction

import pytest

from sheetkeeper import dice
from sheetkeeper.engine.rules import odds_allowance, outcome_odds, throw_ways
from sheetkeeper.engine.rules.listed_odds import listed_percent
from tests.engine.games import PASS_ON, character, check, game

SYSTEM = """
[fields.stats]
kind = "stats"
stats = { might = "", wits = "" }
[check]
options.stat = { kind = "stat" }
options.how = { kind = "choice", values = { easy = 6, hard = 8 } }
roll = "500d@how!kh250 + @stat"
""" + PASS_ON("total > 0")


@pytest.fixture
def asked(monkeypatch):
    """The thread and the seconds of each request for odds."""
    asked = []
    odds = dice.odds

    def counted(notation, seconds):
        asked.append((threading.current_thread(), seconds))
        return odds(notation, seconds=seconds)

    monkeypatch.setattr(dice, "odds", counted)
    monkeypatch.setattr(outcome_odds, "_kept", {})
    return asked


@pytest.mark.parametrize("keys", ["", "r"])
async def test_costly_odds_are_filled_in_from_the_background(folder, launch, asked, keys):
    (folder / "systems").mkdir()
    (folder / "systems/heavy.toml").write_text(SYSTEM)
    (folder / "a.toml").write_text('system = "heavy"\nstats = { might = 1, wits = 2 }\n')
    async with launch("a.toml", size=(100, 30)) as app:
        await app.press(keys)
        for _ in range(20):
            if "…" in app.screen:
                await app.settle()
        beside_the_stats = 4
        assert app.screen.count("~100%") == beside_the_stats + 2 * len(keys)
    assert all(seconds < throw_ways.MAX_SECONDS for thread, seconds in asked if thread is threading.main_thread())


def test_a_listing_leaves_out_costly_odds_past_its_allowance(asked, monkeypatch):
    monkeypatch.setattr(odds_allowance, "LISTING_COST", 1)
    who = character(game(f"[check]\noptions.n = {{ kind = 'number' }}\nroll = '(@n)d6!kh1'\n{PASS_ON('total > 0')}"))
    percents = [listed_percent(check(who, f"check n={count}")) for count in range(900, 930)]
    assert percents == ["~100%"] + [""] * 29
    assert [seconds for _, seconds in asked].count(throw_ways.MAX_SECONDS) == 1


def test_a_chance_with_over_a_thousand_digits_is_rounded():
    who = character(game(f"[check]\nroll = '700d30kh1'\n{PASS_ON('total == 30')}"))
    prepared = check(who, "check")
    truth = 1 - Fraction(29, 30) ** 700
    assert 0 < abs(prepared.chance - truth) < Fraction(1, 10**999)
    assert not prepared.exact


async def test_a_weapons_costly_odds_are_filled_into_the_stat_block(folder, launch, asked):
    weapons = '[fields.weapons]\nkind = "list"\nfields.name = { kind = "text" }\nfields.stat = { kind = "stat" }\n'
    (folder / "systems").mkdir()
    (folder / "systems/heavy.toml").write_text(weapons + SYSTEM.replace("hard = 8 }", 'hard = 8 }, default = "easy"'))
    sheet = 'system = "heavy"\nstats = { might = 1, wits = 2 }\nweapons = [{ name = "Maul", stat = "might" }]\n'
    (folder / "a.toml").write_text(sheet)
    (folder / "encounter.toml").write_text('combatants = [{ sheet = "a.toml" }]\n')
    async with launch("a.toml") as app:
        await app.press("t")
        for _ in range(20):
            if "Maul …" in app.screen:
                await app.settle()
        assert "Maul ~100%" in app.screen
