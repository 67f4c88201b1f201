"""Start-up steps that commands share. Each failure is reported in one line."""

import gc
import resource
import socket
from contextlib import suppress

import click
import django
from django.core.exceptions import ImproperlyConfigured


def load_django() -> None:
    raise_file_limit()
    # Imported objects are never freed, so exclude them from garbage collection, which is slow.
    gc.disable()
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error
    finally:
        gc.freeze()
        gc.enable()


def raise_file_limit() -> None:
    """Raise the limit on open files. Each waiting poll uses one, and each bot four."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS says that there is no hard limit, and may still refuse more than 10,240.
    for wanted in (10_240, 65_536):
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft != resource.RLIM_INFINITY and allowed > soft:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def listen_on(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise click.ClickException(f"Cannot listen on {host}:{port}: {cause}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
