from games.engine.record import history_of
from games.rules import get_game


def replayed(record):
    """The referee after the record's last move."""
    return history_of(record, get_game(record["game"])).replay()
