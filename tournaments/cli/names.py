"""Making a player's name from a path or a bot's parameters."""

import hashlib
import os
import re
import unicodedata

from anyascii import anyascii

LONGEST_NAME = 40


def player_name(words: str, label: str) -> str:
    """A valid name that reads like `words`, in Latin letters."""
    plain = "".join(map(_in_latin, unicodedata.normalize("NFKC", words).casefold()))
    name = re.sub(r"[^a-z0-9_]+", "-", plain).strip("-_")
    return name if 0 < len(name) <= LONGEST_NAME else with_digest(name, label)


def _in_latin(letter: str) -> str:
    """Transliterate a letter, dropping marks that would split a word, such as an apostrophe."""
    return letter if letter.isascii() else re.sub(r"\W", "", anyascii(letter)).lower()


def with_digest(name: str, label: str) -> str:
    """The name with a digest of the label appended, which is unique and the same in every run."""
    digest = hashlib.sha256(os.fsencode(label)).hexdigest()[:8]
    return f"{name[: LONGEST_NAME - len(digest) - 1]}-{digest}".lstrip("-")
