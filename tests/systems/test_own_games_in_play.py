"""What a GM's own game meets in play: die sizes, skills, long names and easy mistakes."""

import pytest

from sheetkeeper.play import editing
from sheetkeeper.play.session import Session
from sheetkeeper.play.wording import told
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef

GAME = """
columns = ["class", "might"]

[fields]
class = { kind = "choice", values = ["scout", "knight"] }
traits = { kind = "stats", values = ["d4", "d6", "d8"], stats = { might = "", wits = "" } }
gear = { kind = "list", fields.edge = { kind = "number" } }
skills = { kind = "list", fields.trait = { kind = "stat" }, fields.level = { kind = "number" } }

[check]
options.trait = { kind = "stat" }
options.level = { kind = "number", default = 0 }
options.tool = { kind = "entry", from = "gear", default = "" }
options.difficulty = { kind = "choice", values = { fair = 4, hard = 6, "very hard" = 9 } }
roll = "1d@trait + @level + @tool.edge"
outcomes = [{ name = "success", when = "total >= difficulty" }, { name = "failure" }]

[actions.train]
options.trait = { kind = "stat" }
change.trait = "2"
"""
SHEET = """system = "own"
traits = { might = "d8", wits = 4 }
gear = [{ name = "Hunting rifle", edge = 1 }]
skills = [{ name = "Shoot", trait = "might", level = 2 }]
"""


@pytest.fixture
def game(folder):
    (folder / "systems").mkdir()
    (folder / "mara.toml").write_text(SHEET)
    (folder / "systems" / "own.toml").write_text(GAME)
    return folder / "systems" / "own.toml"


def test_a_bare_number_never_replaces_a_skills_own_level(game, run):
    assert run("check", "mara", "shoot", "+1").status == 1
    assert run("check", "mara", "shoot", "level=1", "--json").json["notation"] == "1d8+1"
    assert run("check", "mara", "might", "+1", "--json").json["notation"] == "1d8+1"


@pytest.mark.parametrize("words", ["very hard rifle", "rifle very_hard", "difficulty=very hard hunt"])
def test_names_of_several_words(game, run, words):
    rolled = run("check", "mara", "shoot", *words.split(), "--json").json
    assert (rolled["what"], rolled["chance"]) == ("Shoot (Hunting rifle, very hard)", "3/8")


def test_die_sizes_step_and_are_typed_by_name(game, folder):
    session = Session(CampaignFolder(folder))

    def mara():
        return session.campaign.sheet(CharacterRef("mara.toml"))

    assert told(editing.step(session, mara(), ("traits", "wits"), 1)) == "Wits d4 → d6"
    assert editing.step(session, mara(), ("traits", "might"), 1) is None
    assert told(editing.set_typed(session, mara(), ("traits", "might"), "d4")) == "Might d8 → d4"


def test_a_raise_that_did_not_happen_is_told(game, run):
    assert "Wits d4 → d6" in run("do", "mara", "train", "wits").out
    assert "Might stays d8" in run("do", "mara", "train", "might").out


@pytest.mark.parametrize(
    ("added", "advice"),
    [
        ('[derived.hp]\nvalue = 3\npool = "full"\n[states]\nout = "hp == 0"', "what is left of it is current.hp"),
        ("[derived.hp]\nvalue = 3\npool = true", "use full or empty"),
        ('[rules.gritty]\nkind = "checkbox"', "use number, flag or choice"),
        ('[check.named.x]\nreroll = "train"', 'write it like reroll = { do = "ACTION"'),
        ('[check.named.x]\noutcomes = [{ name = "a", when = "successes > 1" }, { name = "b" }]', "called total"),
    ],
)
def test_easy_mistakes_get_the_way_to_mend_them(game, run, added, advice):
    game.write_text(GAME + added)
    assert advice in run("validate", game).err
