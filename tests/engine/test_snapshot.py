import json
from dataclasses import replace

import pytest

from games.engine.options import FlagOption
from games.engine.snapshot import resume, snapshot
from tests.engine.matches import history_of, take_turns, toy


@pytest.fixture
def match():
    match = take_turns(toy(), "fcc fc")
    match.forfeit(2)
    return match


def test_a_resumed_match_keeps_its_forced_moves_and_forfeits(match):
    assert resume(history_of(match), snapshot(match)) == match


def test_a_snapshot_saves_the_replay(match):
    match.state.scores = [7, 7, 7]

    assert resume(history_of(match), snapshot(match)).state.scores == [7, 7, 7]


def test_playing_on_leaves_the_history_alone(match):
    history = history_of(match)

    resumed = resume(history, snapshot(match))
    take_turns(resumed, "ff")

    assert len(resumed.forfeits) == 2
    assert history == history_of(match)


def test_a_missing_snapshot_falls_back_to_the_replay(match):
    assert resume(history_of(match), "") == match


@pytest.mark.parametrize(
    "change",
    [lambda state: state.pop("pile"), lambda state: state.update(trumps="a")],
    ids=["a field was added since", "a field was removed since"],
)
def test_a_snapshot_with_other_fields_falls_back_to_the_replay(match, change):
    saved = json.loads(snapshot(match))
    change(saved["state"])

    assert resume(history_of(match), json.dumps(saved)) == match


def test_a_match_from_before_an_option_existed_resumes_with_its_default(match):
    newer = replace(
        match.game, options=(*match.game.options, FlagOption("trumps", "", default=False))
    )

    resumed = resume(replace(history_of(match), game=newer), snapshot(match))

    assert resumed.options == {"hand_size": 5, "trumps": False}
