import pickle

import pytest

from games.engine.errors import BadOptions
from games.engine.options import (
    ChoiceOption,
    FlagOption,
    NumberOption,
    clean_options,
    options_schema,
)

KNOWN = (
    FlagOption("jokers", "With jokers.", default=True),
    NumberOption("rounds", "How many.", default=3, least=1, most=5),
    ChoiceOption("pace", "How fast.", ("slow", "fast")),
)


def faults(given, known=KNOWN):
    with pytest.raises(BadOptions) as raised:
        clean_options(known, given)
    return raised.value.faults


def test_defaults_fill_in_what_is_not_given():
    assert clean_options(KNOWN, {}) == {"jokers": True, "rounds": 3, "pace": "slow"}


@pytest.mark.parametrize("given", [{"jokers": False}, {"rounds": 1}, {"rounds": 5}])
def test_a_value_within_bounds_is_kept(given):
    assert clean_options(KNOWN, given) == clean_options(KNOWN, {}) | given


def test_a_choice_ignores_letter_case():
    assert clean_options(KNOWN, {"pace": "FAST"})["pace"] == "fast"


def test_a_choice_that_is_a_whole_number_may_be_given_as_one():
    known = (ChoiceOption("wild", "Which rank.", ("none", "1", "7")),)

    assert clean_options(known, {"wild": 7}) == clean_options(known, {"wild": "7"}) == {"wild": "7"}
    for value in (8, 7.0, True):
        assert faults({"wild": value}, known) == {"wild": "Must be one of: none, 1, 7."}


@pytest.mark.parametrize(
    ("name", "values", "fault"),
    [
        ("jokers", [0, 1, "true", None], "Must be true or false."),
        ("rounds", [0, 6, True, 2.0, "2", None], "Must be a whole number from 1 to 5."),
        ("pace", ["medium", 0, ["slow"], None], "Must be one of: slow, fast."),
    ],
)
def test_a_wrong_value_is_refused_and_never_converted(name, values, fault):
    for value in values:
        assert faults({name: value}) == {name: fault}


def test_an_unknown_name_is_told_the_known_ones():
    assert "jokers, rounds, pace" in faults({"joker": True})["joker"]
    assert "none to set" in faults({"joker": True}, known=())["joker"]


def test_all_faults_are_reported_at_once():
    assert faults({"rounds": 0, "pace": "fast", "jokers": 1, "x": 1}).keys() == {
        "rounds",
        "jokers",
        "x",
    }


def test_the_error_names_each_option_even_after_crossing_between_processes():
    error = pickle.loads(pickle.dumps(BadOptions({"a": "Too big.", "b": "Too small."})))

    assert str(error) == "a: Too big. b: Too small."


def test_the_schema_describes_what_is_accepted():
    assert options_schema(KNOWN) == {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "jokers": {"type": "boolean", "default": True, "description": "With jokers."},
            "rounds": {
                "type": "integer",
                "minimum": 1,
                "maximum": 5,
                "default": 3,
                "description": "How many.",
            },
            "pace": {
                "type": "string",
                "enum": ["slow", "fast"],
                "default": "slow",
                "description": "How fast.",
            },
        },
    }
