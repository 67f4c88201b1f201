import gc
import os
import signal
import tempfile
import uuid
from pathlib import Path

import pytest
from django.core.cache import cache
from django.db import connection

from games.bots.process.sandbox import self_test
from games.services import bots
from players.common.api.inputs import Input
from players.services.accounts import create_account

pytest.register_assert_rewrite("tests.support")

from tests.support.api import Api, in_process  # noqa: E402

DATABASE_FIXTURES = {"db", "transactional_db"}
SHARED_SERVERS = {"server", "restarted_server"}
SLOW_FIXTURES = {"browser", "checkout"}


def pytest_configure(config):
    # Restore Ctrl-C for the tests' commands. A shell's background job ignores it, as would they.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the folder
        use_one_temporary_folder(config)


def use_one_temporary_folder(config):
    """Put every temporary file of this run in one folder, and remove that at the end.

    This covers `tmp_path`, and the files that a killed server has no chance to remove.
    """
    folder = tempfile.TemporaryDirectory(prefix="tests-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    Path(folder.name).chmod(0o755)  # the fault tests run programs as other users
    os.environ["TMPDIR"] = tempfile.tempdir = folder.name


def uses_a_server(item):
    return SHARED_SERVERS.intersection(item.fixturenames) or "Server" in vars(item.module)


def uses_the_database(item):
    return DATABASE_FIXTURES.intersection(item.fixturenames) or item.get_closest_marker("django_db")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Add the markers that follow from fixtures, and keep a shared server's tests in one process.

    Slow tests and those with a server go first, so that quick ones fill the gaps at the end.
    """
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        if uses_a_server(item) or uses_the_database(item):
            item.add_marker(pytest.mark.services)
        shared = SHARED_SERVERS.intersection(item.fixturenames)
        if shared and item.path.parent.name == "live":
            item.add_marker(pytest.mark.xdist_group(shared.pop()))
    items.sort(key=lambda item: not (uses_a_server(item) or item.get_closest_marker("slow")))


def pytest_collection_finish():
    gc.set_threshold(20_000)
    gc.freeze()  # or every full collection would walk through all that was imported


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Turn off PostgreSQL's autovacuum for the test database.

    It cannot see a test's uncommitted rows, so it records that the tables are empty. The planner
    then chooses nested loops that take minutes for a thousand rows.
    """
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f'ALTER TABLE "{table}" SET (autovacuum_enabled = false)')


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
