"""Runs the named benchmarks, or all of those that measure speed."""

from importlib import import_module

import click

PARTS = [
    "engine",
    "environments",
    "moves",
    "crowd",
    "lookups",
    "sockets",
    "readers",
    "reply",
    "seeks",
    "tournament",
    "fairness",
    "idle",
    "files",
    "pipes",
    "sandbox",
    "competition",
    "deletion",
    "scale",
]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    for part in parts or PARTS:
        module = import_module(f"benchmarks.{part}")
        print(f"\n{part}: {str(module.__doc__).splitlines()[0]}", flush=True)
        module.main()


main()
