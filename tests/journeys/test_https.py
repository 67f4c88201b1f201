"""A server that is given only its domain name, behind Caddy as Compose and the manual start it."""

import os
import re
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from playwright.sync_api import expect

from tests.competitions.classes import DASHBOARD, PLAYS, Class
from tests.docs.pages import read
from tests.journeys.caddy import DOMAIN, Caddy
from tests.journeys.conftest import PASSWORD
from tests.journeys.test_account import set_password, use_the_key_pages
from tests.journeys.test_competition import hand_in
from tests.support.api import eventually, hasty, ok, sent
from tests.support.bots import write_files
from tests.support.browser import sign_in
from tests.support.compose import compose_services
from tests.support.server import Server
from tests.support.sockets import Socket

pytest_plugins = ["tests.support.browser"]
SETTINGS = {
    "KORTBORD_UPLOADS": "true",
    "KORTBORD_MAX_FAILED_LOGINS": "1",
    "KORTBORD_MAX_PARKED_POLLS": "1",
}


def from_the_manual(_folder):
    """Kortbord's settings, and Caddy's command and environment."""
    page = read("docs/reference/operating.md")
    name, command = re.search(r"^sudo (\w+)=\S+ (caddy .*)", page, re.MULTILINE).groups()
    # Without this list, `localhost` would be allowed even if it were not the domain.
    return {name: DOMAIN, "ALLOWED_HOSTS": "other.test"}, command.split(), {name: DOMAIN}


def from_compose(folder):
    services = compose_services(folder, KORTBORD_DOMAIN=DOMAIN)
    web, caddy = services["web"]["environment"], services["caddy"]
    assert caddy["environment"]["CADDY_UPSTREAM"] == f"web:{services['web']['command'][-1]}"
    mounted = {each["target"]: each["source"] for each in caddy["volumes"]}
    command = [mounted.get(word, word).removeprefix(f"{folder}/") for word in caddy["command"]]
    names = ("ALLOWED_HOSTS", "KORTBORD_DOMAIN", "KORTBORD_TRUSTED_PROXIES")
    return {name: web[name] for name in names}, command, caddy["environment"]


class ProxiedServer(Server):
    """Its `url` and its API clients go through Caddy."""

    caddy = None

    @property
    def url(self):
        return self.caddy.url


@pytest.fixture(scope="module", params=[from_the_manual, from_compose])
def server(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("https")
    settings, command, env = request.param(folder)
    with ProxiedServer(folder, **SETTINGS, **settings) as server:
        upstream = {"CADDY_UPSTREAM": f"127.0.0.1:{server.start().port}"}
        with Caddy(folder, command, env | upstream).running() as server.caddy:
            server.http = server.caddy.client()
            server.env["SSL_CERT_FILE"] = str(server.caddy.root_certificate)
            server.organiser = server.account("teacher", "--organiser", "--password", PASSWORD)
            yield server


def test_commands_print_the_public_address(server):
    assert server.run("account", "reset", "teacher").stdout.startswith(f"https://{DOMAIN}/")
    eventually(lambda: f"at https://{DOMAIN}\n" in server.log)


def test_signing_in_and_the_key_pages(server, visit):
    server.account("ada")
    link = server.run("account", "reset", "ada", "--url", server.url).stdout.strip()
    page = visit(link, ignore_https_errors=True)
    set_password(page, PASSWORD)
    page.get_by_role("button", name="Sign out").click()
    page.goto("/account/")
    sign_in(page, "ada", PASSWORD)
    assert {cookie["secure"] for cookie in page.context.cookies()} == {True}
    use_the_key_pages(page, server.api)
    page.goto("/guide/")
    expect(page.locator("#connect")).to_contain_text(f"--url {server.url} ")


@pytest.mark.usefixtures("sandbox")
def test_a_student_follows_the_join_link_and_hands_in(server, visit):
    teacher = visit(f"{DASHBOARD}{Class(server.organiser).id}/change/", ignore_https_errors=True)
    sign_in(teacher, "teacher", PASSWORD)
    link = teacher.locator(".kb-secret").inner_text()
    assert link.startswith(f"{server.url}/join/")

    student = visit(link, ignore_https_errors=True)
    student.get_by_label("Your name").fill("Bob")
    student.get_by_label("Username").fill("bob")
    for label in ("Password", "The password again"):
        student.get_by_label(label, exact=True).fill(PASSWORD)
    student.get_by_role("button", name="Sign up and join").click()
    hand_in(student, PLAYS)
    expect(student.locator("#own")).to_contain_text("Version 1 works, and counts.")


@pytest.mark.usefixtures("sandbox")
def test_submit_uploads_a_large_bot(server, tmp_path):
    bot = write_files(tmp_path, {"bot.py": PLAYS, "weights": os.urandom(15 << 20)})
    flags = ["--player", "large", "--url", server.url, "--key", server.organiser.key]
    run = server.run("submit", bot, *flags, "--game", "lama")
    assert "Version 1 is ready." in run.stdout, run.stderr


def test_a_long_poll_waits_and_is_woken(server):
    opener, waiter = map(server.organiser.new_player, ["opener", "waiter"])
    match = server.organiser.new_match("opener", "waiter")
    with ThreadPoolExecutor() as pool:
        polls = as_completed([pool.submit(waiter.get, "turns/", wait=30) for _ in range(2)])
        assert next(polls).result().status_code == 429  # so the other one is waiting
        ok(opener.move(match, "draw"))
        assert [turn["id"] for turn in ok(next(polls).result())["turns"]] == [match["id"]]


def test_a_match_over_a_websocket(server):
    player = server.organiser.new_player("socket")
    match = server.organiser.new_match("socket", "greedy", options={"round_limit": 1})
    with Socket(server.url, player.key, options={"ssl": server.caddy.tls}) as socket:
        while not (news := socket.receive()).get("ended"):
            for turn in news.get("turns", []):
                socket.send(moves=[sent(turn, hasty(turn))])
    assert [ended["id"] for ended in news["ended"]] == [match["id"]]
    assert player.record(match)["forced"] == []


def test_connect_plays_over_a_websocket(server):
    key = server.organiser.new_player("connected").key
    match = server.organiser.new_match("connected", "greedy", options={"round_limit": 1})
    run = server.run("connect", "careful", "--matches=1", f"--url={server.url}", f"--key={key}")
    assert "Playing over a WebSocket." in run.stderr
    assert "The WebSocket has ended" not in run.stderr
    assert server.api.match(match)["status"] == "finished"


def test_rate_limits_count_the_real_address_and_not_a_claimed_one(server):
    def guess(real, claimed):
        fields, headers = {"username": "nobody", "password": "guess"}, {"X-Forwarded-For": claimed}
        with server.caddy.client(real) as client:
            return client.post("/api/v1/keys/", json=fields, headers=headers).status_code

    eventually(lambda: guess("127.0.0.2", claimed="192.0.2.1") == 429)
    assert guess("127.0.0.2", claimed="192.0.2.2") == 429
    assert guess("127.0.0.3", claimed="192.0.2.1") == 401
