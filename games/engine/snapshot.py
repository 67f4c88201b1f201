"""A position as text, to save replaying the match for every move."""

import json
from dataclasses import fields

from games.engine.referee import Referee
from games.engine.replay import History
from games.engine.validation import StoppedState


def snapshot(referee: Referee) -> str:
    position = {"state": referee.state_fields(), "strikes": referee.strikes}
    return json.dumps(position, separators=(",", ":"))


def resume(history: History, saved: str) -> Referee:
    """The referee after `history`, restored from the snapshot if possible.

    A snapshot is only a cache. If it is missing, or was written when the game had other state
    fields or fewer options, the match is replayed, so neither change needs a migration.
    """
    game = history.game
    cached = json.loads(saved) if saved else {"state": {}}
    state_type = game.state_type
    if game.validate and cached["state"].keys() == _names(StoppedState):
        state_type = StoppedState
    same_fields = cached["state"].keys() == _names(state_type)
    same_options = history.options.keys() == {option.name for option in game.options}
    if not (same_fields and same_options):
        return history.replay()
    return Referee(
        game=game,
        options=history.options,
        seed=history.seed,
        state=state_type(**cached["state"]),
        strikes=cached["strikes"],
        moves=list(history.moves),
        forced=list(history.forced),
        forfeits=list(history.forfeits),
    )


def _names(state_type: type) -> set[str]:
    return {field.name for field in fields(state_type)}
