"""A fast path for the two requests that a remote bot repeats: moves and turns."""

from collections.abc import Sequence
from typing import IO, Any

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import resolve

from config.middleware import GetResponse
from config.web import bodies
from config.web.messages import Message
from config.web.responses import WsgiResponse
from players.api.authentication import FOUND_KEYS
from players.services.keys import find_keys

PLAYING_PATHS = ("/api/v1/moves/", "/api/v1/turns/")
FAST_PATH_BYTES = 1 << 14
"""Enough for a full batch of moves."""


def takes_fast_path(scope: Message, body_bytes: int) -> bool:
    """Whether a request can take the fast path: one of `PLAYING_PATHS`, small, and with a key.

    Its view only validates it, and defers the rest of the work.
    """
    return scope["path"] in PLAYING_PATHS and body_bytes <= FAST_PATH_BYTES and bool(_token(scope))


def run_views(requests: Sequence[tuple[Any, Message, IO[bytes]]]) -> list[WsgiResponse | None]:
    """Run the views of fast-path requests in sequence, after one query for all their keys.

    A request whose key is not found gets None, and then takes the normal path.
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


def skip_page_middleware(get_response: GetResponse) -> GetResponse:
    """Skip the later middleware, which is for sessions and pages, for a bot's keyed requests."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        has_key = request.path_info in PLAYING_PATHS and request.META.get("HTTP_AUTHORIZATION")
        if not has_key or bodies.check_of(request):
            return get_response(request)
        request.resolver_match = resolve(request.path_info)
        response: HttpResponseBase = request.resolver_match.func(request)
        return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return middleware


def _token(scope: Message) -> str:
    header: bytes = dict(scope["headers"]).get(b"authorization", b"")
    return header.decode("latin1").removeprefix("Bearer ")
