"""Editing a sheet by keyboard and mouse."""

import pytest

from tests.tui.scenes import ENTER, ESCAPE


def changed_lines(before, after):
    return [(a, b) for a, b in zip(before.splitlines(), after.splitlines(), strict=True) if a != b]


async def test_raising_body_moves_health_and_defense_and_changes_one_line(as_typed, launch):
    before = (as_typed / "commented.toml").read_text()
    async with launch("commented.toml") as app:
        await app.press("++")
        assert "12/12" in app.line("Health")
        assert app.line("Defense").endswith("5 │")
        assert "+2 Body 5" in app.screen
    after = (as_typed / "commented.toml").read_text()
    assert changed_lines(before, after) == [
        ("body     = 3   # raised after the mill", "body     = 5   # raised after the mill")
    ]


async def test_taking_off_armour_says_why_it_no_longer_counts(party, launch):
    async with launch("wren.toml", size=(120, 40)) as app:
        await app.go_to("Brigandine")
        await app.press(" ")
        assert app.data("wren.toml")["items"][0]["worn"] is False
        assert app.line("Defense").endswith("2 │")
        assert "Brigandine (hard): not worn" in app.screen


async def test_an_invalid_value_is_refused_in_place(party, launch):
    before = (party / "wren.toml").read_bytes()
    async with launch("wren.toml") as app:
        await app.press(ENTER, "7", ENTER)
        assert "Body must be 0 to 5, not 7" in app.screen
        assert (party / "wren.toml").read_bytes() == before
        await app.press("<backspace>", "1", "<ctrl+s>")
        assert app.data("wren.toml")["attributes"]["body"] == 1


async def test_entries_are_added_changed_reordered_and_removed_then_all_undone(party, launch):
    before = (party / "wren.toml").read_bytes()
    async with launch("wren.toml") as app:
        await app.go_to("Longbow")
        await app.press("n", "grey", ENTER, "n", "Pot lid", ENTER)
        await app.press("<down>", "<down>", "<down>", ENTER, "soft", ENTER, "[[")
        assert app.data("wren.toml")["items"][1:] == [
            {"name": "Pot lid", "armour": "soft"},
            {"name": "Longbow", "check": "ranged", "modifier": 1, "damage": "1d6 + @body"},
            {"name": "Grey cloak", "worn": True, "evasion": True},
        ]
        await app.go_to("Longbow")
        await app.press("<delete>")
        assert [item["name"] for item in app.data("wren.toml")["items"]] == ["Brigandine", "Pot lid", "Grey cloak"]
        await app.press("u")
        assert "Undid “Wren Ashdown: removed Longbow”" in app.screen
        await app.press("uuuuu")
        assert (party / "wren.toml").read_bytes() == before
        await app.press("U")
        assert app.data("wren.toml")["items"][-1]["name"] == "Grey cloak"


async def test_stepping_a_rank_swaps_it_and_keeps_the_one_line_form(as_typed, launch):
    async with launch("windows.toml") as app:
        await app.press("+")
    raw = (as_typed / "windows.toml").read_bytes()
    assert raw.startswith(b"\xef\xbb\xbf")
    assert b'stats = "M3 G1 S2"  # ranked\r\n' in raw


async def test_a_pasted_short_form_sets_the_stats(party, launch):
    async with launch("vesper.toml") as app:
        await app.paste("M1 G3 S2\n")
        assert app.data("vesper.toml")["stats"] == {"muscle": 1, "grit": 3, "savvy": 2}
        await app.paste("Dear all, I quit")
        assert "must name each stat once" in app.screen


async def test_a_paste_away_from_the_stats_is_taken_for_them_only_if_it_is_a_short_form(party, launch):
    async with launch("vesper.toml") as app:
        await app.go_to("Name")
        await app.paste("She went home at 3.")
        assert "press enter on a field first" in app.screen
        await app.paste("M1 G3 S2")
        assert app.data("vesper.toml")["stats"] == {"muscle": 1, "grit": 3, "savvy": 2}


async def test_prose_and_own_bio_fields(party, launch):
    async with launch("lark.toml") as app:
        await app.go_to("+ add field")
        await app.press(ENTER, "first job", ENTER)
        await app.paste('She said "no".\r\n\r\n[b]Twice.[/b]')
        await app.press(ENTER, "The end", ESCAPE, "[")
        bio = app.data("lark.toml")["bio"]
        assert bio["first job"] == 'She said "no".\n\n[b]Twice.[/b]\nThe end'
        assert list(bio)[-2:] == ["first job", "history"]
        await app.press("R", "Work", ENTER)
        assert list(app.data("lark.toml")["bio"])[-2] == "Work"


async def test_a_broken_ranking_is_marked_and_mended(as_typed, launch):
    async with launch("bad-ranks.toml") as app:
        assert "bad-ranks.toml:6" in app.screen
        await app.go_to("Grit")
        await app.press("-")
        assert app.data("bad-ranks.toml")["stats"] == {"muscle": 3, "grit": 2, "savvy": 1}
        assert "✗" not in app.screen


async def test_typos_are_mended_one_by_one(as_typed, launch):
    async with launch("bad-typos.toml", size=(120, 40)) as app:
        await app.press(ENTER, ENTER, "<home>", ENTER, ENTER)
        await app.go_to("Body")
        await app.press("-")
        data = app.data("bad-typos.toml")
        assert data["attributes"] == {"body": 5, "agility": 3}
        assert data["items"] == [{"name": "Mail", "worn": True, "armour": "hard"}]
        assert app.line("Defense").endswith("5 │")


async def test_a_value_is_set_by_hand_from_the_sidebar(party, launch):
    async with launch("wren.toml") as app:
        await app.press("<tab>", "-", "<end>", ENTER, "3", ENTER)
        assert app.data("wren.toml")["override"] == {"defense": 3}
        assert app.data("wren.toml")["current"] == {"health": 6}
        assert "set by hand" in app.screen


async def test_the_mouse_selects_steps_and_opens(party, launch):
    async with launch("wren.toml") as app:
        await app.pilot.click(offset=(5, 7))
        await app.settle()
        assert "Senses" in app.cursor
        await app.pilot.click(offset=(app.screen.splitlines()[-1].index("+"), 23))
        await app.settle()
        assert app.data("wren.toml")["attributes"]["senses"] == 3
        await app.pilot.click(offset=(5, 7))
        await app.press("5", ENTER)
        assert app.data("wren.toml")["attributes"]["senses"] == 5


@pytest.mark.parametrize("keys", ["", "c", "<ctrl+p>", "r", "e", "t n kit <enter>", "<end> <up> <up> <enter>"])
async def test_brackets_and_control_characters_stay_text(as_typed, launch, keys):
    async with launch("brackets.toml", size=(80, 50)) as app:
        await app.press("r", ENTER, *keys.split())
        assert "Kit [/] R&D <spare> *v2*" in app.screen
        assert "\x1b" not in app.app.export_screenshot()
        if not keys:
            assert "[b]Wire[/b] | [Fire] :fire: [@click=app.quit]x[/] [url=x" in app.screen
            assert "␛[2J␛]0;title␇" in app.screen


async def test_editing_text_keeps_its_control_characters(as_typed, launch):
    async with launch("brackets.toml") as app:
        before = app.data("brackets.toml")["bio"]["flaws"]
        await app.go_to("Flaws")
        await app.press(ENTER, "!", "<ctrl+s>")
        assert app.data("brackets.toml")["bio"]["flaws"] == before + "!"


async def test_shrinking_and_growing_in_the_middle_of_an_edit(party, launch):
    async with launch("wren.toml") as app:
        await app.press("<home>", ENTER, "Wr")
        await app.pilot.resize_terminal(20, 5)
        await app.press("en")
        assert "Quit" in app.screen
        await app.pilot.resize_terminal(120, 40)
        await app.press(" II", ENTER)
        assert app.data("wren.toml")["name"] == "Wren II"
        assert "Derived" in app.screen


async def test_joiners_and_no_break_spaces_can_be_typed(party, launch):
    async with launch("wren.toml") as app:
        await app.press("<home>", ENTER, "M.\xa0Roy 👩\u200d🚀", ENTER)
        assert app.data("wren.toml")["name"] == "M.\xa0Roy 👩\u200d🚀"


async def test_lines_that_are_pasted_into_one_land_at_the_cursor(party, launch):
    async with launch("lark.toml") as app:
        await app.go_to("Aliases")
        await app.press(ENTER, "<home>")
        await app.paste("One\nTwo\n")
        await app.press("<ctrl+s>")
        assert app.data("lark.toml")["bio"]["aliases"] == "One\nTwo\nDial Tone"


async def test_no_wide_character_is_lost_where_two_panels_meet(party, launch):
    wide = "一二三四五六七八九十甲乙丙丁戊己庚辛壬癸子丑寅卯辰"
    async with launch("wren.toml") as app:
        await app.go_to("Notes")
        await app.press(ENTER, "<ctrl+home>", wide, ENTER, " ", wide, ENTER)
        assert app.screen.count(wide) == 2


async def test_a_replaced_value_is_brought_back_while_typing(party, launch):
    async with launch("wren.toml") as app:
        await app.press("<home>", ENTER, " Jr", "<ctrl+z>", " Jr", ENTER)
        assert app.data("wren.toml")["name"] == "Wren Ashdown Jr"


async def test_a_bio_that_is_no_table_is_one_problem_to_mend(folder, launch):
    (folder / "odd.toml").write_text('system = "mgs"\nbio = 3\n')
    async with launch("odd.toml") as app:
        assert "Aliases" not in app.screen
        await app.press("]", ENTER, "remove", ENTER)
        assert app.data("odd.toml") == {"system": "mgs"}
