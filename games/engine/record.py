"""A finished match as a document that anyone can replay."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from games.engine.game import AnyGame, Result
from games.engine.options import Options
from games.engine.referee import Forfeit, Referee
from games.engine.replay import History
from games.engine.shuffle import seed_hash

RECORD_FORMAT = 1


class Record(TypedDict):
    format: int
    id: str
    game: str
    game_version: NotRequired[int]
    """A record without it is of version 1."""
    options: Options
    players: list[str | None]
    versions: NotRequired[list[int | None]]
    """The version of each seat's bot. Present only if a seat played an upload."""
    seed: str
    seed_hash: str
    moves: list[str]
    forced: list[int]
    forfeits: list[Forfeit]
    result: Result | None


def history_of(record: Record, game: AnyGame) -> History:
    return History(
        game=game,
        seats=len(record["players"]),
        options=record["options"],
        seed=record["seed"],
        moves=record["moves"],
        forced=record["forced"],
        forfeits=record["forfeits"],
    )


def has_lost(record: Record, player: str) -> bool:
    """Whether somebody was placed ahead of one of the player's seats."""
    places = record["result"]["places"] if record["result"] else ()
    return any(
        name == player and at > 1 for name, at in zip(record["players"], places, strict=False)
    )


def record(referee: Referee, match_id: str, players: Sequence[str | None]) -> Record:
    return {
        "format": RECORD_FORMAT,
        "id": match_id,
        "game": referee.game.name,
        "game_version": referee.game.version,
        "options": referee.options,
        "players": list(players),
        "seed": referee.seed,
        "seed_hash": seed_hash(referee.seed),
        "moves": referee.moves,
        "forced": referee.forced,
        "forfeits": referee.forfeits,
        "result": referee.result(),
    }
