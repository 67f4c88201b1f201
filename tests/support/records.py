from games.engine.replay import History
from games.rules import get_game


def replayed(record):
    """The referee after the record's last move."""
    return History(
        game=get_game(record["game"]),
        seats=len(record["players"]),
        options=record["options"],
        seed=record["seed"],
        moves=record["moves"],
        forced=record["forced"],
        forfeits=record["forfeits"],
    ).replay()
