"""What the arena and `connect` both tell a bot's author."""

import json
import textwrap

import click

from games.engine.game import View
from players.common.text import printable

show_prints_option = click.option(
    "--show-prints", is_flag=True, help="Pass on what bot files print, to standard error."
)


def echo_prints(text: str) -> None:
    click.echo(printable(text), err=True, nl=False)


def describe_fault(heading: str, reason: str, view: View, legal_moves: list[str]) -> str:
    """Why a bot gave no move, and the position, in a form to paste into a test."""
    body = f"{reason.rstrip()}\nview: {json.dumps(view)}\nlegal_moves: {json.dumps(legal_moves)}"
    return printable(f"{heading}\n{textwrap.indent(body, '    ')}")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")
