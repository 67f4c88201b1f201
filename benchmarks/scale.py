"""What changes when a tournament, and so the database, is ten times as large."""

import re
import sqlite3
import time
from contextlib import closing, suppress
from functools import partial
from statistics import mean, median
from typing import Any
from urllib.parse import urlencode

import psutil

from benchmarks.deployment import PASSWORD, Client, Deployment, deployed, wait_until
from benchmarks.figures import compare, milliseconds
from benchmarks.tournament import start_tournament

SMALL, LARGE = 10_000, 100_000
PARTS = 4
"""The large one is paused after each, and a small one is played on a new server."""
READS = 25
PATHS = [
    "/api/v1/tournaments/{id}/standings/",
    "/api/v1/matches/",
    "/api/v1/matches/?tournament={id}",
    "/api/v1/matches/?player=careful",
    "/api/v1/matches/?player=search",
    "/api/v1/matches/?game=idiot",
    "/api/v1/matches/?status=running",
    "/",
    "/tournaments/{id}/",
    "/tournaments/{id}/matches/",
    "/players/careful/",
    "/players/careful/matches/",
    "/matches/",
    "/admin/",
    "/admin/games/match/",
    "/admin/tournaments/tournament/",
    "/admin/tournaments/tournament/{id}/change/",
]


class Run:
    """A deployment with one tournament, which can be played a part at a time."""

    def __init__(self, deployment: Deployment, matches: int) -> None:
        self.deployment, self._matches = deployment, matches
        self.path, self.worker_megabytes = "", 0.0
        self.spells: list[float] = []
        """The seconds that each part took."""

    @property
    def id(self) -> str:
        return self.path.split("/")[1]

    def play(self, share: float = 1) -> None:
        """Play until this share of it is done, and then pause."""
        with closing((admin := self.deployment.admin()).connection):
            began = time.perf_counter()
            if self.path:
                admin.post(f"{self.path}resume/")
            else:
                self.path = start_tournament(admin, self._matches)
            wait_until(lambda: self._has_reached(share, admin.get(self.path)), step=0.25)
            if share < 1:
                admin.post(f"{self.path}pause/")
            self.spells.append(time.perf_counter() - began)

    def export_megabytes(self) -> float:
        """The most memory that the web process has while it sends the export."""
        most, records = 0.0, 0
        export = self.deployment.admin().open("GET", f"{self.path}export.jsonl")
        for records, _line in enumerate(export):
            if records % 500 == 0:
                most = max(most, _megabytes(self.deployment.web))
        assert records == self._matches
        return most

    def _has_reached(self, share: float, tournament: dict[str, Any]) -> bool:
        with suppress(psutil.NoSuchProcess):
            workers = self.deployment.workers.children(recursive=True)
            self.worker_megabytes = max(self.worker_megabytes, *map(_megabytes, workers))
        if share < 1:
            return bool(tournament["progress"]["finished"] >= share * self._matches)
        return bool(tournament["status"] == "finished")


def main() -> None:
    for production in (False, True):
        print("Production" if production else "Embedded")
        with deployed(production=production) as deployment:
            large, small_seconds = Run(deployment, LARGE), []
            for part in range(1, PARTS + 1):
                large.play(part / PARTS)
                with deployed(production=production) as fresh:
                    (small := Run(fresh, SMALL)).play()
                    small_seconds += small.spells
                    if part == PARTS:
                        compare_runs(small, large, mean(small_seconds))


def compare_runs(small: Run, large: Run, small_seconds: float) -> None:
    compare(f"{LARGE:,} matches against {SMALL:,}", sum(large.spells), small_seconds, "s")
    print(f"  its parts took {', '.join(f'{seconds:.1f}' for seconds in large.spells)} s")
    compare("The largest worker", large.worker_megabytes, small.worker_megabytes, "MB")
    what = "The web process during the export"
    compare(what, large.export_megabytes(), small.export_megabytes(), "MB")
    growth = stored(large.deployment) - stored(small.deployment)
    print(f"  {growth / (LARGE - SMALL):,.0f} bytes stored a match")
    compare_reads(small, large)


def compare_reads(small: Run, large: Run) -> None:
    browsers = [(signed_in(each.deployment), each.id) for each in (large, small)]
    for path in PATHS:
        reads = [partial(_read, browser, path.format(id=pk)) for browser, pk in browsers]
        times = [[milliseconds(read) for read in reads] for _ in range(READS)]
        with_large, with_small = map(median, zip(*times, strict=True))
        compare(path, with_large, with_small, "ms")


def signed_in(deployment: Deployment) -> Client:
    browser = deployment.admin()
    browser.headers = {"Content-Type": "application/x-www-form-urlencoded"}

    def take_cookies(method: str, form: dict[str, str]) -> dict[str, str]:
        response = browser.open(method, "/sign-in/", urlencode(form))
        response.read()
        cookies = dict(
            re.findall(r"(csrftoken|sessionid)=(\w+)", response.getheader("Set-Cookie", ""))
        )
        browser.headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
        return cookies

    token = take_cookies("GET", {})["csrftoken"]
    take_cookies("POST", {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": token})
    return browser


def stored(deployment: Deployment) -> int:
    """The database's size, with its indexes."""
    if deployment.database.startswith("postgres"):
        return int(deployment.ask_postgres("SELECT pg_database_size(current_database())"))
    with closing(sqlite3.connect(deployment.database)) as database:
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(database.execute(size).fetchone()[0])


def _read(browser: Client, path: str) -> None:
    response = browser.open("GET", path)
    response.read()
    assert response.status == 200, (path, response.status)


def _megabytes(process: psutil.Process) -> float:
    return float(process.memory_info().rss / 1e6)


if __name__ == "__main__":
    main()
