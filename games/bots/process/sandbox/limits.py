"""What a bot may use in the sandbox, and the words in which its owner hears of it."""

import re

from games.bots.bot import BotFailure

MEGABYTE = 1 << 20
THREADS = 32
OPEN_FILES = 64
OUTPUT_BYTES = MEGABYTE
"""For one move."""
STACK_BYTES = 8 * MEGABYTE
RESERVE_BYTES = THREADS * STACK_BYTES
"""What it may reserve beyond its memory, as runtimes reserve stacks that they hardly touch."""

ASLEEP = 3
"""How many times its processor time for a move a bot may spend neither running nor queueing."""

_OUT_OF_MEMORY = re.compile(
    r"MemoryError|out of memory|allocation.{0,80} failed|cannot allocate|bad_alloc", re.IGNORECASE
)
_OUT_OF_FILES = re.compile(r"Too many open files|EMFILE")
_REFUSED = re.compile(r"Permission denied|not permitted|AccessDenied|EACCES|EPERM|gaierror")
_ENDED = re.compile(r"\AThe bot exited with status 0")
_NO_MODULE = re.compile(r"No module named|Cannot find (module|package)")


class SandboxFault(Exception):
    """The sandbox does not work. That is never the bot's fault, so no move is forced for it."""


class OverLimit(BotFailure):
    pass


def note_on(reason: str, memory_mb: int) -> str:
    """Which rule of the sandbox lies behind an error of the bot's own language."""
    notes = {
        _OUT_OF_MEMORY: f"A bot may use {memory_mb} MB of memory in the sandbox.",
        _OUT_OF_FILES: f"A bot may have {OPEN_FILES} open files in the sandbox.",
        _REFUSED: "In the sandbox a bot may read its own files and write none. "
        "It has no network, and can start no process.",
        _ENDED: "In the sandbox a bot must go on reading requests after a move.",
        _NO_MODULE: "In the sandbox a bot has its language's own modules, numpy, kortbord and the "
        "files of its own folder or zip. A lone file has nothing beside it.",
    }
    return "".join(f"\n{note}" for pattern, note in notes.items() if pattern.search(reason))
