"""The engine, bots and arena must run without the server's frameworks."""

import subprocess
import sys
from pathlib import Path

import pytest

PROBE = """
import importlib, pkgutil, sys

package = importlib.import_module(sys.argv[1])
for module in pkgutil.walk_packages(getattr(package, "__path__", []), f"{sys.argv[1]}."):
    importlib.import_module(module.name)
print(*sys.modules)
"""


@pytest.mark.parametrize(
    "package",
    [f"games.{name}" for name in ("engine", "rules", "bots", "cli")]
    + [f"tournaments.{name}" for name in ("formats", "standings", "proof", "cli")],
)
def test_pure_code_loads_no_framework(package):
    # A new process, because this one has loaded Django for the other tests.
    output = subprocess.check_output(
        [sys.executable, "-c", PROBE, package],
        cwd=Path(__file__).parents[1],
        stdin=subprocess.DEVNULL,
        text=True,
    )

    assert {"django", "rest_framework", "celery"}.isdisjoint(output.split())
