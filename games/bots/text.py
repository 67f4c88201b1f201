"""Text from a bot or a server, made fit for a terminal, a log and a database column."""

import re

# Control characters but for tab and newline, lone surrogates, and marks that reorder a line.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
_GAP = " [...] "


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def shortened(text: str, limit: int) -> str:
    """Cut from the middle, because a traceback says most at its two ends."""
    if len(text) <= limit:
        return text
    half = (limit - len(_GAP)) // 2
    return text[:half] + _GAP + text[-half:]


def one_line(text: str, limit: int = 400) -> str:
    return shortened(printable(" ".join(text.split())), limit)
