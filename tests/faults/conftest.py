from contextlib import contextmanager

import pytest

pytest.register_assert_rewrite("tests.faults.play")

from tests.faults.deployments import Embedded, Production  # noqa: E402
from tests.faults.play import playing  # noqa: E402
from tests.faults.services import Postgres, Redis  # noqa: E402


@pytest.fixture(scope="session")
def deploy(tmp_path_factory):
    """Starts a production set-up on its own copy of a migrated database with one organiser."""
    with Postgres() as original:
        folder = tmp_path_factory.mktemp("original")
        with Redis(folder) as redis, Production(folder, original, redis) as server:
            server.run("manage", "migrate", check=True)
            key = server.account("organiser", "--organiser").key
        original.stop("fast")

        @contextmanager
        def deploy():
            folder = tmp_path_factory.mktemp("production")
            with (
                Postgres(copy_of=original) as postgres,
                Redis(folder) as redis,
                Production(folder, postgres, redis) as server,
                playing(server.start(), server.api.using(key)) as play,
            ):
                yield play

        yield deploy


@pytest.fixture(scope="session")
def undisturbed(deploy):
    with deploy() as play:
        play.start()
        return play.finish()


@pytest.fixture
def play(deploy, undisturbed):
    with deploy() as play:
        yield play


@pytest.fixture
def embedded_play(tmp_path, undisturbed):
    with (
        Embedded(tmp_path) as server,
        playing(server.start(), server.account("organiser", "--organiser")) as play,
    ):
        yield play
