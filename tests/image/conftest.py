"""The Dockerfile's image, built on a stand-in base with the arguments that Compose gives it."""

import re
import subprocess

import pytest

from tests.support.compose import compose_services
from tests.support.server import ROOT, Server

ENV_FILE = {"EXTRA_PACKAGES": "default-jdk-headless", "EXTRA_PYTHON_PACKAGES": "toolz"}
ISOLATION = "--isolation=chroot"  # needs no container runtime, and shares this machine's network


@pytest.fixture(scope="session")
def own_storage(tmp_path_factory):
    """Keep buildah's images in a temporary folder, so that the stand-in replaces no real image."""
    folder = tmp_path_factory.mktemp("storage")
    (file := folder / "storage.conf").write_text(
        f'[storage]\ndriver = "vfs"\ngraphroot = "{folder}/images"\nrunroot = "{folder}/run"\n'
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONTAINERS_STORAGE_CONF", str(file))
        yield


@pytest.fixture(scope="session")
def container(own_storage, tmp_path_factory):
    [base] = set(re.findall(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE))
    subprocess.run([ROOT / ".ci/build-base-image", base], check=True)
    build = compose_services(tmp_path_factory.mktemp("compose"), **ENV_FILE)["worker"]["build"]
    arguments = [f"--build-arg={name}={value}" for name, value in build["args"].items()]
    buildah = ["buildah", "build", "--pull-never", ISOLATION, "--tag=kortbord"]
    subprocess.run([*buildah, *arguments, ROOT], check=True)
    return subprocess.check_output(
        ["buildah", "from", "--pull-never", "kortbord"], text=True
    ).strip()


@pytest.fixture(scope="session")
def in_the_image(container):
    """The start of a command that runs as the image's user, without capabilities."""
    return ["buildah", "run", ISOLATION, "--cap-drop=all", container, "--"]


@pytest.fixture(scope="session")
def demo(in_the_image, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("demo"), migrated=False) as server:
        try:
            yield server.start("--demo", command=[*in_the_image, "kortbord"])
        finally:
            server.stop()
