"""A view's half of a long poll. The view never waits: it asks the server to, and runs again."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest
from rest_framework import serializers
from rest_framework.request import Request

from players.api.endpoint import Endpoint
from players.common.api.inputs import Input
from players.models import Key

SCOPE_KEY = "kortbord.poll"
LONGEST_WAIT = 30


@dataclass
class Poll:
    """What the gateway and a polling view tell each other, over every run of the view."""

    watch: Callable[[str], None] = lambda topic: None
    """Subscribe to a topic. Do so before reading, or a change in between is missed."""
    take_place: Callable[[str], None] = lambda holder: None
    """Count this poll among its holder's waiting ones. Refuses if those are too many."""
    first_run: bool = True
    wait: float = 0
    """Set by a view with nothing to tell: for how many seconds its client will wait."""
    cursor: int | None = None
    """Where the view's first run stood."""
    status: str = ""
    """What its first run found, if it waits for that to change."""


def poll_of(request: HttpRequest) -> Poll:
    """The request's poll. Without the gateway, as under the test client, it never waits."""
    poll: Poll | None = request.META.get("asgi.scope", {}).get(SCOPE_KEY)
    return poll or Poll()


class WaitQuery(Input):
    wait = serializers.FloatField(
        default=0,
        min_value=0,
        help_text=f"Seconds to wait when there is nothing to tell; {LONGEST_WAIT} at most.",
    )

    def validate_wait(self, seconds: float) -> float:
        return min(LONGEST_WAIT, seconds)


class PollingEndpoint(Endpoint):
    @property
    def poll(self) -> Poll:
        return poll_of(self.request)

    def check_throttles(self, request: Request) -> None:
        if self.poll.first_run:
            super().check_throttles(request)

    def wait_for_news(self, seconds: float) -> None:
        """Have this answer dropped and the view run again, at a wake-up or after this long."""
        if not seconds:
            return
        key, account = self.request.auth, self.caller.account
        self.poll.take_place(key.digest if isinstance(key, Key) else f"{account} {self.address}")
        self.poll.wait = seconds
