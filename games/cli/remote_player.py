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
from games.client.play_channel import PlayChannel
from games.client.play_socket import PendingTurn
from games.client.transport import Json, Log, Transport
from players.common.text import one_line

BATCH_SECONDS = 0.25
"""After thinking this long, send the moves so far and ask again what is most urgent."""

IDLE_SECONDS = 0.25
"""The least time from a request that achieved nothing to the next."""

MOST_MOVES = 100
"""As many as the server takes together."""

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
        wants_history = isinstance(bot, StatefulBot) and bot.wants_history
        self._channel = PlayChannel(server, lambda text: log(one_line(text)), wants_history)

    def play(self) -> Iterator[list[Json]]:
        """Play for as long as it is iterated, yielding the newly ended matches of each answer."""
        update = self._channel.exchange([])
        self._warn_of_account_key()
        yield self._take_endings(update.ended)
        while True:
            moves, began = self._think(update.turns), time.monotonic()
            update = self._channel.exchange(moves)
            moved = self._any_taken(moves, update.results)
            yield (ended := self._take_endings(update.ended))
            if not (moved or ended or (update.turns and not moves)):
                # Do not hammer a server that refuses every move, or that will not wait.
                time.sleep(max(0, began + IDLE_SECONDS - time.monotonic()))

    def close(self) -> None:
        self._channel.close()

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

    def _take_endings(self, reported: list[Json]) -> list[Json]:
        ended = [match for match in reported if self._is_news(match["id"])]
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

    def _think(self, turns: list[PendingTurn]) -> list[Json]:
        moves, began = [], time.monotonic()
        for match, arrived in turns[:MOST_MOVES]:
            move = self._choose(match, time.monotonic() - arrived)
            moves.append({"match": match["id"], "turn": match["turn"], "move": move})
            if time.monotonic() >= began + BATCH_SECONDS:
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

    def _any_taken(self, moves: list[Json], results: list[Json]) -> bool:
        """Whether the server has accepted any of the moves. It logs those that were refused."""
        for move, result in zip(moves, results, strict=False):
            if result["status"] != 200:
                refusal = (
                    f"{move['move']!r} was refused in {move['match']} at turn {move['turn']} "
                    f"({result.get('code', result['status'])}). {result.get('detail', '')}"
                )
                self._log(one_line(refusal))
        return any(result["status"] == 200 for result in results)
