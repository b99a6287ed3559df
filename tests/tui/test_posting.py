"""Moving in with a paste, and posting to a forum."""

import pytest

from sheetkeeper.store.log import Log

ENTER, ESCAPE = "<enter>", "<escape>"
POST = "[b]Name:[/b] Ren Okada\n[b]Stats:[/b] M3 G1 S2\n[b]Age:[/b] 31\n\n[b]History[/b]\nShe [i]never[/i] went back."
FORM = "[center]PIER NINE[/center]\n[b]Name:[/b]\n[b]Berth:[/b]\n[b]Debts:[/b]\n"


@pytest.fixture
def ren(folder):
    text = 'system = "mgs"\nname = "Ren"\nmarkup = "markdown"\n[bio]\nage = 31\nhistory = "She *never* went back."\n'
    (folder / "ren.toml").write_text(text)


@pytest.mark.parametrize("first_keys", [[], [ESCAPE], [ESCAPE, "I"], [ESCAPE, "c"]])
async def test_a_pasted_post_is_shown_before_it_is_written(launch, folder, first_keys):
    async with launch() as app:
        await app.press(*first_keys)
        await app.paste(POST)
        assert "not written yet" in app.screen
        assert "She never went back." in app.line("History")
        assert not list(folder.glob("*.toml"))
        await app.press(ENTER)
        data = app.data("ren-okada.toml")
        assert (data["markup"], data["bio"]["history"]) == ("bbcode", "She [i]never[/i] went back.")
        assert not app.app.state.dialogs.top
        await app.press("u")
        assert not list(folder.glob("*.toml"))


async def test_a_post_that_is_turned_down_leaves_nothing(launch, folder, ren):
    async with launch("ren.toml") as app:
        await app.paste(POST)
        await app.press(ESCAPE)
        assert [path.name for path in folder.glob("*.toml")] == ["ren.toml"]


async def test_stats_on_lines_of_their_own_are_still_the_open_characters(launch, ren):
    async with launch("ren.toml") as app:
        await app.paste("Muscle: 3\nGrit: 1\nSavvy: 2\n")
        assert app.data("ren.toml")["stats"] == {"muscle": 3, "grit": 1, "savvy": 2}


async def test_a_post_is_previewed_and_only_then_copied(launch, clipboard, ren):
    async with launch("ren.toml") as app:
        await app.press("e", "smf", ENTER)
        assert "She never went back." in app.screen
        await app.press("<tab>")
        assert "She [i]never[/i] went back." in app.screen
        assert not clipboard.text
        await app.press(ENTER)
        assert "[b]Age:[/b] 31" in clipboard.text


async def test_one_field_is_copied_alone(launch, clipboard, ren):
    async with launch("ren.toml") as app:
        await app.go_to("History")
        await app.press("e", "only", ENTER, ENTER)
        assert "She *never* went back." in clipboard.text
        assert "Age" not in clipboard.text


async def test_each_character_keeps_its_forum_through_a_restart_and_a_rename(launch, clipboard, party, ren):
    async with launch("ren.toml") as app:
        await app.press("e", "phpbb", ENTER, ENTER)
        await app.notice()
    (party / "ren.toml").rename(party / "okada.toml")
    async with launch("okada.toml") as app:
        await app.press("e", ENTER, ENTER)
        assert clipboard.text.startswith("[size=200][b]Ren")
        await app.press("d", "1d6", ENTER, "y")
        assert clipboard.text.startswith("[b]Ren[/b]")
        await app.press("c", "vesper", ENTER, "e", ENTER, ENTER)
        assert clipboard.text.startswith("# Vesper")


def write_three_messages(folder):
    paragraphs = [f"Part {number}. " + "word " * 300 for number in range(3)]
    (folder / "ren.toml").write_text('system = "mgs"\nbio.history = """' + "\n\n".join(paragraphs) + '"""\n')


async def test_without_a_clipboard_each_message_is_shown_to_select(launch, clipboard, folder):
    clipboard.answers = False
    write_three_messages(folder)
    async with launch("ren.toml") as app:
        await app.press("e", "discord", ENTER)
        for number in range(3):
            await app.press(ENTER)
            shown = app.screen.partition("No clipboard answered")[2]
            assert f"message {number + 1} of 3" in shown
            assert f"Part {number}." in shown
            await app.press(ESCAPE)
        assert not app.app.state.dialogs.top


async def test_discord_is_copied_one_message_at_a_time(launch, clipboard, folder):
    write_three_messages(folder)
    async with launch("ren.toml") as app:
        await app.press("e", "discord", ENTER)
        for number in range(3):
            assert f"message {number + 1} of 3" in app.screen
            await app.press(ENTER)
            assert f"Part {number}." in clipboard.text
            assert len(clipboard.text) <= 2000
        assert not app.app.state.dialogs.top


async def test_a_blank_form_becomes_a_layout_for_new_characters_and_posts(launch, clipboard, folder, ren):
    async with launch("ren.toml") as app:
        await app.paste(FORM)
        await app.press("l")
        assert '[b]Berth:[/b] {{ bio["Berth"] }}' in app.screen
        await app.press(ENTER, "phpbb", ENTER, "Pier Nine", ENTER)
        assert (folder / "layouts" / "Pier Nine.phpbb").is_file()
        await app.press("<ctrl+n>", "pier", ENTER, "Juno", ENTER, ESCAPE)
        assert [key.lower() for key in app.data("juno.toml")["bio"]] == ["berth", "debts"]
        await app.go_to("Berth")
        await app.press(ENTER, "*Nine*", ENTER, "e", ENTER, ENTER)
        assert clipboard.text.startswith("[center]PIER NINE[/center]\n[b]Name:[/b] Juno\n[b]Berth:[/b] [i]Nine[/i]\n")


async def test_a_later_note_is_undone_and_redone(launch, folder, ren):
    async with launch("ren.toml") as app:
        await app.press("d", "1d6 # Pier Nine", ENTER, "#", "The wreck", ENTER)
        for key, note in [("u", "Pier Nine"), ("U", "The wreck")]:
            await app.press(key)
            assert [entry.note for entry in Log(folder).newest_first()] == [note]


def test_a_new_character_is_posted_in_its_layout_before_it_has_stats(run, folder):
    (folder / "layouts").mkdir()
    (folder / "layouts" / "Pier.smf").write_text("{{ name }}: {{ stats.muscle }}/{{ bio.berth }}\n")
    assert run("new", "mgs", "Juno", "--layout", "pier", "--json").json["fields"]["bio"] == {"berth": ""}
    assert run("export", "juno", "--layout", "pier").out == "Juno: /\n"


async def test_the_preview_says_what_a_layout_or_a_forum_cannot_do(launch, folder, run, ren):
    (folder / "layouts").mkdir()
    (folder / "layouts" / "Pier.phpbb").write_text("{{ name }}: {{ bio.history }}\n")
    run("set", "ren", "bio.history=||She sank it.||")
    async with launch("ren.toml", (160, 24)) as app:
        await app.press("e", "pier", ENTER)
        assert "the layout has no place for Age; this forum cannot hide its spoilers" in app.screen
