"""Giving the space of deleted rows back to the system, and leaving no trace of them in its files.

PostgreSQL's autovacuum reuses that space by itself, so this is only for SQLite.
"""

from typing import Any

from django.db import connection

MOST_PAGES_TO_REBUILD = 10_000
"""40 MB, which takes well under a second. All writers wait while the file is rebuilt."""
PAGES_AT_ONCE = 500
READER_TIMEOUT_MILLISECONDS = 100


def compact() -> bool:
    """Do a little, and return whether there is more to do. It cannot work in a transaction."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return False
    free = _pragma("freelist_count")
    if free and _pragma("auto_vacuum"):
        connection.connection.executescript(f"PRAGMA incremental_vacuum({PAGES_AT_ONCE})")
        return True
    if not _empty_the_log():
        return True
    if _pragma("page_count") > MOST_PAGES_TO_REBUILD:
        return False
    connection.connection.execute("VACUUM")
    return not _empty_the_log()


def _empty_the_log() -> bool:
    """False if a reader, such as a backup, still needs the write-ahead log."""
    usual = _pragma("busy_timeout")
    _pragma(f"busy_timeout = {READER_TIMEOUT_MILLISECONDS}")
    try:
        return not _pragma("wal_checkpoint(TRUNCATE)")
    finally:
        _pragma(f"busy_timeout = {usual}")


def _pragma(text: str) -> Any:
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {text}").fetchone()[0]
