"""What a bot may use in the sandbox."""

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


class SandboxFault(Exception):
    """The sandbox does not work. That is never the bot's fault, so no move is forced for it."""


class OverLimit(BotFailure):
    pass
