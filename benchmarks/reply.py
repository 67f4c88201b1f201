"""How soon a hosted bot answers a remote player's move, beside the first release."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from benchmarks.baseline import alternate, compare_rounds, first_release
from benchmarks.deployment import Deployment, deployed

REPLIES = 150
ROUNDS = 5
THINKING_SECONDS = 0.03
"""The player's, so that the server has come to rest before each move."""

Json = dict[str, Any]


class Opponent:
    """A remote player that plays LAMA against `careful`."""

    def __init__(self, deployment: Deployment) -> None:
        self._owner = deployment.admin()
        self._client = self._owner.new_player("live")

    def in_one_request(self, move: Json, query: str) -> Json:
        news: Json = self._client.post(f"moves/?{query}", moves=[move])
        return news

    def post_then_poll(self, move: Json, query: str) -> Json:
        self._client.post("moves/", moves=[move])
        news: Json = self._client.get(f"turns/?{query}")
        return news

    def replies(self, send: "Send", count: int = REPLIES) -> list[float]:
        """Milliseconds from sending a move until the position after the bot's answer is back."""
        found: list[float] = []
        while len(found) < count:
            query = f"wait=30&since={self._client.get('turns/')['cursor']}"
            self._owner.post("matches/", game="lama", players=["live", "careful"])
            news = self._client.get(f"turns/?{query}")
            while not news["ended"]:
                [match] = news["turns"]
                move = {"match": match["id"], "turn": match["turn"]}
                time.sleep(THINKING_SECONDS)
                sent = time.perf_counter()
                news = send(self, move | {"move": match["legal_moves"][0]}, query)
                if news["turns"] and news["turns"][0]["turn"] > match["turn"] + 1:
                    found.append(1000 * (time.perf_counter() - sent))
        return found


Send = Callable[[Opponent, Json, str], Json]


def median_reply(opponent: Opponent, send: Send) -> float:
    return median(opponent.replies(send))


def main() -> None:
    for setup in ("embedded", "production"):
        with (
            first_release() as release,
            deployed(production=setup == "production") as today,
            deployed(production=setup == "production", **release) as first,
        ):
            sides = [
                partial(median_reply, Opponent(today), Opponent.in_one_request),
                partial(median_reply, Opponent(first), Opponent.post_then_poll),
            ]
            ours, theirs = alternate(sides, ROUNDS)
            compare_rounds(f"The median reply, {setup}", ours, theirs, "ms")


if __name__ == "__main__":
    main()
