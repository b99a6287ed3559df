"""The sheet in columns: what holds at any size, for any sheet."""

import asyncio
import re
import shutil
from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from textual import events
from textual.geometry import Offset

from sheetkeeper.tui.drawing.columns import balanced
from tests.tui.scenes import ADD_TEN, OTHER_GAMES

ENTER = "<enter>"
_WORDS = st.lists(st.sampled_from(["tide", "iron", "渡し守", "x" * 45]), max_size=25).map(" ".join)
_SIZES = st.tuples(st.integers(60, 220), st.integers(16, 50))
_SHEETS = st.tuples(*[st.lists(_WORDS, max_size=8)] * 3)
few_examples = settings(max_examples=6, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))


def write_tagged(folder, items, abilities, bio):
    """A sheet whose entries and fields have names like `Q7z`. Returns those in reading order."""
    tags = [f"Q{number}z" for number in range(len(items) + len(abilities) + len(bio))]
    unused = iter(tags)
    lines = ['system = "basic"']
    for key, notes in (("items", items), ("abilities", abilities)):
        lines += [f'[[{key}]]\nname = "{next(unused)}"\nnotes = "{words}"' for words in notes]
    lines += ["[bio]", *(f'{next(unused)} = "{words}"' for words in bio)]
    (folder / "tagged.toml").write_text("\n".join(lines), encoding="utf-8")
    return tags


def strips_in(panel):
    """Without its frame."""
    return panel.render_lines(panel.size.region.translate(panel.content_offset))


def painted(panel):
    return [line.text for line in strips_in(panel)]


def margins(panel):
    """All that is painted in the last cell of each column, which a line that is too wide would run into."""
    count = panel.column_count
    ends = [panel.size.width // count * (column + 1) for column in range(count)]
    return {line.crop(end - 1, end).text for line in strips_in(panel) for end in ends}


def at_cursor(panel):
    """The start of the one line that has the cursor's mark."""
    (line,) = [line for line in painted(panel) if "▸" in line]
    return line.partition("▸")[2][:20]


def places(app, pattern):
    """Where on the screen each match is."""
    found = {}
    for y, line in enumerate(app.screen.splitlines()):
        for match in re.finditer(pattern, line):
            found[match[0]] = Offset(cell_len(line[: match.start()]), y)
    return found


@few_examples
@given(_SHEETS, _SIZES)
def test_down_reaches_every_row_once_in_order_and_keeps_it_in_view(folder, launch, sheet, size):
    async def walk():
        tags = write_tagged(folder, *sheet)
        async with launch("tagged.toml", size) as app:
            panel = app.app.state.panels.main
            panel.jump(-1)
            keys = []
            seen = []
            while not keys or panel.key != keys[-1]:
                keys.append(panel.key)
                seen += re.findall(r"Q\d+z", at_cursor(panel))
                assert margins(panel) <= set(" ↑↓")
                panel.move(1)
            assert len(set(keys)) == len(keys)
            assert seen == tags

    asyncio.run(walk())


@few_examples
@given(_SHEETS, _SIZES, st.integers(0, 40))
def test_a_click_picks_the_row_that_is_drawn_there(folder, launch, sheet, size, rows_down):
    async def click():
        write_tagged(folder, *sheet)
        async with launch("tagged.toml", size) as app:
            panel = app.app.state.panels.main
            await app.press("j" * rows_down)
            for tag in list(places(app, r"Q\d+z"))[::3]:
                if place := places(app, tag).get(tag):
                    assert panel.point_at(place)
                    assert tag in at_cursor(panel)
                    await app.settle()

    asyncio.run(click())


@settings(derandomize=True)
@given(st.lists(st.integers(1, 40), min_size=1, max_size=6), st.integers(1, 3))
def test_no_other_way_to_cut_the_sections_is_shorter(heights, count):
    def tallest(columns):
        return max(sum(h for h, at in zip(heights, columns, strict=True) if at == each) for each in range(count))

    in_order = [columns for columns in product(range(count), repeat=len(heights)) if list(columns) == sorted(columns)]
    runs = balanced(heights, count)
    assert [index for run in runs for index in run] == list(range(len(heights)))
    assert max(sum(heights[index] for index in run) for run in runs) == min(map(tallest, in_order))


@pytest.mark.parametrize(("width", "count"), [(80, 1), (120, 2), (200, 3)])
async def test_the_columns_go_by_the_width(party, launch, width, count):
    async with launch("wren.toml", (width, 50)) as app:
        titles = places(app, "ATTRIBUTES|ITEMS|ABILITIES|BIO|PRIVATE")
        assert len({place.x for place in titles.values()}) == count


async def test_sections_keep_their_columns_through_steps_openings_and_effects(party, launch, run):
    titles = "ATTRIBUTES|PEOPLE|ITEMS|ABILITIES|BIO|PRIVATE"
    async with launch("wren.toml", (200, 70)) as app:
        before = places(app, titles)
        await app.press("+")
        assert places(app, titles) == before
        await app.press("j" * 8, ENTER)
        assert "▾ Longbow" in app.cursor
        run("effect", "wren", "Ward", "defense+1")
        await app.notice()
        assert "EFFECTS" in app.screen
        assert {title: place.x for title, place in places(app, titles).items()} == {
            title: place.x for title, place in before.items()
        }


async def test_a_long_list_scrolls_alone_by_keys_and_by_the_wheel(folder, launch):
    write_tagged(folder, [""] * 200, [], [])
    async with launch("tagged.toml", (200, 50)) as app:
        stat = places(app, "Instinct")
        first = places(app, "Q0z")["Q0z"]
        panel = app.app.state.panels.main
        panel.post_message(events.MouseScrollDown(panel, 0, 0, 0, 0, 0, False, False, False, *first))
        await app.settle()
        assert "Q0z" not in app.screen
        await app.press("j" * 150)
        assert re.search(r"Q1\d\dz", app.cursor)
        assert stat and places(app, "Instinct") == stat


@pytest.mark.parametrize("file", ["wren.toml", "vesper.toml", *OTHER_GAMES])
async def test_the_stats_are_in_view_at_launch(party, launch, file):
    if file in OTHER_GAMES:
        shutil.copy(OTHER_GAMES[file], party)
    async with launch(file) as app:
        system = app.app.state.screen.sheet().character.system
        labels = [system.field_at(path).label for path in system.stats.values()] or ["Lasers", "Feelings"]
        editor = "\n".join(painted(app.app.state.panels.main))
        for label in labels:
            assert re.search(rf"{label} [^%\n]{{1,20}}%", editor)


async def test_the_log_takes_the_lines_that_a_short_sheet_leaves_and_gives_them_back(party, launch):
    async with launch("wren.toml", (200, 50)) as app:
        await app.press(*["r", ENTER] * 18)
        assert app.screen.count("20:14") == 18
        await app.press("j" * 8, ENTER)
        assert app.screen.count("20:14") < 18
        assert "+ add ability" in app.screen


async def test_a_list_in_a_dialog_shows_that_it_goes_on(party, launch):
    async with launch("wren.toml") as app:
        await app.press("<ctrl+p>")
        assert "↓│" in app.screen
        await app.press("theme")
        assert "↓│" not in app.screen


async def test_an_ability_shows_the_start_of_its_text(folder, launch):
    write_tagged(folder, [], ["Nobody gets past you. " * 50], [])
    async with launch("tagged.toml", (120, 40)) as app:
        lines = [line for line in app.screen.splitlines() if "past" in line or "Nobody" in line]
        assert len(lines) == 3
        assert "…" in lines[-1]


async def test_a_writer_has_the_whole_width_and_the_odds_at_each_rigor(party, launch):
    async with launch("vesper.toml") as app:
        assert "││" not in app.screen
        assert "M3 G1 S2 Hard Normal Easy" in app.line("STATS")
        assert "Muscle ●●● 3 64% 83% 95%" in app.line("▸Muscle")


async def test_prose_keeps_to_a_reading_width(folder, launch):
    (folder / "a.toml").write_text(f'system = "mgs"\n[bio]\nshort = "{"tide " * 20}"\nlong = "{"tide " * 200}"')
    async with launch("a.toml", (400, 50)) as app:
        assert 60 < max(map(len, re.findall("(?:tide )+", app.screen))) <= 80


async def test_a_long_name_and_two_effects_leave_the_bars_and_one_line_each(party, launch, run):
    run("set", "odo", "name=Odo Marl of the Seven Drowned Bell Towers of Old Harrowmere and Beyond")
    run("effect", "odo", "Stoneskin of the Deep", "rounds=2")
    run("effect", "odo", "Blessed by the tide", "rounds=3")
    async with launch("odo.toml") as app:
        assert "Stoneskin" in app.screen.splitlines()[0]
        assert "■" in app.line("Health")
        await app.press(*ADD_TEN)
        rows = app.screen.splitlines()[3:13]
        assert all("■" in row for row in rows)
        assert re.search(r"Odo Marl.*Sto.*\(2\) Ble.*\(3\)", rows[1])


@pytest.mark.parametrize("size", [(80, 24), (120, 24), (120, 40)])
async def test_the_stat_block_tells_an_effect_and_counts_the_last_arrow(folder, launch, size):
    bow = 'name = "Bow"\ncheck = "ranged"\nammo = "Arrows"\ncauses = "Numb mobility-1 rounds=2"'
    (folder / "a.toml").write_text(f'system = "basic"\nname = "Ann"\n[[items]]\n{bow}\n[[items]]\nname = "Arrows"')
    async with launch("a.toml", size) as app:
        await app.press("t", "n", "ann", ENTER, "<escape>")
        assert "Arrows ×1" in app.screen
        assert "rounds=2" not in app.screen
        assert "Numb" in app.screen
        assert "Mobility" in app.line("-1")


@pytest.mark.parametrize(("before", "after"), [((200, 50), (80, 24)), ((80, 24), (200, 50))])
async def test_a_resized_terminal_looks_like_one_that_began_so(party, launch, before, after):
    async with launch("wren.toml", after) as app:
        expected = app.screen
    async with launch("wren.toml", before) as app:
        await app.pilot.resize_terminal(*after)
        await app.settle()
        assert app.screen == expected
