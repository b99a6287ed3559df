import pytest

from tests.engine.games import character


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"attributes": {"body": 7}}, "Body must be 0 to 5, not 7"),
        ({"attributes": {"body": 2.5}}, "whole number"),
        ({"attributes": {"body": True}}, "whole number"),
        ({"attributes": {"luck": 1}}, 'unknown key "luck"'),
        ({"attributes": {"body": 1, "Body": 2}}, "given twice"),
        ({"current": {"helth": 1}}, "did you mean health?"),
        ({"current": {"health": -1}}, "0 or more"),
        ({"override": {"speed": 1}}, 'unknown key "speed"'),
        ({"items": {"name": "Mail"}}, "[[items]]"),
        ({"items": [{"damage": -1}]}, "negative"),
        ({"items": [{"damage": "1d6 + @bdy"}]}, "did you mean body?"),
        ({"items": [{"check": "rangd"}]}, "did you mean ranged?"),
        ({"way": {"focus": []}}, "at least one"),
        ({"way": {"health": 10**100}}, "100 digits"),
    ],
)
def test_a_problem_says_how_to_mend_it(data, message):
    (problem,) = character("basic", **data).problems
    assert message in problem.message
