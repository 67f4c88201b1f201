"""Playing a remote player's turns, in all of its matches, until told to stop."""

import secrets
import time
import traceback
from collections import OrderedDict
from collections.abc import Iterator

from games.bots.bot import Bot, BotFailure, rng_seed
from games.cli.output import describe_fault
from games.client.transport import Json, Log, Transport
from players.common.text import one_line

WAIT_SECONDS = 10
"""How long a poll waits. A connection that died silently is replaced within a 30-second clock."""

PATIENCE_SECONDS = 10.0
"""How long the server may be silent, beyond any wait that it was asked for."""

BATCH_SECONDS = 0.25
"""After thinking this long, send the moves so far and ask again what is most urgent."""

IDLE_SECONDS = 0.25
"""The least time from a poll that brought nothing to the next."""

REMEMBERED_MATCHES = 100_000


class RemotePlayer:
    def __init__(self, server: Transport, bot: Bot, log: Log) -> None:
        self._server = server
        self._bot = bot
        self._log = log
        # Goes into the bot's seeds, which an opponent could foresee from the match's id alone.
        self._secret = secrets.token_hex(16)
        self._ended: OrderedDict[str, None] = OrderedDict()

    def play(self) -> Iterator[list[Json]]:
        """Play for as long as it is iterated, yielding the newly ended matches after each poll."""
        # The first poll does not wait, so that a bad key shows at once and no ending is missed.
        wait, cursor = 0, None
        while True:
            began = time.monotonic()
            news = self._poll(wait, cursor)
            ended = [match for match in news["ended"] if self._is_news(match["id"])]
            yield ended
            moved = bool(news["turns"]) and self._send(self._think(news["turns"]))
            if wait and not (moved or ended):
                # Do not hammer a server that refuses every move, or that will not wait.
                time.sleep(max(0, began + IDLE_SECONDS - time.monotonic()))
            wait, cursor = WAIT_SECONDS, news["cursor"]

    def _poll(self, wait: int, cursor: str | None) -> Json:
        return self._server.request(
            "GET",
            "turns/",
            params={"wait": str(wait)} | ({} if cursor is None else {"since": cursor}),
            expect=["turns", "ended", "cursor"],
            seconds=wait + PATIENCE_SECONDS,
        )

    def _is_news(self, match_id: str) -> bool:
        """Whether this ending is heard of for the first time. The server may report it again."""
        if match_id in self._ended:
            return False
        self._ended[match_id] = None
        if len(self._ended) > REMEMBERED_MATCHES:
            self._ended.popitem(last=False)
        return True

    def _think(self, turns: list[Json]) -> list[Json]:
        moves, stop = [], time.monotonic() + BATCH_SECONDS
        for match in turns:
            moves.append({"match": match["id"], "turn": match["turn"], "move": self._choose(match)})
            if time.monotonic() >= stop:
                break
        return moves

    def _choose(self, match: Json) -> str:
        view, legal_moves = match["view"], match["legal_moves"]
        seed = rng_seed(self._secret + match["id"], match["seat"], match["turn"])
        try:
            return self._bot(view, legal_moves, seed)
        except BotFailure as failure:
            reason = str(failure)
        except Exception:
            reason = traceback.format_exc()
        first: str = legal_moves[0]
        heading = f"The bot failed in {match['id']} at turn {match['turn']}. Playing {first!r}."
        self._log(describe_fault(one_line(heading), reason, view, legal_moves))
        return first

    def _send(self, moves: list[Json]) -> bool:
        """Whether any move was taken. A turn that is still open comes back with the next poll."""
        results = self._server.request(
            "POST",
            "moves/",
            json={"moves": moves},
            repeatable=True,
            expect=["results"],
            seconds=PATIENCE_SECONDS,
        )["results"]
        for move, result in zip(moves, results, strict=False):
            if result["status"] != 200:
                refusal = (
                    f"{move['move']!r} was refused in {move['match']} at turn {move['turn']} "
                    f"({result.get('code', result['status'])}). {result.get('detail', '')}"
                )
                self._log(one_line(refusal))
        return any(result["status"] == 200 for result in results)
