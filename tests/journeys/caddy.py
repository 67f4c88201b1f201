"""Real Caddy with the project's Caddyfile, on loopback and with a certificate of its own."""

import json
import os
import ssl
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.faults.processes import free_port
from tests.support.api import eventually
from tests.support.server import ROOT

DOMAIN = "localhost"


class Caddy:
    def __init__(self, folder, command, env):
        self.command, port = command, free_port()
        self.url = f"https://{DOMAIN}:{port}"
        self.root_certificate = folder / "caddy/pki/authorities/local/root.crt"
        options = ["local_certs", "skip_install_trust", "default_bind 127.0.0.1"]
        options += [f"http_port {free_port()}", f"https_port {port}"]
        self.env = env | {
            "PATH": os.environ["PATH"],
            "CADDY_GLOBAL_OPTIONS": "\n".join(options),
            **dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(folder)),
        }

    @contextmanager
    def running(self):
        self._check_that_it_stays_local()
        with subprocess.Popen(self.command, cwd=ROOT, env=self.env) as process:
            try:
                eventually(lambda: process.poll() is not None or self._answers())
                assert process.poll() is None, "Caddy exited."
                yield self
            finally:
                process.kill()

    @property
    def tls(self):
        return ssl.create_default_context(cafile=self.root_certificate)

    def client(self, address="127.0.0.1"):
        transport = httpx.HTTPTransport(verify=self.tls, local_address=address)
        return httpx.Client(base_url=self.url, transport=transport, timeout=60)

    def _check_that_it_stays_local(self):
        adapt = ["adapt" if word == "run" else word for word in self.command]
        config = json.loads(subprocess.check_output(adapt, cwd=ROOT, env=self.env))
        assert config["admin"]["disabled"]
        assert config["apps"]["pki"]["certificate_authorities"]["local"]["install_trust"] is False

    def _answers(self):
        with suppress(OSError, httpx.TransportError), self.client() as client:
            return client.get("/healthz").is_success
        return False
