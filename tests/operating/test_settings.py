"""Starting with wrong settings, and with the right ones for the internet."""

import os
import socket
import subprocess

import pytest

from tests.support.server import KORTBORD

SECRET = "".join(map(chr, range(48, 110)))


@pytest.fixture
def run(tmp_path):
    def run(*arguments, **env):
        env = {"PATH": os.environ["PATH"], "KORTBORD_HOME": str(tmp_path / "home"), **env}
        return subprocess.run(
            [KORTBORD, *arguments], env=env, capture_output=True, text=True, timeout=60
        )

    return run


@pytest.fixture
def nobody_there():
    """A PostgreSQL address on which nothing listens."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"postgres://user:hunter2@127.0.0.1:{bound.getsockname()[1]}/db"


def only_line(run):
    assert (run.returncode, run.stdout) == (1, "")
    (line,) = run.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://db"),
        ("REDIS_URL", "localhost:6379"),
        ("KORTBORD_OPEN_SIGNUP", "maybe"),
        ("KORTBORD_BOT_SECONDS", "nan"),
        ("KORTBORD_BOTS_DIR", "/no/such/folder"),
        ("KORTBORD_HOME", "/dev/null/home"),
        ("KORTBORD_MAX_PLAYERS", "0"),
        ("KORTBORD_TRUSTED_PROXIES", "proxy.example"),
        ("KORTBORD_CORS_ORIGINS", "app.example"),
        ("KORTBORD_TLS", "true"),
    ],
)
def test_a_bad_setting_names_itself(run, name, value):
    assert name in only_line(run("web", **{name: value}))


def test_production_needs_a_secret(run, nobody_there):
    assert "SECRET_KEY" in only_line(run("web", DATABASE_URL=nobody_there))


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["worker"]])
def test_an_unreachable_database_is_named_but_not_its_password(run, nobody_there, command):
    line = only_line(run(*command, DATABASE_URL=nobody_there))
    assert "Cannot use the database" in line
    assert "hunter2" not in line


def test_a_role_does_not_start_on_an_unmigrated_database(run):
    assert "kortbord manage migrate" in only_line(run("web"))


def test_the_deployment_check_is_clean_behind_tls(run):
    check = ("manage", "check", "--deploy", "--fail-level", "WARNING")
    tls = {"KORTBORD_TLS": "on", "KORTBORD_TRUSTED_PROXIES": "127.0.0.1", "SECRET_KEY": SECRET}
    result = run(*check, **tls)
    assert result.returncode == 0, result.stderr


def test_the_generated_secret_is_private_and_lasts(run, tmp_path):
    run("manage", "version")
    file = tmp_path / "home/secret-key"
    secret = file.read_text()
    run("manage", "version")
    assert file.read_text() == secret
    assert len(secret) > 50
    assert file.stat().st_mode & 0o077 == 0
