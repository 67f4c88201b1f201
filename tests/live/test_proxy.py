"""Forwarded headers count only when a trusted proxy sends them."""

import re

import httpx
import pytest

from tests.support.api import eventually
from tests.support.server import Server

pytestmark = pytest.mark.slow


def test_throttles_and_csrf_follow_a_trusted_proxy_only(tmp_path):
    settings = {
        "KORTBORD_TLS": "true",
        "KORTBORD_TRUSTED_PROXIES": "127.0.0.1",
        "KORTBORD_MAX_FAILED_LOGINS": "1",
        "ALLOWED_HOSTS": "cards.example",
    }
    with Server(tmp_path, **settings) as server:
        server.start()
        login = f"{server.url}/admin/login/"
        proxied = {"Host": "cards.example", "X-Forwarded-Proto": "https"}
        form = server.http.get(login, headers=proxied)
        cookie = re.match("csrftoken=([^;]+).*Secure", form.headers["Set-Cookie"])[1]

        def guess(client, origin="https://cards.example"):
            headers = {"X-Forwarded-For": client, "Origin": origin, "Cookie": f"csrftoken={cookie}"}
            fields = {"username": "admin", "password": "guess", "csrfmiddlewaretoken": cookie}
            return server.http.post(login, headers=proxied | headers, data=fields).status_code

        assert guess("192.0.2.1", origin="http://cards.example") == 403
        assert guess("192.0.2.1") == 200
        eventually(lambda: guess("192.0.2.1") == 429, seconds=10)
        assert guess("192.0.2.2") == 200

        with httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2")) as stranger:
            assert stranger.get(login, headers=proxied).status_code == 301
