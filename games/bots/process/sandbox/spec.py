"""All that the launcher is told, and what it says back."""

from typing import NamedTuple

LISTENER = b"L"
CANNOT_RUN = b"E"


class LaunchSpec(NamedTuple):
    command: list[str]
    folder: str
    environment: dict[str, str]
    memory: int
    """The bot's limit, plus what its runtime reserves and does not use."""
    readable: list[str]
    """Files, and folders with all that is in them."""
    listable: list[str]
    """Folders in which it may see the names."""
