"""Playing a remote player's turns, in all of its matches, until told to stop."""

import math
import secrets
import time
from collections import OrderedDict
from collections.abc import Iterator

from games.arena.faults import describe_fault
from games.bots.bot import Bot, BotFailure, StatefulBot, ask, context_id, rng_seed
from games.cli.remote_context import RemoteSeatContext
from games.client.errors import Refused
from games.client.transport import Json, Log, Transport
from players.common.text import one_line

WAIT_SECONDS = 10
"""How long a poll waits. A connection that died silently is replaced within a 30-second clock."""

TIMEOUT_SECONDS = 10.0
"""How long the server may be silent, beyond any wait that it was asked for."""

BATCH_SECONDS = 0.25
"""After thinking this long, send the moves so far and ask again what is most urgent."""

IDLE_SECONDS = 0.25
"""The least time from a request that achieved nothing to the next."""

REMEMBERED_MATCHES = 100_000


class RemotePlayer:
    def __init__(
        self, server: Transport, bot: Bot, log: Log, most_seconds: float = math.inf
    ) -> None:
        """`most_seconds` caps the time for a move that the bot's clock shows."""
        self._most_seconds = most_seconds
        self._server = server
        self._bot = bot
        self._log = log
        # Goes into the bot's seeds, which an opponent could foresee from the match's id alone.
        self._secret = secrets.token_hex(16)
        self._ended: OrderedDict[str, None] = OrderedDict()
        self._contexts: dict[tuple[str, int], RemoteSeatContext] = {}
        self._asks_for_events = isinstance(bot, StatefulBot) and bot.wants_history
        self._moves_bring_news = True

    def play(self) -> Iterator[list[Json]]:
        """Play for as long as it is iterated, yielding the newly ended matches of each answer."""
        # The first poll does not wait, so that a bad key shows at once and no ending is missed.
        news = self._poll(0, None)
        self._warn_of_account_key()
        yield self._take_endings(news)
        while True:
            moves, began = self._think(news["turns"]), time.monotonic()
            answer = self._send(moves, news["cursor"]) if moves else {}
            moved = self._any_taken(moves, answer.get("results", []))
            news = answer if "cursor" in answer else self._poll(WAIT_SECONDS, news["cursor"])
            yield (ended := self._take_endings(news))
            if not (moved or ended or (news["turns"] and not moves)):
                # Do not hammer a server that refuses every move, or that will not wait.
                time.sleep(max(0, began + IDLE_SECONDS - time.monotonic()))

    def _warn_of_account_key(self) -> None:
        """Log whose turns an account key plays, because they may include its owner's own."""
        try:
            players = list(self._server.each("players/", mine="true"))
        except Refused:
            return  # A player's key may not list the account's players.
        names = ", ".join(player["name"] for player in players if player["kind"] == "remote")
        warning = (
            "This is an account key, so the bot plays for every remote player of the account, "
            f"also in matches that you have open in a browser. They are: {names or 'none yet'}. "
            "To play for one player only, use that player's key."
        )
        self._log(one_line(warning, limit=4000))

    def _query(self, wait: int, cursor: str | None) -> dict[str, str]:
        query = {"wait": str(wait)} | ({} if cursor is None else {"since": cursor})
        return query | ({"events": "true"} if self._asks_for_events else {})

    def _poll(self, wait: int, cursor: str | None) -> Json:
        try:
            return self._server.request(
                "GET",
                "turns/",
                params=self._query(wait, cursor),
                expect=["turns", "ended", "cursor"],
                seconds=wait + TIMEOUT_SECONDS,
            )
        except Refused as refusal:
            if not (self._asks_for_events and refusal.code == "invalid"):
                raise
        self._asks_for_events = False  # An older server is asked for each match's events instead.
        return self._poll(wait, cursor)

    def _context(self, match: Json) -> RemoteSeatContext:
        id, seat = key = match["id"], match["seat"]
        if key not in self._contexts:
            self._contexts[key] = RemoteSeatContext(
                id=context_id(id, seat),
                process_index=seat if match.get("duplicate_deal") else 0,
                server=self._server,
                match=id,
            )
        self._contexts[key].hear(match)
        return self._contexts[key]

    def _take_endings(self, news: Json) -> list[Json]:
        ended = [match for match in news["ended"] if self._is_news(match["id"])]
        for match in ended:
            for seat in range(len(match["players"])):
                if context := self._contexts.pop((match["id"], seat), None):
                    context.has_ended = True
        return ended

    def _is_news(self, match_id: str) -> bool:
        """Whether this ending is heard of for the first time. The server may report it again."""
        if match_id in self._ended:
            return False
        self._ended[match_id] = None
        if len(self._ended) > REMEMBERED_MATCHES:
            self._ended.popitem(last=False)
        return True

    def _think(self, turns: list[Json]) -> list[Json]:
        moves, heard = [], time.monotonic()
        for match in turns:
            move = self._choose(match, time.monotonic() - heard)
            moves.append({"match": match["id"], "turn": match["turn"], "move": move})
            if time.monotonic() >= heard + BATCH_SECONDS:
                break
        return moves

    def _choose(self, match: Json, age: float) -> str:
        """The move for a turn that the server reported `age` seconds ago."""
        view, legal_moves = match["view"], match["legal_moves"]
        seed = rng_seed(self._secret + match["id"], match["seat"], match["turn"])
        context, left = self._context(match), match.get("seconds_left")
        if left is not None:
            context.move_seconds = min(max(0.0, round(left - age, 3)), self._most_seconds)
        try:
            return ask(self._bot, view, legal_moves, seed, context)
        except BotFailure as failure:
            reason = str(failure)
        first: str = legal_moves[0]
        heading = f"The bot failed in {match['id']} at turn {match['turn']}. Playing {first!r}."
        self._log(describe_fault(one_line(heading), reason, view, legal_moves))
        return first

    def _send(self, moves: list[Json], cursor: str) -> Json:
        """Make the moves, and wait for the news in the same request if the server can."""
        query = self._query(WAIT_SECONDS, cursor) if self._moves_bring_news else {}
        try:
            return self._server.request(
                "POST",
                "moves/",
                params=query,
                json={"moves": moves},
                repeatable=True,
                expect=["results"],
                seconds=TIMEOUT_SECONDS + (WAIT_SECONDS if query else 0),
            )
        except Refused as refusal:
            if not (query and refusal.code == "invalid"):
                raise
        self._moves_bring_news = False  # An older server has refused the query, and made no move.
        return self._send(moves, cursor)

    def _any_taken(self, moves: list[Json], results: list[Json]) -> bool:
        """Log the refused ones. A turn that is still open comes back with the news."""
        for move, result in zip(moves, results, strict=False):
            if result["status"] != 200:
                refusal = (
                    f"{move['move']!r} was refused in {move['match']} at turn {move['turn']} "
                    f"({result.get('code', result['status'])}). {result.get('detail', '')}"
                )
                self._log(one_line(refusal))
        return any(result["status"] == 200 for result in results)
