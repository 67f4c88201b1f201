import os
import subprocess
import sys

import pytest

from tests.sandbox.conftest import start  # noqa: F401 (a fixture)


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder]
    subprocess.run([*pip, "scikit-learn", "onnxruntime", "onnx"], check=True)
    return folder


@pytest.fixture(scope="session")
def conda(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conda") / "env"
    create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
    subprocess.run([*create, "--prefix", folder, "nodejs=24", "openjdk=25"], check=True)
    return folder


@pytest.fixture
def newest(conda, monkeypatch):
    """Puts Node 24 and JDK 25 first on the PATH."""
    monkeypatch.setenv("PATH", str(conda / "bin"), prepend=os.pathsep)
