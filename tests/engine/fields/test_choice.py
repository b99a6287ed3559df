import pytest

from tests.engine.games import character, game


@pytest.mark.parametrize(
    ("more", "default", "may_be_blank"),
    [("", "low", False), (", default = 'high'", "high", False), (", default = ''", "", True)],
)
def test_a_choice_may_be_blank_only_if_it_starts_so(more, default, may_be_blank):
    system = game(f"fields.rank = {{ kind = 'choice', values = ['low', 'high']{more} }}")
    assert character(system).fields["rank"] == default
    assert (not character(system, rank="").problems) == may_be_blank
