"""Finding the keys of many requests in one query, for the two routes that a remote bot repeats."""

from collections.abc import Sequence
from typing import IO, Any

from django.db import Error as DatabaseError

from config.web.messages import Message
from config.web.responses import WsgiResponse
from players.api.authentication import FOUND_KEYS
from players.services.keys import find_keys

PLAYING_PATHS = ("/api/v1/moves/", "/api/v1/turns/")
MOST_BYTES = 1 << 14
"""Enough for a full batch of moves."""


def can_share(scope: Message, body_bytes: int) -> bool:
    """Whether a request can share the query: one of `PLAYING_PATHS`, small, and with a key.

    Its view only validates it, and defers the rest of the work.
    """
    return scope["path"] in PLAYING_PATHS and body_bytes <= MOST_BYTES and bool(_token(scope))


def run_views(requests: Sequence[tuple[Any, Message, IO[bytes]]]) -> list[WsgiResponse | None]:
    """Run the views of such requests in sequence, after one query for all their keys.

    A request whose key is not found gets None, and is then handled on its own.
    """
    tokens = [_token(scope) for _application, scope, _body in requests]
    try:
        found = find_keys(tokens)
    except DatabaseError:
        found = {}
    return [
        WsgiResponse(application, scope | {FOUND_KEYS: found}, body) if token in found else None
        for token, (application, scope, body) in zip(tokens, requests, strict=True)
    ]


def _token(scope: Message) -> str:
    header: bytes = dict(scope["headers"]).get(b"authorization", b"")
    return header.decode("latin1").removeprefix("Bearer ")
