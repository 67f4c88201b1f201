import json
from collections import Counter
from itertools import combinations, permutations
from pathlib import Path
from random import Random

import pytest

from tests.support.work import work
from tests.tournaments.cups import bots, new_cup, run_verify, verified
from tests.tournaments.simulated import begin, luck, play, play_leg, ranking
from tournaments.formats.matching import best_pairs
from tournaments.formats.schedule import DRAW_RULES
from tournaments.models import Scoreboard

OLD_EXPORT = Path(__file__).with_name("swiss-with-a-rematch.jsonl")
"""Written by 0.1.0, whose last round has a rematch that the later rules avoid."""


def points(format):
    return [column["points"] for column in format.columns()]


@pytest.mark.parametrize(("entrants", "rounds"), [(2, 1), (3, 2), (8, 3), (9, 4), (30, 5)])
def test_the_default_rounds_could_halve_the_field_to_one(entrants, rounds):
    format = begin("swiss", entrants, seats=2)
    play(format, luck(0))
    assert len(format.draws.legs) == rounds


def test_winners_meet_winners_and_the_best_comes_first():
    format = begin("swiss", entrants=8, seats=2)
    play(format, key=lambda entrant: -entrant)

    assert format.draws.legs[1].tables == [[1, 3], [5, 7], [0, 2], [4, 6]]
    assert (ranking(format)[0], ranking(format)[-1]) == (7, 0)
    assert sorted(points(format)) == [0, 1, 1, 1, 2, 2, 2, 3]


@pytest.mark.parametrize("entrants", range(6, 41, 3))
def test_no_pair_meets_twice_at_two_seats(entrants):
    rotations = play(begin("swiss", entrants, seats=2), luck(entrants))
    assert len({frozenset(rotation.entrants) for rotation in rotations}) == len(rotations)


def test_few_pairs_meet_twice_at_four_seats():
    rotations = play(begin("swiss", entrants=30, seats=4), luck(0))

    met = Counter(pair for m in rotations for pair in combinations(sorted(m.entrants), 2))
    assert met.total() - len(met) <= 0.02 * met.total()


def test_the_lowest_placed_gets_the_bye_and_half_a_point():
    format = begin("swiss", entrants=3, seats=2, rounds=3)
    play_leg(format, key=int)
    assert points(format) == [1, 0, 0.5]

    play(format, key=int)
    assert [leg.byes for leg in format.draws.legs] == [[2], [1], [0]]


def test_equal_points_are_parted_by_the_opponents_points():
    format = begin("swiss", entrants=4, seats=2, rounds=2)
    play_leg(format, key={0: 0, 1: 1, 2: 0, 3: 0}.get)  # 0 beats 1; 2 and 3 tie
    assert format.draws.open_leg.tables == [[0, 2], [3, 1]]
    play_leg(format, key={0: 0, 2: 1, 1: 0, 3: 0}.get)  # 0 beats 2; 3 and 1 tie

    assert points(format) == [2, 0.5, 0.5, 1]
    assert [column["buchholz"] for column in format.columns()] == [1, 3, 3, 1]
    assert format.rank_keys()[1] == (-0.5, -3)


def test_a_round_against_a_disqualified_entrant_counts_as_a_bye():
    format = begin("swiss", entrants=4, seats=2, rounds=2)
    play_leg(format, key=int)
    format.draws.depart(0, disqualified=True)

    assert points(format)[1:] == [0.5, 1, 0]


def test_those_who_remain_play_on_at_a_smaller_table():
    format = begin("swiss", entrants=4, seats=4, rounds=3)
    format.draws.depart(3, disqualified=False)
    assert [len(rotation.entrants) for rotation in play(format, key=int)] == [4, 3, 3]


@pytest.mark.parametrize("disqualified", [True, False])
def test_whoever_lost_its_opponent_is_the_last_to_get_a_bye(disqualified):
    format = begin("swiss", entrants=6, seats=2)
    format.draws.depart(5, disqualified=disqualified)
    play(format, key={0: 0, 1: 0, 2: 0, 3: 0, 4: 1, 5: 0}.get)

    assert format.draws.legs[0].tables[-1] == [4, 5]
    assert [4] not in [leg.byes for leg in format.draws.legs]


def test_eight_entrants_meet_no_rematch_in_five_rounds():
    def runs_with_a_rematch(draw_rules):
        runs = (
            play(begin("swiss", 8, 2, rounds=5, draw_rules=draw_rules), luck(n)) for n in range(60)
        )
        return sum(len({frozenset(each.entrants) for each in run}) < len(run) for run in runs)

    assert runs_with_a_rematch(draw_rules=1) > runs_with_a_rematch(DRAW_RULES) == 0


def every_pairing(ranked):
    """The one in which the first has its nearest opponent comes first, and so on down."""
    if not ranked:
        yield []
    for opponent in ranked[1:]:
        for rest in every_pairing([entrant for entrant in ranked[1:] if entrant != opponent]):
            yield [[ranked[0], opponent], *rest]


@pytest.mark.parametrize("entrants", range(2, 10))
def test_the_pairing_is_the_first_of_those_with_the_fewest_rematches(entrants):
    rng = Random(entrants)
    for _ in range(25):
        ranked, met = rng.sample(range(entrants), entrants), Counter()
        for _ in range(rng.randrange(entrants * entrants)):
            met.update(permutations(rng.sample(ranked, 2)))
        candidates = rng.sample(ranked, rng.randint(1, entrants))
        possible = [
            (tables, byes)
            for byes in ([[bye] for bye in candidates] if entrants % 2 else [[]])
            for tables in every_pairing([entrant for entrant in ranked if entrant not in byes])
        ]
        best = min(possible, key=lambda each: sum(met[one, other] for one, other in each[0]))
        assert best_pairs(ranked, met, candidates) == best


def test_one_that_started_under_older_rules_finishes_under_them(organiser):
    old = [json.loads(line) for line in OLD_EXPORT.read_text().splitlines()]
    assert run_verify(old).exit_code == 0
    assert run_verify([old[0] | {"draw_rules": DRAW_RULES}, *old[1:]]).exit_code == 1
    assert "knows only" in run_verify([old[0] | {"draw_rules": 99}, *old[1:]]).output

    settings = {name: old[0]["tournament"][name] for name in ("format", "rounds", "seed")}
    cup = new_cup(organiser, *bots(organiser, 8), **settings)
    scoreboard = Scoreboard.objects.get()
    del scoreboard.state["course"]["draw_rules"]
    scoreboard.save()
    work()
    header, *records = verified(organiser, cup)
    assert header["standings"] == old[0]["standings"]
    assert [record["players"] for record in records] == [record["players"] for record in old[1:]]
