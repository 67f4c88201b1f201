from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.conf import settings

from players.common.database import migrate
from players.common.refusals import NotFound, Refusal
from players.models import Account
from players.services.accounts import create_account, find_account
from players.services.passwords import reset_path
from tournaments.services import erasure, purging


@click.group()
def account() -> None:
    """Manage accounts."""


@account.command()
@click.argument("name")
@click.option("--organiser", is_flag=True, help="May create tournaments.")
@click.option("--admin", is_flag=True, help="Manages everything.")
@click.option("--password", help="For signing in and for getting more keys.")
def create(name: str, organiser: bool, admin: bool, password: str | None) -> None:
    """Create an account and print its key."""
    with _database():
        click.echo(create_account(name, password, organiser=organiser, admin=admin).secret)


@account.command()
@click.argument("name")
@click.option(
    "--url",
    envvar="KORTBORD_URL",
    show_envvar=True,
    help="The server's address. Unless given, the first of ALLOWED_HOSTS.",
)
def reset(name: str, url: str | None) -> None:
    """Print a link at which an account's owner sets a new password. It works once, for a day."""
    with _database():
        click.echo((url or _likely_address()).rstrip("/") + reset_path(_named(name)))


@account.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
def erase(name: str, yes: bool) -> None:
    """Permanently remove an account's names, keys, code and reports."""
    with _database():
        found = _named(name)
        click.echo(erasure.CONSEQUENCE)
        if not yes:
            click.confirm(f"Erase {found}?", abort=True)
        erasure.erase(found, by=None)
        purging.purge_while(lambda: True)  # as no worker may be running
    click.echo(f"The account is erased. Results now show it as {found}.")


@contextmanager
def _database() -> Iterator[None]:
    """Migrate it first, and turn a refusal into a one-line error."""
    migrate()
    try:
        yield
    except Refusal as error:
        raise click.ClickException(str(error)) from error


def _named(name: str) -> Account:
    if found := find_account(name):
        return found
    raise NotFound(f"There is no account named {name!r}.")


def _likely_address() -> str:
    host = settings.ALLOWED_HOSTS[0].lstrip(".").replace("*", "localhost")
    return f"https://{host}" if settings.SECURE_SSL_REDIRECT else f"http://{host}:8000"
