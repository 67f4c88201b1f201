"""A competition: how soon a new bot is rated, and what its members and their pages cost."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from statistics import median
from typing import Any

from benchmarks.deployment import PASSWORD, Client, Deployment, deployed, wait_until
from benchmarks.figures import compare, cpu_seconds, milliseconds, percentile
from tournaments.formats.matchmaking import ROUGH_MARGIN

BOTS, NEW_VERSIONS = 30, 7
SLOW_UPLOADS, LOAD_SECONDS, ROUNDS = 20, 20, 3
SIZES, VERSIONS = (30, 300), 10
OPEN_PAGES, WARM_UP_SECONDS, PAGE_SECONDS = 300, 17, 34
BOT = """def choose(view, legal_moves, rng):  # version {number}
    plays = [move for move in legal_moves if move.startswith("play")]
    if plays and rng.random() > {slips}:
        return plays[0]
    return "draw" if "draw" in legal_moves and len(view["hand"]) > {quits_at} else "quit"
"""


def bot(number: int) -> str:
    return BOT.format(number=number, slips=number % 7 / 50, quits_at=2 + number % 3)


class Class:
    def __init__(self, server: Deployment) -> None:
        self.server = server
        self.made = server.admin().post("competitions/", name="Class", game="lama", seats=2)
        self.path = f"competitions/{self.made['id']}/"
        self.keys: dict[str, str] = {}

    def ask(self, path: str) -> Any:
        with closing((client := self.server.admin()).connection):
            return client.get(self.path + path)

    def join(self, name: str) -> None:
        fields = {"username": name, "password": PASSWORD, "join_code": self.made["join_code"]}
        self.keys[name] = self.server.admin().post("accounts/", **fields)["key"]
        student = Client(self.server.port, self.keys[name])
        student.post("players/", name=name, uploads=True)
        student.post(f"{self.path}entries/", player=name)

    def upload(self, name: str, number: int) -> None:
        Client(self.server.port, self.keys[name]).upload(name, bot(number))

    def margins(self) -> dict[tuple[str, int], float]:
        """Of the members' versions that count and have a rating."""
        lines = self.ask("leaderboard/?limit=500")["results"]
        rated = (line for line in lines if line["version"] and line["rating"] is not None)
        return {(line["player"], line["version"]): line["high"] - line["rating"] for line in rated}

    def seconds_until_rated(self, versions: list[tuple[str, int]], since: float) -> list[float]:
        """Until all have a rating, and until all have a rough one."""
        times = []
        for most in (sys.maxsize, ROUGH_MARGIN + 0.05):

            def is_reached(most: float = most) -> bool:
                margins = self.margins()
                return all(each in margins and margins[each] <= most for each in versions)

            wait_until(is_reached, step=0.5)
            times.append(time.monotonic() - since)
        return times

    def seconds_to_first_rating(self, name: str, number: int) -> float:
        began = time.monotonic()
        self.upload(name, number)
        wait_until(lambda: (name, 1) in self.margins(), step=0.2)
        return time.monotonic() - began

    def is_idle(self) -> bool:
        metrics = self.server.admin().open("GET", "/metrics").read().decode().splitlines()
        return all(line.endswith(" 0.0") for line in metrics if line.startswith("kortbord_jobs{"))


def rating_times(production: bool) -> None:
    with deployed(production=production, KORTBORD_UPLOADS="true") as server:
        course, names = Class(server), [f"student-{number}" for number in range(BOTS)]
        for name in names:
            course.join(name)
        began = time.monotonic()
        for number, name in enumerate(names):
            course.upload(name, number)
        first, rough = course.seconds_until_rated([(name, 1) for name in names], began)
        print(
            f"{BOTS} uploads at once: all rated after {first:.0f} s, all to ±30 after {rough:.0f} s"
        )

        times = []  # The ladder is still busy, settling the others' ranks.
        for number, name in enumerate(names[:NEW_VERSIONS], BOTS):
            began = time.monotonic()
            course.upload(name, number)
            times.append(course.seconds_until_rated([(name, 2)], began))
        for what, seconds in zip(("a first rating", "±30"), zip(*times, strict=True), strict=True):
            print(
                f"one upload to {what}: median {median(seconds):.1f} s, worst {max(seconds):.1f} s"
            )
        began = time.monotonic()
        wait_until(course.is_idle, step=1)
        matches = course.ask("")["ladder_matches"]
        print(f"idle {time.monotonic() - began:.0f} s later, after {matches:,} matches", flush=True)


def beside_slow_uploads() -> None:
    """A member's first rating, alone and just after another has uploaded bots that load slowly."""
    with deployed(production=False, KORTBORD_UPLOADS="true") as server:
        course, delays = Class(server), []
        for number in range(ROUNDS):
            alone, hog, beside = (f"{role}-{number}" for role in ("alone", "hog", "beside"))
            for name in (alone, hog, beside):
                course.join(name)
            usual = course.seconds_to_first_rating(alone, number)
            for copy in range(SLOW_UPLOADS):
                code = f"import time; time.sleep({LOAD_SECONDS})\n{bot(copy)}"
                Client(server.port, course.keys[hog]).upload(hog, code)
            delays.append(course.seconds_to_first_rating(beside, number) - usual)
            server.admin().open("DELETE", f"{course.path}members/{hog}/").read()
            time.sleep(LOAD_SECONDS)  # Its last match can still be loading.
        print(
            f"{SLOW_UPLOADS} uploads that load for {LOAD_SECONDS} s delay a first rating by",
            ", ".join(f"{delay / LOAD_SECONDS:.2f}" for delay in delays),
            "loads",
            flush=True,
        )


def made_up_classes(server: Deployment, *sizes: int) -> Any:
    command = [sys.executable, "-m", "benchmarks.made_up_class", *map(str, (VERSIONS, *sizes))]
    return json.loads(subprocess.check_output(command, env=server.env))


def refits(production: bool) -> None:
    with deployed(production=production, KORTBORD_UPLOADS="true") as server:
        server.workers.terminate()  # or their matches would disturb the timing
        small, large = made_up_classes(server, *SIZES)
        compare(f"a refit, {SIZES[1]} members against {SIZES[0]}", large["ms"], small["ms"], "ms")
        compare("its peak memory", large["mb"], small["mb"], "MB")


class OpenPages:
    """Members' pages of one competition, which refresh as `refresh.js` does."""

    def __init__(self, server: Deployment, members: int) -> None:
        (made,) = made_up_classes(server, members)
        self.server, self.path = server, f"competitions/{made['id']}/"
        self.browsers = [server.admin() for _ in range(OPEN_PAGES)]
        for browser, session in zip(self.browsers, cycle(made["sessions"])):
            browser.headers = {"Cookie": f"sessionid={session}", "X-Refresh": "true"}
        self.pause = int(re.findall(r'data-refresh="(\d+)"', self.fetch(self.browsers[0]))[0])

    def fetch(self, browser: Client) -> str:
        return browser.open("GET", f"/{self.path}").read().decode()

    def matches(self) -> int:
        with closing((client := self.server.admin()).connection):
            return int(client.get(self.path)["ladder_matches"])

    def measure(self, what: str) -> None:
        start = time.monotonic() + WARM_UP_SECONDS
        end, times = start + PAGE_SECONDS, []

        def keep_open(number: int, browser: Client) -> None:
            time.sleep(self.pause * number / OPEN_PAGES)
            while (now := time.monotonic()) < end:
                taken = milliseconds(lambda: self.fetch(browser))
                if now >= start:
                    times.append(taken)
                time.sleep(self.pause)

        with ThreadPoolExecutor(OPEN_PAGES) as pool:
            pages = [pool.submit(keep_open, *each) for each in enumerate(self.browsers)]
            time.sleep(start - time.monotonic())
            matches, cpu = self.matches(), cpu_seconds(self.server.web)
            time.sleep(max(0, end - time.monotonic()))
            cpu, matches = cpu_seconds(self.server.web) - cpu, self.matches() - matches
        for page in pages:
            page.result()
        print(
            f"{what}, {matches / PAGE_SECONDS:.0f} matches a second:",
            f"{len(times) / PAGE_SECONDS:.1f} of {OPEN_PAGES / self.pause:.1f} refreshes a second,",
            f"median {median(times):.0f} ms, p95 {percentile(times, 95):.0f} ms,",
            f"{1000 * cpu / len(times):.1f} ms of CPU each, {cpu / PAGE_SECONDS:.0%} of a core,",
            f"{self.server.web.memory_info().rss >> 20} MB",
            flush=True,
        )


def open_pages(production: bool, members: int) -> None:
    with deployed(production=production, KORTBORD_UPLOADS="true") as server:
        pages = OpenPages(server, members)
        pages.measure(f"{OPEN_PAGES} pages of {members} members, busy")
        server.workers.terminate()
        pages.measure(f"{OPEN_PAGES} pages of {members} members, idle")


def main() -> None:
    rating_times(production=False)
    beside_slow_uploads()
    for production in (False, True):
        print("production" if production else "embedded")
        refits(production)
        for members in SIZES:
            open_pages(production, members)
