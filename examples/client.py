"""A complete Kortbord client on the standard library alone.

    KORTBORD_URL=http://127.0.0.1:8000 KORTBORD_KEY=... python client.py [N]

It plays all of a player's matches, and exits once N of them have ended.
"""

import json
import math
import os
import random
import sys
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

URL = os.environ.get("KORTBORD_URL", "").strip().rstrip("/")
KEY = os.environ.get("KORTBORD_KEY", "").strip()
WAIT = 10
# A server on this machine is reached directly, so that no proxy sees the key.
IS_LOCAL = urlsplit(URL).hostname in ("127.0.0.1", "localhost", "::1")
OPENER = build_opener(ProxyHandler({} if IS_LOCAL else None))


def choose(view: dict[str, Any], legal_moves: list[str]) -> str:
    """Your strategy goes here. The first legal move is always a passable one."""
    return legal_moves[0]


def call(path: str, body: object = None) -> Any:
    """GET, or POST a body, until there is an answer. A move that arrives twice does no harm."""
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
    request = Request(f"{URL}/api/v1/{path}", data, headers)
    while True:
        pause = random.uniform(0.5, 1.5)
        try:
            with OPENER.open(request, timeout=WAIT + 10) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code == 400 and path.startswith("moves/?"):
                return call("moves/", body)  # An older server, which cannot wait in this request.
            if error.code < 500 and error.code not in (408, 429):
                sys.exit(f"The server answered {error.code}: {error.read(300)!r}")
            if (seconds := error.headers.get("Retry-After", "")).isdecimal():
                pause += int(seconds)
            print(f"{error!r}. Trying again.", file=sys.stderr)
        except (OSError, HTTPException, json.JSONDecodeError) as error:
            print(f"{error!r}. Trying again.", file=sys.stderr)
        time.sleep(pause)


def play(matches: float) -> None:
    ended: set[str] = set()
    news = call("turns/")  # It brings the cursor, without which no ending is reported.
    while len(ended) < matches:
        query, answer = urlencode({"wait": WAIT, "since": news["cursor"]}), {}
        if moves := [move_for(match) for match in news["turns"]]:
            answer = call(f"moves/?{query}", {"moves": moves})  # Moves, then waits for news.
        for result in answer.get("results", []):
            if result["status"] != 200:
                print("Refused:", json.dumps(result), file=sys.stderr)
        news = answer if "cursor" in answer else call(f"turns/?{query}")
        for match in news["ended"]:
            if match["id"] not in ended:  # An ending may be reported twice.
                ended.add(match["id"])
                print(match["id"], json.dumps(outcome(match)), flush=True)


def move_for(match: dict[str, Any]) -> dict[str, Any]:
    move = choose(match["view"], match["legal_moves"])
    return {"match": match["id"], "turn": match["turn"], "move": move}


def outcome(match: dict[str, Any]) -> dict[str, Any]:
    place = match["result"] and match["result"]["places"][match["seat"]]
    return {"game": match["game"], "place": place, "reason": match["end_reason"]}


if __name__ == "__main__":
    if not (URL.startswith(("http://", "https://")) and KEY):
        sys.exit("Set KORTBORD_URL, such as http://127.0.0.1:8000, and KORTBORD_KEY.")
    if sys.argv[2:] or not all(argument.isdecimal() for argument in sys.argv[1:]):
        sys.exit("The only argument is a number of matches.")
    try:
        play(int(sys.argv[1]) if sys.argv[1:] else math.inf)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
