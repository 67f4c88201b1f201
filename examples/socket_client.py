"""A Kortbord client that plays over a WebSocket. It needs `pip install websockets`.

    KORTBORD_URL=http://127.0.0.1:8000 KORTBORD_KEY=... python socket_client.py [N]

It plays all of a player's matches, and exits once N of them have ended.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from websockets import ConnectionClosed, InvalidMessage, InvalidStatus
from websockets.sync.client import connect

URL = os.environ.get("KORTBORD_URL", "").strip().rstrip("/")
KEY = os.environ.get("KORTBORD_KEY", "").strip()
# A server on this machine is reached directly, so that no proxy sees the key.
IS_LOCAL = urlsplit(URL).hostname in ("127.0.0.1", "localhost", "::1")


def choose(view: dict[str, Any], legal_moves: list[str]) -> str:
    """Your strategy goes here. The first legal move is always a reasonable choice."""
    return legal_moves[0]


def play() -> Iterator[dict[str, Any]]:
    """Play for ever, and yield each match that ends.

    A new connection is sent every waiting turn again, so a move that was lost is chosen again.
    """
    address, cursor = f"{URL.replace('http', 'ws', 1)}/api/v1/play/", None
    while True:
        pause = 1
        try:
            with connect(address, proxy=None if IS_LOCAL else True, max_size=None) as socket:
                socket.send(json.dumps({"key": KEY, "since": cursor}))
                for message in map(json.loads, socket):
                    if error := message.get("error"):
                        stop_unless_temporary(error["status"], error["detail"])
                        pause = error.get("retry_after", pause)
                    for result in message.get("results", []):
                        if result["status"] != 200:
                            print("Refused:", json.dumps(result), file=sys.stderr)
                    yield from message.get("ended", [])
                    cursor = message.get("cursor", cursor)
                    if moves := [move_for(match) for match in message.get("turns", [])]:
                        socket.send(json.dumps({"moves": moves}))
        except InvalidStatus as error:
            stop_unless_temporary(error.response.status_code, str(error))
        except (OSError, ConnectionClosed, InvalidMessage) as error:
            print(f"{error!r}. Connecting again.", file=sys.stderr)
        time.sleep(pause)


def move_for(match: dict[str, Any]) -> dict[str, Any]:
    move = choose(match["view"], match["legal_moves"])
    return {"match": match["id"], "turn": match["turn"], "move": move}


def stop_unless_temporary(status: int, detail: str) -> None:
    if status < 500 and status not in (408, 429):
        sys.exit(f"The server answered {status}: {detail!r}")


if __name__ == "__main__":
    if not (URL.startswith(("http://", "https://")) and KEY):
        sys.exit("Set KORTBORD_URL, such as http://127.0.0.1:8000, and KORTBORD_KEY.")
    if sys.argv[2:] or not all(argument.isdecimal() for argument in sys.argv[1:]):
        sys.exit("The only argument is a number of matches.")
    try:
        for match in islice(play(), int(sys.argv[1]) if sys.argv[1:] else None):
            print(match["id"], json.dumps(match["result"]), flush=True)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
