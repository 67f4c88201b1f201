import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.server import ROOT, Server


@pytest.fixture
def checkout():
    """A temporary folder with what the pages use of the project's folder after `make setup`."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / ".venv").symlink_to(sys.prefix)
        (folder / "examples").symlink_to(ROOT / "examples")
        yield folder


@pytest.fixture
def server(checkout):
    """A server that is not started yet. It keeps its data where `make run` does."""
    with Server(checkout, KORTBORD_HOME=str(checkout / ".kortbord")) as server:
        yield server
        server.stop()
