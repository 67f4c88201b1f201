import pytest

from games.engine.errors import MalformedMove
from games.engine.notation import Notation

NOTATION = Notation(
    verbs=("play", "pass"), cards=("9", "K", "10"), aliases={"king": "K"}, sort=True
)


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("pass", "pass"),
        ("PLAY k", "play K"),
        ("  play \t 9   9\n", "play 9 9"),
        ("play 10 K 9", "play 9 K 10"),
        ("play King", "play K"),
    ],
)
def test_case_spacing_card_order_and_aliases_come_to_one_form(typed, normal):
    assert NOTATION.normalise(typed) == normal


@pytest.mark.parametrize("typed", ["", "  ", "fold", "play9", "9 play"])
def test_text_without_a_verb_is_told_the_verbs(typed):
    with pytest.raises(MalformedMove, match="one of: play, pass"):
        NOTATION.normalise(typed)


def test_an_unknown_card_is_named_beside_the_real_ones():
    with pytest.raises(MalformedMove, match=r"'11' is not a card\. The cards are: 9 K 10"):
        NOTATION.normalise("play 9 11")


@pytest.mark.parametrize("answer", [None, 3, ["play", "9"], b"pass"])
def test_anything_but_text_is_malformed(answer):
    with pytest.raises(MalformedMove, match="is not a move"):
        NOTATION.normalise(answer)
