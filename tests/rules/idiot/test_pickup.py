from tests.rules.idiot.positions import hand, play, position, seen


def test_pickup_takes_the_pile_into_the_hand_and_passes_the_turn():
    match = position("A | 3", pile="K 2 4")

    effects = play(match, "pickup")

    assert (hand(match, 0), seen(match, "pile"), match.to_move) == ("4 K A 2", [], 1)
    assert effects == {"picked_up": ["4", "K", "2"]}


def test_an_empty_pile_cannot_be_picked_up():
    assert position("5 | 3").legal_moves() == ["play 5"]


def test_face_up_cards_stay_where_they_are():
    match = position("/ 3 4 | 3", pile="K")

    play(match, "pickup")

    assert (hand(match, 0), seen(match, "face_up")[0]) == ("K", ["3", "4"])
