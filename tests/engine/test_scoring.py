import json
from fractions import Fraction
from math import sqrt
from statistics import stdev

import pytest

from games.engine.scoring import Tally, score, standings

WIN, TIE, LOSS = ([1, 2], 0), ([1, 1], 0), ([2, 1], 0)


def tally(*rotations):
    made = Tally()
    for results in rotations:
        made.add_rotation(results)
    return made


@pytest.mark.parametrize(
    ("places", "scores"),
    [
        ([2, 1], "0 1"),
        ([1, 1], "1/2 1/2"),
        ([1, 1, 3], "3/4 3/4 0"),
        ([4, 2, 1, 3], "0 2/3 1 1/3"),
        ([1, 2, 2, 2], "1 1/3 1/3 1/3"),
    ],
)
def test_a_score_is_the_share_of_opponents_beaten_a_tie_counting_half(places, scores):
    assert [str(score(places, seat)) for seat in range(len(places))] == scores.split()


def test_a_shared_win_is_split():
    counted = tally([([1, 1, 1], 0), ([2, 1, 3], 1), ([1, 1, 3], 2)])

    assert (counted.matches, counted.wins) == (3, Fraction(4, 3))


def test_the_score_is_the_mean():
    assert tally([WIN, WIN], [TIE, LOSS]).mean == Fraction(5, 8)


def test_there_is_no_interval_before_two_rotations():
    assert tally().interval() is None
    assert tally([WIN, LOSS]).interval() is None


def test_a_short_unbeaten_run_claims_no_certainty():
    low, high = tally([WIN, WIN], [WIN, WIN]).interval()

    assert (low < 0.5, high) == (True, 1)


def test_matches_of_one_rotation_are_one_observation():
    assert tally(*[[WIN] * 6, [LOSS] * 6] * 5).interval() == tally(*[[WIN], [LOSS]] * 5).interval()


def test_a_small_sample_is_joined_by_one_win_and_one_loss():
    sample = [1] * 7 + [0] * 3
    margin = 1.96 * stdev(sample) / sqrt(len(sample))

    interval = tally(*[[WIN]] * 6, *[[LOSS]] * 2).interval()

    assert interval == pytest.approx((0.7 - margin, 0.7 + margin))


def test_a_large_sample_has_the_textbook_interval():
    assert tally(*[[WIN], [LOSS]] * 200).interval() == pytest.approx((0.451, 0.549), abs=0.0005)


def test_a_tally_survives_json_exactly():
    saved = tally([([1, 1, 1], 0), ([2, 1, 3], 1), ([1, 2, 3], 1)], [WIN])

    assert Tally.load(json.loads(json.dumps(saved.dump()))) == saved


def test_standings_go_by_score_with_shared_ranks_and_those_yet_to_play_last():
    rows = standings(
        {
            "absent": tally(),
            "loser": tally([LOSS]),
            "tied-b": tally([TIE]),
            "tied-a": tally([WIN], [LOSS]),
            "winner": tally([WIN]),
        }
    )

    assert [(row["rank"], row["player"], row["score"]) for row in rows] == [
        (1, "winner", 1),
        (2, "tied-a", 0.5),
        (2, "tied-b", 0.5),
        (4, "loser", 0),
        (5, "absent", None),
    ]


def test_a_standings_row():
    counted = tally([WIN, TIE], [WIN, LOSS])
    low, high = counted.interval()

    assert standings({"ada": counted}) == [
        {
            "rank": 1,
            "player": "ada",
            "matches": 4,
            "wins": 2.5,
            "score": 0.625,
            "low": low,
            "high": high,
        }
    ]
