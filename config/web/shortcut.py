"""The two requests that a remote bot makes over and over, and their shorter way to the view."""

from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import resolve

from config.middleware import GetResponse
from config.web import bodies
from config.web.messages import Message

PLAYING_PATHS = ("/api/v1/moves/", "/api/v1/turns/")
BRIEF_BYTES = 1 << 14
"""Enough for a full batch of moves."""


def is_brief(scope: Message, body_bytes: int) -> bool:
    """Whether it is one of them, with a key. Its view only checks it, and leaves the rest."""
    is_playing = scope["path"] in PLAYING_PATHS and body_bytes <= BRIEF_BYTES
    return is_playing and b"authorization" in dict(scope["headers"])


def straight_to_the_view(get_response: GetResponse) -> GetResponse:
    """Spare one that has a key the middleware after this, which is for sessions and pages."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        has_key = request.path_info in PLAYING_PATHS and request.META.get("HTTP_AUTHORIZATION")
        if not has_key or bodies.admission_of(request):
            return get_response(request)
        request.resolver_match = resolve(request.path_info)
        response: HttpResponseBase = request.resolver_match.func(request)
        return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return middleware
