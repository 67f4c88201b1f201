"""docker-compose.yml as Compose reads it. No image is built: its commands run on this machine."""

import re
import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.faults.deployments import Production
from tests.faults.play import playing
from tests.faults.services import PASSWORD, Postgres, Redis
from tests.support.api import eventually
from tests.support.compose import SECRETS, compose_config, compose_services
from tests.support.server import ROOT


@pytest.fixture
def services(tmp_path):
    return compose_services(
        tmp_path, POSTGRES_PASSWORD=PASSWORD, ALLOWED_HOSTS="cards.test", KORTBORD_TLS="false"
    )


def published(services):
    return {
        (name, port["host_ip"], port["published"])
        for name, service in services.items()
        for port in service.get("ports", [])
        if service.get("deploy", {}).get("replicas") != 0
    }


@pytest.mark.parametrize("missing", SECRETS)
def test_it_refuses_to_start_without_a_secret(tmp_path, missing):
    config = compose_config(tmp_path, **{missing: ""})
    assert config.returncode != 0
    assert f"{missing} is missing a value" in config.stderr


def test_only_the_web_server_is_published_and_only_on_loopback(services):
    assert published(services) == {("web", "127.0.0.1", "8000")}
    assert "KORTBORD_TRUSTED_PROXIES" not in services["web"]["environment"]


OWN_PROXY = {"KORTBORD_PUBLISH": "0.0.0.0:81", "KORTBORD_TRUSTED_PROXIES": "172.18.0.1"}


def test_the_settings_for_another_proxy_do_not_start_caddy(tmp_path):
    services = compose_services(tmp_path, **OWN_PROXY, KORTBORD_TLS="true", KORTBORD_DOMAIN="")
    assert published(services) == {("web", "0.0.0.0", "81")}
    assert services["web"]["environment"]["KORTBORD_TRUSTED_PROXIES"] == "172.18.0.1"


def test_with_a_domain_only_caddy_is_published_and_it_is_trusted(tmp_path):
    services = compose_services(tmp_path, **OWN_PROXY, KORTBORD_DOMAIN="cards.test")
    assert published(services) == {("caddy", "0.0.0.0", "80"), ("caddy", "0.0.0.0", "443")}
    assert services["caddy"]["deploy"]["replicas"] == 1
    assert services["web"]["environment"]["KORTBORD_TRUSTED_PROXIES"] == "*"


@pytest.mark.parametrize("name", ["web", "caddy"])
def test_what_it_mounts_is_in_a_clone(services, tmp_path, name):
    [source] = [
        Path(each["source"]) for each in services[name]["volumes"] if each["type"] == "bind"
    ]
    assert subprocess.check_output(["git", "ls-files", source.relative_to(tmp_path)], cwd=ROOT)


def test_any_setting_in_the_env_file_reaches_every_role(services):
    for role in ("web", "worker", "beat"):
        assert services[role]["environment"]["KORTBORD_TLS"] == "false"


def test_the_env_file_names_the_packages_that_the_image_installs(tmp_path):
    names = re.findall(r"^ARG (\w+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    arguments = {name: f"first {name.lower()}" for name in names}
    assert compose_services(tmp_path, **arguments)["worker"]["build"]["args"] == arguments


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
