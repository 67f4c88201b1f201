"""What a command checks before it starts, each failure as one clear line."""

import socket

import click
import django
from django.core.exceptions import ImproperlyConfigured


def load_django() -> None:
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error


def listen_on(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise click.ClickException(f"Cannot listen on {host}:{port}: {cause}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
