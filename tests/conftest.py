import gc
import os
import signal
import uuid

import pytest
from django.core.cache import cache

from games.bots.process.sandbox import self_test
from games.services import bots
from players.common.api.inputs import Input
from players.services.accounts import create_account

pytest.register_assert_rewrite("tests.support")

from tests.support.api import Api, in_process  # noqa: E402

SLOW = {"live", "releases", "test_run_temporary"}
"""The folders and files whose tests start servers."""


def pytest_configure():
    """Let the tests' commands hear Ctrl-C. A script's background job would pass on its deafness."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the tests that share a server in one process, and start the slow ones first."""
    for item in items:
        shared = {"server", "restarted_server"}.intersection(item.fixturenames)
        if shared and item.path.parent.name == "live":
            item.add_marker(pytest.mark.xdist_group(shared.pop()))
    items.sort(key=lambda item: not {item.path.parent.name, item.path.stem} & SLOW)


def pytest_collection_finish():
    gc.set_threshold(20_000)
    gc.freeze()  # or every full collection would walk through all that was imported


@pytest.fixture(autouse=True)
def fresh_caches(settings):
    settings.REDIS_PREFIX = f"test-{uuid.uuid4()}:"
    cache.clear()
    Input.reader.cache_clear()  # some tests register a game


@pytest.fixture
def anyone(db):
    return Api(in_process)


@pytest.fixture
def account(anyone):
    """Makes an account, and returns a client with its key."""
    return lambda name, **roles: anyone.using(create_account(name, **roles).secret)


@pytest.fixture
def owner(account):
    """An account with the remote players `north` and `south`."""
    owner = account("owner")
    owner.north, owner.south = owner.new_player("north"), owner.new_player("south")
    return owner


@pytest.fixture
def rival(account):
    """Another account, with the remote player `east`."""
    rival = account("rival")
    rival.east = rival.new_player("east")
    return rival


@pytest.fixture
def organiser(account):
    return account("organiser", organiser=True)


@pytest.fixture
def admin(account):
    return account("admin", admin=True)


@pytest.fixture(scope="session")
def sandbox():
    """Skips a test where there can be no sandbox, as on macOS. CI must have one."""
    if obstacle := self_test.obstacle():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(obstacle)


@pytest.fixture
def uploads(sandbox, settings):
    settings.UPLOADS = True
    yield
    bots.pool.close()
