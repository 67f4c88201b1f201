from tests.rules.lama.positions import play, position, seen


def test_a_seat_sees_its_own_hand_in_deck_order_and_only_counts_of_the_rest():
    match = position("2 5 | llama 6 1 | 4", top="1", stock="3 3", quit=[2], scores=[1, 2, 3])
    play(match, "play 2")

    expected = {
        "game": "lama",
        "options": match.options,
        "seat": 1,
        "to_move": 1,
        "round": 1,
        "hand": ["1", "6", "llama"],
        "discards": ["1", "2"],
        "stock": 2,
        "hand_sizes": [1, 3, 1],
        "quit": [False, False, True],
        "scores": [1, 2, 3],
        "last_played": 0,
    }
    assert {name: match.view(1)[name] for name in expected} == expected


def test_a_spectator_sees_the_same_without_a_hand():
    match = position("2 5 | 6")

    assert match.view(None) == match.view(0) | {"seat": None, "hand": None}


def test_last_played_follows_plays_but_not_draws_or_quits():
    match = position("5 | 1 5 | 5")

    play(match, "draw, play 1, draw, quit")

    assert seen(match, "last_played") == 1


def test_every_card_of_the_party_edition_is_shown_in_deck_order():
    cards = "1 1+ 2 2+ 3 3+ 4 4+ 5 5+ 6 6+ llama pink"
    match = position(" ".join(reversed(cards.split())) + " | 1", edition="party")

    assert " ".join(match.view(0)["hand"]) == cards
