import pytest

from tests.rules.idiot.positions import play, position, seen


@pytest.mark.parametrize(
    ("seat", "pile", "stock", "move", "burned"),
    [
        pytest.param("10 3", "A", "", "play 10", "A 10", id="a 10"),
        pytest.param("10 3", "", "", "play 10", "10", id="a 10 on nothing"),
        pytest.param("7 7 7 7 3", "4", "", "play 7 7 7 7", "4 7 7 7 7", id="four at once"),
        pytest.param("7 3", "4 7 7 7", "", "play 7", "4 7 7 7 7", id="four across turns"),
        pytest.param("2 2 3", "K 2 2", "", "play 2 2", "K 2 2 2 2", id="four 2s"),
        pytest.param("/ 10 3", "A", "", "play 10", "A 10", id="a face-up 10"),
        pytest.param("3 3 3", "A", "10", "chance", "A 10", id="a 10 by chance"),
        pytest.param("3 3 3", "7 7 7", "7", "chance", "7 7 7 7", id="a fourth by chance"),
        pytest.param("/ / 10 3", "A", "", "blind", "A 10", id="a blind 10"),
        pytest.param("/ / 7 3", "7 7 7", "", "blind", "7 7 7 7", id="a blind fourth"),
    ],
)
def test_a_burn_removes_the_pile_and_the_seat_moves_again(seat, pile, stock, move, burned):
    match = position(f"{seat} | 5", pile=pile, stock=stock)

    effects = play(match, move)

    assert effects["burned"] == seen(match, "burned") == burned.split()
    assert (seen(match, "pile"), match.to_move) == ([], 0)


@pytest.mark.parametrize("pile", ["7 7", "4 7 7", "7 2 7 7"])
def test_fewer_than_four_in_a_row_do_not_burn(pile):
    match = position("7 3 | 5", pile=pile)

    play(match, "play 7")

    assert (seen(match, "burned"), match.to_move) == ([], 1)


def test_burned_cards_add_up_while_the_effect_names_only_the_latest():
    match = position("10 10 3 | 5", pile="A")

    effects = play(match, "play 10, play 10")

    assert (seen(match, "burned"), effects) == (["A", "10", "10"], {"burned": ["10"]})


@pytest.mark.parametrize(("again", "to_move"), [(False, 1), (True, 0)])
@pytest.mark.parametrize(
    ("seat", "stock", "move"),
    [("2 3", "", "play 2"), ("3 3 3", "2", "chance"), ("/ / 2 3", "", "blind")],
)
def test_a_2_gives_another_move_only_with_two_plays_again(seat, stock, move, again, to_move):
    match = position(f"{seat} | 5", pile="K", stock=stock, two_plays_again=again)

    play(match, move)

    assert (match.to_move, seen(match, "pile")) == (to_move, ["K", "2"])


@pytest.mark.parametrize("move", ["play 3", "pickup"])
def test_two_plays_again_is_only_for_playing_a_2(move):
    match = position("3 4 | 5", pile="2", two_plays_again=True)

    play(match, move)

    assert match.to_move == 1
