"""Large request bodies. Only an upload may have one, and only after authentication."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import Resolver404, resolve

from config.errors import page_response
from games.services import sandboxes, uploads
from players.api.authentication import identify
from players.common.refusals import BodyTooLarge, Refusal, Throttled
from players.models import Account

SCOPE_KEY = "kortbord.large_body"
UPLOAD_FORMS = ("hand-in", "competition-hand-in", "competition-baseline")
UPLOAD_ROUTES = (*UPLOAD_FORMS, "versions-api", "baselines-api")
MOST_CONCURRENT_UPLOADS = 2
"""How many large bodies an account may send to one web process at the same time."""


@dataclass
class LargeBodyCheck:
    """Asks Django whether a large body is allowed. If so, the middleware sets `account`."""

    length: int
    """The declared length, or 0 if there is none."""
    account: int | None = None


def most_upload_bytes() -> int:
    return uploads.most_bytes() + int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def check_of(request: HttpRequest) -> LargeBodyCheck | None:
    check: LargeBodyCheck | None = request.META.get("asgi.scope", {}).get(SCOPE_KEY)
    return check


def admit_large_bodies(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Middleware that answers a `LargeBodyCheck`, without reading the request's body."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if (check := check_of(request)) is None:
            return get_response(request)
        try:
            check.account = _uploader(request, check.length).pk
        except Refusal as refusal:
            if isinstance(refusal, BodyTooLarge) and _is_from_an_upload_form(request):
                messages.error(request, f"Nothing was handed in. {refusal.detail}")
                return HttpResponseRedirect(request.get_full_path())
            return page_response(request, refusal)
        return HttpResponse()

    return middleware


def _uploader(request: HttpRequest, length: int) -> Account:
    if request.method != "POST" or _route(request) not in UPLOAD_ROUTES:
        raise BodyTooLarge(
            f"A body may have {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes at most."
        )
    account = identify(request).manager()
    sandboxes.check_uploads_are_taken()
    if length > most_upload_bytes():
        raise uploads.too_large()
    return account


def _is_from_an_upload_form(request: HttpRequest) -> bool:
    return _route(request) in UPLOAD_FORMS and "text/html" in request.headers.get("Accept", "")


def _route(request: HttpRequest) -> str | None:
    try:
        return resolve(request.path_info).url_name
    except Resolver404:
        return None


class LargeBodies:
    """Stores large bodies on disk, and counts them by account. Use it from the event loop."""

    def __init__(self) -> None:
        self._under_way: Counter[int] = Counter()

    @contextmanager
    def file_for(self, account: int) -> Iterator[IO[bytes]]:
        if self._under_way[account] >= MOST_CONCURRENT_UPLOADS:
            raise Throttled(
                f"An account may send {MOST_CONCURRENT_UPLOADS} uploads at once.", retry_after=5
            )
        self._under_way[account] += 1
        try:
            with TemporaryFile() as file:
                yield file
        finally:
            self._under_way -= Counter([account])
