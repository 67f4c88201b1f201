"""Endpoints that answer later: after a shared commit, or when there is news."""

from collections.abc import Awaitable, Callable
from functools import cached_property, partial
from typing import Any

from django.core.handlers.exception import response_for_exception
from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.waiter import RequestWaiter, waiter_of
from players.api.endpoint import Endpoint
from players.common.api.inputs import Input
from players.models import Key

LONGEST_WAIT = 30


class WaitQuery(Input):
    wait = serializers.FloatField(
        default=0,
        min_value=0,
        help_text=f"Seconds to wait when there is nothing to tell; {LONGEST_WAIT} at most.",
    )

    def validate_wait(self, seconds: float) -> float:
        return min(LONGEST_WAIT, seconds)


class NoNews(Exception):
    """Raised by a handler that has nothing to return yet, so that the request waits."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class PollingEndpoint(Endpoint):
    @cached_property
    def waiter(self) -> RequestWaiter:
        return waiter_of(self.request)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Skip DRF's parsing of `Accept` in the usual case, a request for JSON."""
        is_plain = request.META.get("HTTP_ACCEPT", "*/*") in ("*/*", JSONRenderer.media_type)
        if is_plain and "format" not in request.query_params:
            return JSONRenderer(), JSONRenderer.media_type
        return super().perform_content_negotiation(request, force)

    def later(self, answer: Callable[..., Awaitable[Any]], *arguments: object) -> Any:
        """Defer the response to a coroutine. Its errors are handled like a handler's."""
        return self.waiter.defer(partial(self._finish, partial(answer, *arguments)))

    def may_wait(self, seconds: float) -> bool:
        key, account = self.request.auth, self.caller.account
        holder = key.digest if isinstance(key, Key) else f"{account} {self.address}"
        return self.waiter.may_wait(seconds, holder)

    def wait_for_news(self, seconds: float) -> None:
        """Raise `NoNews`, so that `get` runs again after a wake-up. Returns if the time is up."""
        if self.may_wait(seconds):
            raise NoNews(seconds)

    def handle_exception(self, error: Exception) -> Any:
        if isinstance(error, NoNews):
            return self.later(self._get_after_waiting, error.seconds)
        return super().handle_exception(error)

    async def _get_after_waiting(self, seconds: float) -> Any:
        while True:
            await self.waiter.wait(seconds)
            try:
                return await self.waiter.run(self._get_again)
            except NoNews:
                continue

    def _get_again(self: Any) -> Any:
        self.identify_again()
        return self.get(self.request, **self.kwargs)

    async def _finish(self, answer: Callable[[], Awaitable[Any]]) -> HttpResponseBase:
        """Await the response and finalize it, with DRF's and then Django's error handling."""
        try:
            try:
                response = await answer()
            except Exception as error:
                response = self.handle_exception(error)
            final: HttpResponseBase = self.finalize_response(self.request, response)
            return final.render() if isinstance(final, Response) else final
        except Exception as error:
            return response_for_exception(self.request._request, error)
