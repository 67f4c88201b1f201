import click
from django.conf import settings

from players.common.database import migrate
from players.common.refusals import Refusal
from players.services.accounts import create_account
from players.services.passwords import reset_path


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
    migrate()
    try:
        key = create_account(name, password, organiser=organiser, admin=admin)
    except Refusal as error:
        raise click.ClickException(str(error)) from error
    click.echo(key.secret)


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
    migrate()
    try:
        path = reset_path(name)
    except Refusal as error:
        raise click.ClickException(str(error)) from error
    click.echo((url or _likely_address()).rstrip("/") + path)


def _likely_address() -> str:
    host = settings.ALLOWED_HOSTS[0].lstrip(".").replace("*", "localhost")
    return f"https://{host}" if settings.SECURE_SSL_REDIRECT else f"http://{host}:8000"
