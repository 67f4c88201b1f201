"""One command for each process role, for production. `serve` runs these same commands."""

import gc
import os
import signal
import socket
import warnings
from contextlib import suppress
from importlib import import_module

import click
from celery.exceptions import SecurityWarning
from django.db import connection

from config import environment, periodic
from config.celery import app
from config.cli.startup import listen_on
from config.cli.supervisor import Supervisor
from games.models import Queue
from games.services import sandboxes
from players.common.database import require_migrated

host_option = click.option("--host", default="127.0.0.1", show_default=True)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 for any."
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1),
    default=lambda: min(os.cpu_count() or 1, 8),
    show_default="one a core, up to 8",
    help="Worker processes for each queue.",
)


@click.command()
@host_option
@port_option
@click.option("--fd", type=int, hidden=True, help="A listening socket to use instead.")
def web(host: str, port: int, fd: int | None) -> None:
    """Run the web server."""
    if fd is None and connection.vendor != "sqlite" and not environment.text("SECRET_KEY"):
        # A generated key would differ between machines, and be lost with a container.
        raise click.ClickException("Set SECRET_KEY to 50 or more random characters.")
    require_migrated()
    listener = listen_on(host, port) if fd is None else socket.socket(fileno=fd)
    import_module("config.web.server").run(listener)  # the other roles need not load it


@click.command()
@workers_option
@click.option("--queue", type=click.Choice(Queue.values), help="Serve this queue only.")
def worker(workers: int, queue: str | None) -> None:
    """Run the Celery workers: one for live matches, one for bulk work."""
    require_migrated()
    if queue is None:
        with Supervisor() as supervisor:
            supervisor.start_workers(workers)
            supervisor.run_until_stopped()
        return
    if sandboxes.is_needed():
        sandboxes.run_self_test(workers if queue == Queue.BULK else None)
        connection.close()  # The pool's processes must not inherit it.
    if queue == Queue.BULK:
        os.nice(5)
    os.environ["PYTHONSAFEPATH"] = "1"  # keeps the working folder off a spawned process's path
    # Celery's warning about root recommends a flag that this command does not have.
    warnings.simplefilter("ignore", SecurityWarning)
    celery = app.Worker(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        concurrency=workers,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    gc.freeze()  # so forks share the imported objects, and garbage collection skips them
    celery.start()
    raise SystemExit(celery.exitcode)


@click.command()
def beat() -> None:
    """Run the scheduler, which recovers lost work and clears up. One is enough."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        periodic.run_for_ever()
