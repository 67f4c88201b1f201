"""The Compose file as Docker Compose reads it. This needs no Docker engine."""

import json
import os
import shutil
import subprocess

from tests.support.server import ROOT

SECRETS = {"SECRET_KEY": "only-for-tests-" * 4, "POSTGRES_PASSWORD": "only-for-tests"}


def compose_command():
    has_plugin = subprocess.run("docker compose version", shell=True, capture_output=True)
    if has_plugin.returncode == 0:
        return ["docker", "compose"]
    assert shutil.which("docker-compose"), "These tests need Docker Compose 2.24 or newer."
    return ["docker-compose"]


def compose_config(folder, **settings):
    """With a .env made from the example, as the manual says."""
    for file in ROOT.glob("docker-compose*.yml"):
        shutil.copy(file, folder)
    lines = [f"{name}='{value}'\n" for name, value in (SECRETS | settings).items()]
    (folder / ".env").write_text((ROOT / ".env.example").read_text() + "".join(lines))
    return subprocess.run(
        [*compose_command(), "config", "--format", "json"],
        cwd=folder,
        env={name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ},
        capture_output=True,
        text=True,
    )


def compose_services(folder, **settings):
    config = compose_config(folder, **settings)
    assert config.returncode == 0, config.stderr
    return json.loads(config.stdout)["services"]
