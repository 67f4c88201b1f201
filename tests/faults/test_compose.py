"""docker-compose.yml as Compose reads it. No image is built: its commands run on this machine."""

import json
import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.faults.deployments import Production
from tests.faults.play import playing
from tests.faults.services import PASSWORD, Postgres, Redis
from tests.support.api import eventually
from tests.support.server import ROOT

SECRETS = {"SECRET_KEY": "only-for-tests-" * 4, "POSTGRES_PASSWORD": PASSWORD}


def compose_command():
    has_plugin = subprocess.run("docker compose version", shell=True, capture_output=True)
    if has_plugin.returncode == 0:
        return ["docker", "compose"]
    assert shutil.which("docker-compose"), "These tests need Docker Compose 2.24 or newer."
    return ["docker-compose"]


def compose_config(folder, **settings):
    """With a .env made from the example, as the manual says."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    lines = [f"{name}='{value}'\n" for name, value in settings.items()]
    (folder / ".env").write_text((ROOT / ".env.example").read_text() + "".join(lines))
    return subprocess.run(
        [*compose_command(), "config", "--format", "json"],
        cwd=folder,
        env={name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ},
        capture_output=True,
        text=True,
    )


@pytest.fixture
def services(tmp_path):
    config = compose_config(tmp_path, **SECRETS, ALLOWED_HOSTS="cards.test", KORTBORD_TLS="false")
    assert config.returncode == 0, config.stderr
    return json.loads(config.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_it_refuses_to_start_without_a_secret(tmp_path, missing):
    config = compose_config(tmp_path, **SECRETS | {missing: ""})
    assert config.returncode != 0
    assert f"{missing} is missing a value" in config.stderr


def test_only_the_web_server_is_published_and_only_on_loopback(services):
    published = [(name, p["host_ip"]) for name, s in services.items() for p in s.get("ports", [])]
    assert published == [("web", "127.0.0.1")]


def test_what_it_mounts_is_in_a_clone(services, tmp_path):
    [mounted] = [
        Path(volume["source"]).relative_to(tmp_path) for volume in services["web"]["volumes"]
    ]
    assert subprocess.check_output(["git", "ls-files", mounted], cwd=ROOT)


def test_any_setting_in_the_env_file_reaches_every_role(services):
    for role in ("web", "worker", "beat"):
        assert services[role]["environment"]["KORTBORD_TLS"] == "false"


def test_the_env_file_names_the_packages_that_the_image_installs(tmp_path):
    names = re.findall(r"^ARG (\w+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    arguments = {name: f"first {name.lower()}" for name in names}
    config = compose_config(tmp_path, **SECRETS, **arguments)
    assert json.loads(config.stdout)["services"]["worker"]["build"]["args"] == arguments


def on_this_machine(server, text):
    """Swaps the containers' addresses and paths for the test's own."""
    swaps = {
        "postgres:5432": f"127.0.0.1:{server.postgres.port}",
        "redis:6379": f"127.0.0.1:{server.redis.port}",
        "5432": server.postgres.port,
        "6379": server.redis.port,
        "8000": server.port,
        "0.0.0.0": "127.0.0.1",
        "/bots": server.folder,
    }
    return re.sub("|".join(map(re.escape, swaps)), lambda found: str(swaps[found[0]]), text)


def test_its_commands_and_health_checks_run_a_tournament(services, tmp_path, undisturbed):
    def succeeds(command):
        return subprocess.run(list(map(local, command)), env=server.env).returncode == 0

    def is_healthy(name):
        return succeeds(services[name]["healthcheck"]["test"][1:])

    redis = Redis(tmp_path)
    with Postgres() as postgres, Production(tmp_path, postgres, redis) as server:
        local = partial(on_this_machine, server)
        redis.command = list(map(local, services["redis"]["command"]))
        server.commands = {r: list(map(local, services[r]["command"])) for r in server.commands}
        environment = services["web"]["environment"]
        for role in ("migrate", "worker", "beat"):
            assert services[role]["environment"] == environment
        del server.env["PGPASSWORD"], server.env["SECRET_KEY"]
        server.env |= {name: local(value) for name, value in environment.items()}

        assert not any(map(is_healthy, ["redis", "web", "worker"]))
        with redis:
            assert is_healthy("postgres")
            assert is_healthy("redis")
            assert succeeds(services["migrate"]["command"])
            server.start("web", "worker 1", "worker 2", "beat")
            eventually(lambda: is_healthy("web") and is_healthy("worker"))
            with playing(server, server.account("organiser", "--organiser")) as play:
                play.start()
                assert play.finish() == undisturbed
        postgres.stop()
        assert not any(map(is_healthy, ["postgres", "web"]))
