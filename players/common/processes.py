"""Starting a child process that cannot outlive its parent."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from subprocess import Popen
from typing import Any

from players.common.platforms import start_group

KORTBORD = (sys.executable, "-P", "-m", "config")
"""The `kortbord` command. -P keeps the working folder, and any config.py in it, off the path."""


@contextmanager
def child_process(command: Sequence[str], **options: Any) -> Iterator[Popen[bytes]]:
    """Run a command, with `Popen`'s options, in a process group of its own.

    The whole group is killed when the block ends or this process dies.
    """
    with ExitStack() as stack:
        child = stack.enter_context(start_group(command, stack, **options))
        stack.callback(child.kill)  # It may have left the group.
        yield child
