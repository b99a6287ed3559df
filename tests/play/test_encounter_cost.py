import pytest

from sheetkeeper.errors import Refusal
from sheetkeeper.play import acting, encounter
from sheetkeeper.play.combatants import combatants
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.store.encounter import MAX_COMBATANTS
from sheetkeeper.store.toml import layout


def test_work_on_many_copies_scans_the_encounter_a_few_times(party, session, monkeypatch):
    scans = []
    positions_in = layout.positions_in
    monkeypatch.setattr(layout, "positions_in", lambda text: scans.append(1) or positions_in(text))
    encounter.join(session, "bandit.toml", 99)
    joined = (party / "encounter.toml").read_bytes()
    everyone = combatants(session.campaign)
    acting.act(session, "hurt", {each.ref: {"amount": 1} for each in everyone}, RollOptions())
    encounter.leave(session, everyone)
    assert not combatants(session.campaign)
    session.undo()
    session.undo()
    assert (party / "encounter.toml").read_bytes() == joined
    assert len(scans) < 15


def test_an_encounter_has_a_limit(party, session):
    entries = [
        f'[[combatants]]\nname = "B{n}"\nsheet = "bandit.toml"\ncopy = true\n' for n in range(MAX_COMBATANTS + 1)
    ]
    (party / "encounter.toml").write_text("".join(entries[1:]))
    with pytest.raises(Refusal, match=r"^an encounter can have 2,000"):
        encounter.join(session, "bandit.toml", 1)
    (party / "encounter.toml").write_text("".join(entries))
    with pytest.raises(Refusal, match="remove some"):
        combatants(session.campaign)
