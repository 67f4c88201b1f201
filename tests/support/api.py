"""One small client for both kinds of API test: in this process, or against a real server."""

import json
import time

import httpx
from django.test import Client


class Api:
    """Paths are relative to /api/v1/, and keyword arguments are the query or the body."""

    def __init__(self, send, key=None):
        self.send, self.key = send, key

    def using(self, key):
        return Api(self.send, key)

    def request(self, method, path, query=None, body=None, content_type="application/json"):
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        content = body if isinstance(body, str | bytes | None) else json.dumps(body)
        path = path if path.startswith("/") else f"/api/v1/{path}"
        return self.send(method, path, query or {}, content or b"", content_type, headers)

    def get(self, path, /, **query):
        return self.request("GET", path, query=query)

    def post(self, path, /, **body):
        return self.request("POST", path, body=body)

    def patch(self, path, /, **body):
        return self.request("PATCH", path, body=body)

    def delete(self, path, /):
        return self.request("DELETE", path)

    def new_player(self, name, **fields):
        """A client with the new player's key."""
        return self.using(ok(self.post("players/", name=name, **fields), 201)["key"])

    def upload(self, player, content, name="bot.py", **fields):
        return self.send_file(f"players/{player}/versions/", content, name, **fields)

    def send_file(self, path, content, name="bot.py", **fields):
        form = httpx.Request("POST", "/", data=fields, files={"file": (name, content)})
        kind = form.headers["Content-Type"]
        return self.request("POST", path, body=form.read(), content_type=kind)

    def new_match(self, *players, game="lama", **fields):
        return ok(self.post("matches/", game=game, players=players, **fields), 201)

    def new_tournament(self, *entrants, start=True, **fields):
        fields = {"name": "Cup", "game": "lama", "format": "round_robin", "seats": 2} | fields
        tournament = ok(self.post("tournaments/", entrants=entrants, **fields), 201)
        return ok(self.post(f"tournaments/{tournament['id']}/start/")) if start else tournament

    def match(self, match, **query):
        return ok(self.get(f"matches/{match['id']}/", **query))

    def record(self, match):
        return ok(self.get(f"matches/{match['id']}/record/"))

    def tournament(self, tournament):
        return ok(self.get(f"tournaments/{tournament['id']}/"))

    def standings(self, tournament):
        return ok(self.get(f"tournaments/{tournament['id']}/standings/"))["standings"]

    def matches(self, **query):
        return ok(self.get("matches/", limit=500, **query))["results"]

    def move(self, match, move=None):
        """Answer the position in `match`, by default with its first legal move."""
        move = match["legal_moves"][0] if move is None else move
        return self.post(f"matches/{match['id']}/moves/", turn=match["turn"], move=move)

    def play(self, moves, **query):
        return self.request("POST", "moves/", query, {"moves": moves})

    def play_own_turns(self, match):
        """Play until the match ends or somebody else is to move."""
        match = self.match(match)
        while match["legal_moves"]:
            ok(self.move(match, hasty(match)))
            match = self.match(match)
        return match


def sent(match, move=None):
    """One move of a batch, by default the first legal one."""
    return {"match": match["id"], "turn": match["turn"], "move": move or match["legal_moves"][0]}


def hasty(match):
    """The first legal move, but never a draw, which can keep a match going for hours."""
    return next(move for move in match["legal_moves"] if move != "draw")


def in_process(method, path, query, content, content_type, headers):
    return Client().generic(
        method, path, content, content_type, headers=headers, query_params=query or None
    )


def ok(response, status=200):
    assert response.status_code == status, response.content
    return response.json()


def whole(response):
    """The body of an answer, streamed or not, from either kind of client."""
    return b"".join(response) if getattr(response, "streaming", False) else response.content


def refused(response, status, code):
    assert response.headers["Content-Type"] == "application/problem+json", response.content
    problem = json.loads(response.content)
    assert (response.status_code, problem["status"], problem["code"]) == (status, status, code)
    return problem


def eventually(condition, seconds=90):
    """The first true value of `condition()`. The limit only stops a hang; it tests no speed."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.1)
    return value
