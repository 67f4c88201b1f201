"""What the tests of competitions share."""

import copy
import csv
import io
import zipfile

from games.rules import GAMES
from tests.support.api import ok, whole

PLAYS = """def choose(view, legal_moves, rng):
    return next((move for move in legal_moves if move.startswith("play")), "quit")
"""
QUITS = "def choose(view, legal_moves, rng):\n    return 'quit'\n"
BROKEN = "def choose(view, legal_moves, rng):\n    return 1 / 0\n"
FORM = {
    "name": "AI 102",
    "game": "lama",
    "seats": 2,
    "bot_seconds": 1,
    "max_members": 50,
    **{f"lama-{option.name}": option.default for option in GAMES["lama"].options},
}
DASHBOARD = "/admin/tournaments/competition/"


class Class:
    """A competition, seen through its organiser's client."""

    def __init__(self, organiser, **fields):
        usual = {"name": "AI 101", "game": "lama", "seats": 2, "final_rotations": 2}
        usual["options"] = {"round_limit": 1}
        self.organiser = organiser
        self.made = ok(organiser.post("competitions/", **usual | fields), 201)
        self.id, self.code = self.made["id"], self.made["join_code"]

    def path(self, rest=""):
        return f"competitions/{self.id}/{rest}"

    def now(self):
        return ok(self.organiser.get(self.path()))

    def join(self, student, name, code=None, **fields):
        """Join and enter a player of that name. With `code`, hand that in."""
        ok(student.post(self.path("members/"), join_code=self.code, **fields), 201)
        ok(student.post("players/", name=name, uploads=True), 201)
        ok(student.post(self.path("entries/"), player=name), 201)
        if code:
            ok(student.upload(name, code), 201)
        return student

    def copy(self, by=None, **fields):
        new = copy.copy(self)
        new.made = ok((by or self.organiser).post(self.path("copy/"), name="Two", **fields), 201)
        new.id, new.code = new.made["id"], new.made["join_code"]
        return new

    def team_up(self, student, teammate, **fields):
        """Join the competition, and then the teammate's team."""
        ok(student.post(self.path("members/"), join_code=self.code, **fields), 201)
        ok(student.post(self.path("team/"), team_code=self.review(teammate)["team_code"]))
        return student

    def edit(self, **fields):
        return ok(self.organiser.patch(self.path(), **fields))

    def extend(self, name, closes_at="2099-01-01T00:00Z"):
        return ok(self.organiser.patch(self.path(f"members/{name}/"), closes_at=closes_at))

    def members(self):
        found = ok(self.organiser.get(self.path("members/")))["results"]
        return {member["username"]: member for member in found}

    def evaluations(self):
        return [self.organiser.tournament({"id": pk}) for pk in self.now()["evaluations"]]

    def lines(self):
        found = ok(self.organiser.get(self.path("leaderboard/"), limit=500))["results"]
        return {line["player"]: line for line in found}

    def review(self, student):
        return ok(student.get(self.path("me/")))

    def close(self):
        return ok(self.organiser.post(self.path("close/")))

    def finish(self):
        return ok(self.organiser.post(self.path("finish/")))

    def final(self):
        return self.organiser.tournament({"id": self.now()["final"]})

    def log(self):
        return ok(self.organiser.get(self.path("log/")))["results"]

    def results(self):
        text = self.organiser.get(self.path("results.csv")).content.decode()
        return {row["username"]: row for row in csv.DictReader(io.StringIO(text))}

    def sources(self):
        content = whole(self.organiser.get(self.path("sources.zip")))
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}
