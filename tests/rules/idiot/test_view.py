from dataclasses import replace

from tests.rules.idiot.positions import position


def test_a_seat_sees_its_hand_the_open_cards_and_only_counts_of_the_rest():
    match = position("10 3 2 A / 2 4 / 5 5 | 6 / 10 J / 7", pile="K 2 4", stock="8 8")

    expected = {
        "game": "idiot",
        "options": match.options,
        "seat": 0,
        "to_move": 0,
        "phase": "play",
        "hand": ["3", "A", "2", "10"],
        "pile": ["K", "2", "4"],
        "burned": [],
        "stock": 2,
        "out": [],
        "hand_sizes": [4, 1],
        "face_up": [["4", "2"], ["J", "10"]],
        "face_down": [2, 1],
        "known": [[], []],
        "moves_left": 1000,
    }
    assert {name: match.view(0)[name] for name in expected} == expected


def test_a_spectator_sees_the_same_without_a_hand():
    match = position("3 / 4 / 5 | 6")

    assert match.view(None) == match.view(0) | {"seat": None, "hand": None}


def test_a_state_stored_with_its_cards_in_any_order_still_shows_them_by_worth():
    match = position("10 2 3 | 6")
    match.state = replace(match.state, known=[["10", "2", "3"], []], burned=["10", "K", "4"])

    view = match.view(None)

    assert (view["known"], view["burned"]) == ([["3", "2", "10"], []], ["4", "K", "10"])
