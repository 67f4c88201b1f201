import pytest

from tests.support.work import work
from tests.tournaments.cups import bots, control, new_cup, rows, verified
from tests.tournaments.simulated import begin, play, play_leg, ranking
from tournaments.models import Scoreboard


@pytest.mark.parametrize(
    ("entrants", "seats", "sizes"),
    [
        (2, 6, [[2]]),
        (5, 2, [[2, 2], [2], [2]]),
        (7, 3, [[3, 2, 2], [3]]),
        (13, 4, [[4, 3, 3, 3], [3, 2], [2]]),
        (30, 6, [[6] * 5, [5] * 3, [6]]),
    ],
)
def test_half_of_each_table_goes_on_until_one_is_left(entrants, seats, sizes):
    format = begin("knockout", entrants, seats)
    play(format, key=int)
    assert [sorted(map(len, leg.tables), reverse=True) for leg in format.draws.legs] == sizes


@pytest.mark.parametrize("seats", range(2, 7))
def test_the_strongest_wins_and_nobody_shares_its_rank(seats):
    for entrants in range(2, 41, 3):
        format = begin("knockout", entrants, seats)
        play(format, key=lambda entrant: -entrant)

        first, second = ranking(format)[:2]
        assert first == entrants - 1
        assert format.rank_keys()[first] < format.rank_keys()[second]


def test_the_first_seeds_are_kept_apart_and_the_best_gets_the_bye():
    leg = begin("knockout", entrants=7, seats=2).draws.open_leg
    assert (leg.byes, leg.tables) == ([0], [[1, 6], [2, 5], [3, 4]])


def test_a_dead_heat_goes_to_the_better_earlier_score():
    for seed in "abcdef":
        format = begin("knockout", entrants=3, seats=2, seed=seed)
        play_leg(format, key=int)  # 0 has the bye, and 1 beats 2
        play_leg(format, key=lambda _: 0)
        assert ranking(format) == [1, 0, 2]


def test_then_it_goes_by_a_lot_that_the_seed_decides():
    def winner(seed):
        format = begin("knockout", entrants=2, seats=2, seed=seed)
        play(format, key=lambda _: 0)
        return ranking(format)[0]

    winners = [winner(str(seed)) for seed in range(100)]
    assert 35 < sum(winners) < 65
    assert winners == [winner(str(seed)) for seed in range(100)]


def test_an_entrant_that_leaves_gives_up_its_place_in_the_next_round():
    format = begin("knockout", entrants=4, seats=2)
    format.draws.depart(0, disqualified=False)
    play_leg(format, key=int)
    assert format.draws.open_leg.tables == [[1, 3]]


def test_a_winner_with_nobody_left_to_meet_comes_first():
    format = begin("knockout", entrants=3, seats=2)
    format.draws.depart(0, disqualified=False)
    play(format, key=lambda entrant: -entrant)
    assert ranking(format)[0] == 2


def test_no_table_is_smaller_than_the_game_allows():
    leg = begin("knockout", entrants=5, seats=4, fewest_seats=3).draws.open_leg
    assert (leg.byes, leg.tables) == ([0], [[1, 2, 3, 4]])


@pytest.mark.parametrize(("draw_rules", "rank"), [(2, 3), (3, 1)])
def test_in_mid_round_a_bye_ranks_first_unless_an_older_release_began_it(
    organiser, draw_rules, rank
):
    organiser.new_player("slow")
    hosted = bots(organiser, 3)
    cup = new_cup(organiser, "greedy", *hosted, "slow", format="knockout", rotations=2)
    scoreboard = Scoreboard.objects.get()
    scoreboard.state["course"]["draw_rules"] = draw_rules
    scoreboard.save()
    work()

    assert rows(organiser, cup)["greedy"]["rank"] == rank
    control(organiser, cup, "cancel")
    verified(organiser, cup)
