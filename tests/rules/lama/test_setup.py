import pytest

from games.engine.errors import BadOptions, BadSeatCount
from tests.rules.lama.positions import dealt


@pytest.mark.parametrize("seats", [1, 7])
def test_lama_takes_two_to_six_seats(seats):
    with pytest.raises(BadSeatCount, match=f"2 to 6 seats, not {seats}"):
        dealt(seats)


def test_the_default_options():
    assert dealt().options == {
        "edition": "classic",
        "target_score": 40,
        "next_starter": "last_played",
        "round_limit": 200,
    }


@pytest.mark.parametrize(("name", "most"), [("target_score", 200), ("round_limit", 1000)])
def test_the_bounds_of_the_numbers(name, most):
    for value in (1, most):
        assert dealt(**{name: value}).options[name] == value
    for value in (0, most + 1):
        with pytest.raises(BadOptions, match=name):
            dealt(**{name: value})
