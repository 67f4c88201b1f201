import pytest

from games.bots.autoplay import autoplay
from games.bots.house.careful import careful_bot
from games.engine.referee import Referee
from games.rules.idiot import IDIOT
from tests.rules.idiot.positions import position

BIG_PILE = "3 4 5 6 7"


def choice(seats, known=None, **table):
    match = position(seats, **table)
    match.state.known[1] = known or []
    return careful_bot(match.view(0), match.legal_moves(), 0)


def test_it_lays_its_best_cards_face_up():
    assert choice("2 4 A / 10 3 K | 5 5 5 / 6 6 6", phase="swap") == "faceup A 2 10"


def test_it_sheds_poor_cards_together():
    assert choice("7 7 K | 3", pile=BIG_PILE, stock="3") == "play 7 7"


@pytest.mark.parametrize("stock", ["3", ""])
@pytest.mark.parametrize("card", ["A", "2", "10"])
def test_it_spends_good_cards_one_at_a_time(card, stock):
    assert choice(f"3 {card} {card} | 3", pile=BIG_PILE, stock=stock) == f"play {card}"


def test_it_spends_good_cards_together_to_complete_a_four():
    assert choice("3 A A | 3", pile="5 A A") == "play A A"


def test_it_spends_good_cards_together_to_empty_its_hand():
    assert choice("A A / 3 | 3", pile=BIG_PILE) == "play A A"


def test_it_takes_a_chance_to_save_a_good_card_only_on_a_small_pile():
    assert choice("3 3 A | 3", pile="7", stock="3") == "chance"
    assert choice("3 3 A | 3", pile=BIG_PILE, stock="3") == "play A"


def test_it_must_lead_even_a_good_card():
    assert choice("A 2 10 | A 2 2", phase="lead", stock="3") == "play A"


def test_with_nothing_that_fits_it_takes_a_chance():
    assert choice("3 3 4 | 3", pile=BIG_PILE, stock="3") == "chance"


def test_it_plays_just_above_all_that_its_last_rival_is_known_to_have():
    assert choice("5 9 K | / 6 8", pile="4") == "play 9"
    assert choice("5 9 K | 6 J", known=["6", "J"], pile="4") == "play K"


@pytest.mark.parametrize(
    ("rivals", "known"),
    [("6 8", ["6"]), ("/ 6 2", []), ("/ 6 8 | 3", [])],
    ids=["an unseen card", "a card that always fits", "a third seat"],
)
def test_it_does_not_try_to_block_past(rivals, known):
    assert choice(f"5 9 K | {rivals}", known=known, pile="4") == "play 5"


def test_it_blocks_by_the_house_rules():
    assert choice("5 7 K | / 9 Q", pile="4", low_card=7) == "play 7"
    assert choice("5 9 K | / 3 6", pile="4", clear_card=3) == "play 5"


def test_under_plain_finish_it_keeps_a_plain_card_for_last():
    assert choice("5 A 2 | 3", pile="4", plain_finish=True) == "play A"
    assert choice("5 6 A | 3", pile="4", plain_finish=True) == "play 5"
    assert choice("5 A / / 9 | 3", pile="4", plain_finish=True) == "play 5"


def test_two_careful_bots_seldom_block_each_other_for_ever():
    matches = [Referee.start(IDIOT, 2, {}, str(deal)) for deal in range(300)]

    for match in matches:
        autoplay(match, [careful_bot] * 2)

    assert sum(match.result()["reason"] == "move_limit" for match in matches) <= 3
