"""The options that several commands share."""

import click

BOT_HELP = """A BOT is a built-in's name, or a file, folder or zip: Python that defines
choose(view, legal_moves, rng), or JavaScript, Java or an executable that answers JSON lines.
Parameters follow a colon, as in search:simulations=500 or mine.py:depth=3,fast=true."""

python_option = click.option(
    "--python", metavar="PATH", help="Run Python bots on this interpreter, not on Kortbord's."
)
sandbox_option = click.option(
    "--sandbox", is_flag=True, help="Run bot files as a server runs uploads."
)
show_prints_option = click.option(
    "--show-prints", is_flag=True, help="Pass on what bot files print, to standard error."
)
url_option = click.option(
    "--url", envvar="KORTBORD_URL", show_envvar=True, required=True, help="The server's address."
)
