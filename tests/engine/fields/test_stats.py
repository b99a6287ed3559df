import pytest

from tests.engine.games import character


@pytest.mark.parametrize("typed", ["M3 G1 S2", "s2 m3 g1", "M3G1S2", "Muscle: 3, Grit: 1, Savvy: 2", "M 3 / G 1 / S 2"])
def test_the_short_form_is_read_loosely_and_written_one_way(typed):
    assert character("mgs", stats=typed).summary == "M3 G1 S2"


@pytest.mark.parametrize("typed", ["M3 M1 S2", "M3 G1 X2", "3 1", "M3 G1 S2 extra", "M3.5 G1 S2"])
def test_a_bad_short_form_gets_an_example(typed):
    (problem,) = character("mgs", stats=typed).problems
    assert '"M3 G2 S1"' in problem.message


def test_a_shared_rank_names_both_stats():
    (problem,) = character("mgs", stats={"muscle": 3, "grit": 3, "savvy": 1}).problems
    assert problem.path == ("stats", "grit")
    assert problem.message.startswith("Muscle and Grit are both 3")


def test_bare_numbers_go_in_the_order_of_the_short_form():
    assert character("mgs", stats="3, 1 2").summary == "M3 G1 S2"
