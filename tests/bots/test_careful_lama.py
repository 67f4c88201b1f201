from games.bots.house.careful import careful_bot
from tests.rules.lama.positions import position

FOUR_CARDS = "1 2 3 4"


def choice(hands, **table):
    match = position(hands, **table)
    return careful_bot(match.view(0), match.legal_moves(), 0)


def test_it_repeats_the_top_value_and_keeps_the_next():
    assert choice("3 4 6 | 1 1", top="3") == "play 3"


def test_it_plays_a_plus_card_before_its_plain_twin():
    assert choice("3 3+ 6 | 1 1", top="3", edition="party") == "play 3+"


def test_it_keeps_the_pink_llama_until_nothing_else_fits():
    assert choice("3 pink | 1 1", top="3", edition="party") == "play 3"
    assert choice("6 pink | 1 1", top="3", edition="party") == "play pink"


def test_it_quits_with_a_cheap_hand_and_draws_with_a_llama():
    assert choice(f"1 2 | {FOUR_CARDS}", top="3") == "quit"
    assert choice(f"1 llama | {FOUR_CARDS}", top="3") == "draw"


def test_duplicates_are_a_reason_to_quit():
    assert choice(f"llama | {FOUR_CARDS}", top="1") == "draw"
    assert choice(f"llama llama llama | {FOUR_CARDS}", top="1") == "quit"


def test_it_waits_for_a_card_that_will_soon_fit():
    assert choice(f"6 | {FOUR_CARDS}", top="4") == "draw"
    assert choice(f"6 | {FOUR_CARDS}", top="1") == "quit"


def test_it_stops_drawing_when_a_rival_is_about_to_go_out():
    assert choice(f"5 6 | {FOUR_CARDS} | {FOUR_CARDS}", top="1") == "draw"
    assert choice(f"5 6 | {FOUR_CARDS} | 1", top="1") == "quit"


def test_it_does_not_quit_into_a_lost_match():
    table = {"hands": f"1 1 2 | {FOUR_CARDS}", "top": "3", "scores": [37, 25]}

    assert choice(**table) == "draw"
    assert choice(**table, target_score=41) == "quit"


def test_it_quits_to_push_its_rival_over_the_target():
    table = {"hands": f"1 llama | {FOUR_CARDS}", "top": "3", "scores": [27, 30]}

    assert choice(**table) == "quit"
    assert choice(**table, target_score=60) == "draw"
