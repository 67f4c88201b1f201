"""Decoding external text, and sanitising it for a terminal, a log or a database column."""

import io
import json
import re

# Control characters except tab and newline, lone surrogates, and marks that reorder a line.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
_GAP = " [...] "


def as_text(file: io.BufferedReader) -> io.TextIOWrapper:
    """A user's file in any Unicode encoding, with any line ends.

    Reading other bytes raises `UnicodeDecodeError`. A guess at a legacy encoding could change a
    seed or a path without anyone noticing.
    """
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)))


def printable(text: str) -> str:
    """The text, with terminal control characters escaped."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def shortened(text: str, limit: int) -> str:
    """The text cut to `limit`. The middle is removed, as a traceback's ends are most useful."""
    if len(text) <= limit:
        return text
    half = (limit - len(_GAP)) // 2
    return text[:half] + _GAP + text[-half:]


def one_line(text: str, limit: int = 400) -> str:
    return shortened(printable(" ".join(text.split())), limit)
