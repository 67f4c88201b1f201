import pytest

from tests.rules.idiot.positions import dealt, hand, play, position, seen


def after_the_swap(*hands):
    seats = " | ".join(f"{cards} / A K Q" for cards in hands)
    match = position(seats, stock="9 9 9", phase="swap")
    for _ in hands:
        play(match, "faceup Q K A")
    return match


@pytest.mark.parametrize(
    ("hands", "leader"),
    [
        pytest.param(("5 6 7", "8 9 J", "4 J J"), 2, id="least worth"),
        pytest.param(("2 10 2", "J J J"), 1, id="2 and 10 are worth most"),
        pytest.param(("6 7 8", "4 J J", "4 4 5"), 1, id="the lowest seat on a tie"),
    ],
)
def test_the_hand_with_the_card_of_least_worth_leads(hands, leader):
    assert after_the_swap(*hands).to_move == leader


def test_a_card_swapped_face_up_does_not_count():
    match = position("3 8 9 / J Q K | 7 8 9 / J Q K", phase="swap")

    play(match, "faceup 3 Q K, faceup J Q K")

    assert match.to_move == 1


def test_without_swap_the_dealt_hands_decide():
    match = dealt(5, swap=False)
    worth = ["3", "4", "5", "6", "7", "8", "9", "J", "Q", "K", "A", "2", "10"]
    least = [min(map(worth.index, cards)) for cards in match.state.hands]

    assert match.to_move == least.index(min(least)) != 0


def test_the_leader_must_play_one_or_more_of_that_rank():
    assert after_the_swap("4 4 10", "5 6 7").legal_moves() == ["play 4 4", "play 4"]


def test_ordinary_play_follows_the_lead():
    match = after_the_swap("4 4 10", "5 6 7")

    play(match, "play 4")

    assert (seen(match, "phase"), match.to_move, hand(match, 0)) == ("play", 1, "4 9 10")
