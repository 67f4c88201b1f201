from typing import Any

from games.engine.record import RECORD_FORMAT
from games.engine.replay import History
from games.engine.shuffle import seed_hash
from games.rules import get_game
from tournaments.verification.documents import NULL, compare, expect

RECORD = {
    "format": int,
    "id": str,
    "game": str,
    "options": dict,
    "players": [(str, NULL)],
    "seed": str,
    "seed_hash": str,
    "moves": [str],
    "forced": [int],
    "forfeits": [{"seat": int, "turn": int}],
    "result": (dict, NULL),
}


def check_record(record: Any) -> History:
    """Replay it. Raises an `EngineError` unless its seed and moves give its result."""
    expect(record, {"format": int})
    compare(record, {"format": RECORD_FORMAT}, "this version reads")
    expect(record, RECORD)
    compare(record, {"seed_hash": seed_hash(record["seed"])}, "the seed's hash is")
    history = History(
        game=get_game(record["game"]),
        seats=len(record["players"]),
        options=record["options"],
        seed=record["seed"],
        moves=record["moves"],
        forced=record["forced"],
        forfeits=record["forfeits"],
    )
    compare(record, {"result": history.replay().result()}, "the moves give")
    return history
