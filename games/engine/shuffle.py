"""Seeds and deals. Stored matches are replayed with these functions, so they must not change."""

import hashlib
import secrets
import struct
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

Card = TypeVar("Card")


def new_seed() -> str:
    return secrets.token_hex(32)


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def shuffled(deck: Sequence[Card], seed: str, deal: int = 0) -> list[Card]:
    """The deck sorted by 64-bit SHAKE-256 keys, which any language can reproduce."""
    stream = hashlib.shake_256(f"{seed}:{deal}".encode()).digest(8 * len(deck))
    keys = iter(struct.unpack(f">{len(deck)}Q", stream))
    # `sorted` asks once for each card's key, in the deck's order.
    return sorted(deck, key=partial(next, keys))
