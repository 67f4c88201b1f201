"""Whose fault it is when the system will not read or run a bot."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from games.bots.bot import BadBot

_MACHINE_ERRORS = {
    *(errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM),
    *(errno.EDQUOT, errno.EIO, errno.ENOSPC, errno.EROFS),
}


@contextmanager
def os_errors_as_bad_bot(name: str, verb: str) -> Iterator[None]:
    """Turn a refusal into a `BadBot`, unless the machine is in trouble."""
    try:
        yield
    except OSError as error:
        if error.errno in _MACHINE_ERRORS:
            raise
        cause = "It was built for another system" if error.errno == errno.ENOEXEC else None
        raise BadBot(f"{name} cannot be {verb}: {cause or error.strerror}.") from None
