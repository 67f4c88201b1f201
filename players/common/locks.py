"""A transaction with a short lock timeout, for work that many requests are waiting on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection, transaction
from psycopg.errors import LockNotAvailable

LOCK_TIMEOUT_MILLISECONDS = 50


class LockIsTaken(Exception):
    """Another transaction has held a row lock for longer than the timeout."""


@contextmanager
def transaction_with_lock_timeout() -> Iterator[None]:
    """As `atomic`, but it rolls back and raises `LockIsTaken` rather than wait for a row.

    On SQLite it does wait, since every writer needs the same one lock.
    """
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute(f"SET LOCAL lock_timeout = {LOCK_TIMEOUT_MILLISECONDS}")
            yield
    except OperationalError as error:
        if isinstance(error.__cause__, LockNotAvailable):
            raise LockIsTaken from error
        raise
