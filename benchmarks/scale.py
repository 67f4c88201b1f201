"""What changes when a tournament, and so the database, is ten times as large."""

import re
import sqlite3
from contextlib import closing, suppress
from functools import partial
from statistics import median
from urllib.parse import urlencode

import psutil

from benchmarks.deployment import PASSWORD, Client, Deployment, deployed
from benchmarks.figures import compare, milliseconds
from benchmarks.tournament import seconds_to_finish, start_tournament

SMALL, LARGE = 10_000, 100_000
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


class FinishedRun:
    """A deployment whose only tournament has been played and exported."""

    def __init__(self, deployment: Deployment, matches: int) -> None:
        self.deployment, admin = deployment, deployment.admin()
        path = start_tournament(admin, matches)
        self.id, self.worker_megabytes = admin.get(path)["id"], 0.0
        self.seconds = seconds_to_finish(admin, path, self._weigh_workers)

        self.export_megabytes, records = 0.0, 0
        for records, _line in enumerate(admin.open("GET", f"{path}export.jsonl")):
            if records % 500 == 0:
                self.export_megabytes = max(self.export_megabytes, _megabytes(deployment.web))
        assert records == matches

    def _weigh_workers(self) -> None:
        with suppress(psutil.NoSuchProcess):
            workers = self.deployment.workers.children(recursive=True)
            self.worker_megabytes = max(self.worker_megabytes, *map(_megabytes, workers))


def main() -> None:
    for production in (False, True):
        print("Production" if production else "Embedded")
        with deployed(production=production) as one, deployed(production=production) as other:
            small, large = FinishedRun(one, SMALL), FinishedRun(other, LARGE)
            what = f"{LARGE:,} matches against {SMALL:,}"
            compare(what, large.seconds, small.seconds, "s")
            compare("The largest worker", large.worker_megabytes, small.worker_megabytes, "MB")
            what = "The web process during the export"
            compare(what, large.export_megabytes, small.export_megabytes, "MB")
            print(f"  {(stored(other) - stored(one)) / (LARGE - SMALL):,.0f} bytes stored a match")
            compare_reads(small, large)


def compare_reads(small: FinishedRun, large: FinishedRun) -> None:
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
