from typing import Any

from games.engine.record import RECORD_FORMAT, history_of
from games.engine.referee import Referee
from games.engine.shuffle import seed_hash
from games.rules import game_of_record
from tournaments.verification.documents import NULL, VerificationError, compare, expect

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


def check_record(record: Any) -> Referee:
    """Replay it. Raises an `EngineError` unless its seed and moves give its result."""
    expect(record, {"format": int})
    compare(record, {"format": RECORD_FORMAT}, "this version reads")
    expect(record, RECORD)
    expect(record.get("game_version", 1), int, "game_version")
    if "versions" in record:
        expect(record, {"versions": [(int, NULL)]})
        if len(record["versions"]) != len(record["players"]):
            raise VerificationError("`versions` must have an item for each seat.")
    compare(record, {"seed_hash": seed_hash(record["seed"])}, "the seed's hash is")
    referee = history_of(record, game_of_record(record)).replay()
    compare(record, {"result": referee.result()}, "the moves give")
    return referee
