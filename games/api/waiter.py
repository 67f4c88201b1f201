"""What the web server does for a request after its view has returned.

A view never waits on its thread. It returns a `PendingResponse` with a coroutine, which the server
runs on the event loop. That coroutine uses a `RequestWaiter` to sleep and to reach the database.
"""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import TypeVar
from uuid import UUID

from asgiref.sync import async_to_sync, sync_to_async
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from games.models import Match

SCOPE_KEY = "kortbord.waiter"

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Finish = Callable[[], Awaitable[HttpResponseBase]]


class PendingResponse(HttpResponse):
    """A placeholder for the response from `finish`. It collects the middleware's headers."""

    def __init__(self, finish: Finish) -> None:
        super().__init__()
        self.finish = finish


class RunAgain(Exception):
    """Raised by a `PendingResponse`'s coroutine, to have the request handled from the start."""


class RequestWaiter:
    """The base waiter, used by the test client. Unlike the gateway's, it never batches or waits."""

    def __init__(self) -> None:
        self.committed_turns: dict[UUID, Match] = {}
        """Matches in which this process's own commits have given the watched player its turn."""
        self.has_other_news = False
        """Whether a wake-up has come for a change that `committed_turns` does not show."""
        self.seconds_waited = 0.0

    def defer(self, finish: Finish) -> HttpResponseBase:
        """The response for a view to return when `finish` will produce the real one."""
        return async_to_sync(finish)()

    async def run(self, work: Callable[[], Outcome]) -> Outcome:
        """Call a function on a thread, where it may use the database."""
        return await sync_to_async(work)()

    async def run_blocking(self, work: Callable[[], Outcome], rows: Hashable) -> Outcome:
        """As `run`, for work that may wait long for a lock on these rows.

        It uses no thread that serves moves, and calls for the same rows run one at a time.
        """
        return await self.run(work)

    async def share(
        self, work: Callable[[list[Item]], Sequence[Outcome]], item: Item, size: int = 1
    ) -> Outcome:
        """As `run`, with one call for the items of all requests that ask for the same `work`."""
        return (await self.run(lambda: work([item])))[0]

    def watch(self, topic: str) -> None:
        """Subscribe to a topic. Do so before reading, or a change in between is missed."""

    def wake(self, turns: Sequence[Match] = ()) -> None:
        """End the current or the next wait. Without `turns`, the news must be read again."""

    def admit(self, holder: str) -> None:
        """Count this among the holder's waiting polls and sockets. Raises if it has too many."""

    def may_wait(self, seconds: float, holder: str) -> bool:
        """Whether the request is less than `seconds` old. Raises if too many polls are waiting."""
        return False

    async def wait(self, seconds: float) -> None:
        """Sleep until a wake-up, or until the request is `seconds` old."""


def waiter_of(request: HttpRequest) -> RequestWaiter:
    waiter: RequestWaiter | None = request.META.get("asgi.scope", {}).get(SCOPE_KEY)
    return waiter or RequestWaiter()
