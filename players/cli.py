import click

from players.common.database import migrate
from players.common.refusals import Refusal
from players.services.accounts import create_account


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
