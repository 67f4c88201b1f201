from bisect import bisect_left
from collections.abc import Sequence
from typing import Any


def places(keys: Sequence[Any]) -> list[int]:
    """Competition ranks, the lowest key first: keys 5, 5, 9 take places 1, 1, 3."""
    ordered = sorted(keys)
    return [bisect_left(ordered, key) + 1 for key in keys]
