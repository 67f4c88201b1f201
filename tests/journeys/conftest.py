"""Whole jobs, done in a real browser on a real server."""

import uuid

import pytest

from tests.live.conftest import new_player  # noqa: F401
from tests.support.browser import sign_in
from tests.support.server import Server

PASSWORD = "a long passphrase"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "bots").mkdir()
    switches = dict.fromkeys(["KORTBORD_UPLOADS", "KORTBORD_OPEN_SIGNUP"], "true")
    with Server(folder, KORTBORD_BOTS_DIR=str(folder / "bots"), **switches) as server:
        server.start()
        server.organiser = server.account("organiser", "--organiser")
        yield server


@pytest.fixture
def somebody(server, visit):
    """Makes an account and signs it in. The page has its `name`, `api`, and `sign_in` for again."""

    def somebody(path="/", *roles, **options):
        name = f"p{uuid.uuid4().hex[:12]}"
        api = server.account(name, "--password", PASSWORD, *roles)
        page = visit(f"/sign-in/?next={path}", **options)
        page.name, page.api, page.sign_in = name, api, lambda: sign_in(page, name, PASSWORD)
        page.sign_in()
        return page

    return somebody
