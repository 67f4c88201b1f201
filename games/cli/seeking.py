"""Keeping a player's seeks alive for as long as `connect` runs."""

import time
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote

from games.client.errors import ClientError, Refused
from games.client.transport import Json, Log, Transport

TTL_SECONDS, RENEW_SECONDS = 90, 20
"""The seeks expire by themselves, so that a command that is killed leaves none behind."""


class SeekRenewer:
    def __init__(
        self, server: Transport, games: Sequence[str], seats: int | None, at_once: int, log: Log
    ) -> None:
        self._server, self._log = server, log
        self._wanted: list[Json] = [
            {"game": game, "seats": seats or self._fewest_seats(game), "at_once": at_once}
            for game in dict.fromkeys(games)
        ]
        self._ids: list[str] = []
        self._renew_at = 0.0

    def renew(self) -> None:
        """Send the seeks again if that is due. The first call creates them."""
        if time.monotonic() < self._renew_at:
            return
        is_first, self._renew_at = not self._ids, time.monotonic() + RENEW_SECONDS
        for number, wanted in enumerate(self._wanted):
            seek = self._send(wanted | {"ttl_seconds": TTL_SECONDS})
            self._ids[number : number + 1] = [seek["id"]]
            if is_first:
                self._log(f"{seek['player']} seeks {seek['game']} with {seek['seats']} seats.")

    def delete(self, server: Transport) -> None:
        """`server` should give up at once if it gets no answer."""
        with suppress(ClientError):
            for id in self._ids:
                server.request("DELETE", f"seeks/{id}/")

    def _fewest_seats(self, game: str) -> int:
        return int(min(self._server.get(f"games/{quote(game, safe='')}/")["seats"]))

    def _send(self, seek: Json) -> Json:
        try:
            return self._server.request("POST", "seeks/", json=seek, repeatable=True)
        except Refused as refusal:
            if refusal.code == "not_found":
                raise ClientError("This server is too old for --seek.") from None
            raise
