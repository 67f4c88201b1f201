"""How long to wait before trying a server again."""

import random
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

FIRST_PAUSE = 0.1
LONGEST_PAUSE = 2.0
"""In seconds. A client must reconnect within the five that a restarted server allows."""

LONGEST_RETRY_AFTER = 3600.0


def backoff(failures: int) -> float:
    """The seconds to pause. They double, with jitter so that clients do not all return at once."""
    ceiling = min(LONGEST_PAUSE, FIRST_PAUSE * 2.0 ** min(failures, 10))
    return random.uniform(ceiling / 2, ceiling)


def retry_after(header: str) -> float:
    """The seconds that a Retry-After header asks for, as a count or a date. 0 if it is neither."""
    seconds = 0.0
    try:
        seconds = float(header)
    except ValueError:
        with suppress(ValueError, OverflowError):
            seconds = parsedate_to_datetime(header).timestamp() - time.time()
    return min(seconds, LONGEST_RETRY_AFTER) if seconds > 0 else 0.0
