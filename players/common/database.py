"""Making sure that there is a database to work with, for the commands that need one."""

import fcntl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from click import ClickException
from django.core.management import call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor


class DatabaseNotReady(ClickException):
    """Ends the command with a one-line error."""


def migrate() -> None:
    with _reaching_the_database(), _one_migration_at_a_time():
        call_command("migrate", verbosity=0, interactive=False)


def require_migrated() -> None:
    with _reaching_the_database():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise DatabaseNotReady("The database is not up to date. Run: kortbord manage migrate")


@contextmanager
def _reaching_the_database() -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise DatabaseNotReady(f"Cannot use the database: {str(error).splitlines()[0]}") from error
    finally:
        connection.close()  # a worker forks next, and a connection must not be shared


@contextmanager
def _one_migration_at_a_time() -> Iterator[None]:
    """Make other migrations wait, as `account create` may run while `serve` is still starting."""
    if connection.vendor == "postgresql":
        # Use a transaction-level lock on a separate connection. Behind PgBouncer a session-level
        # lock would stay on a server connection that outlives this process.
        with closing(connection.copy()) as holder, holder.cursor() as cursor:
            holder.set_autocommit(False)
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('kortbord.migrate'))")
            yield
            holder.rollback()
    else:
        with Path(f"{connection.settings_dict['NAME']}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
