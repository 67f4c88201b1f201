"""A view's half of a long poll. The view never waits: it asks the server to, and runs again."""

from collections.abc import Callable
from dataclasses import dataclass

from rest_framework import serializers
from rest_framework.request import Request

from players.api.common.inputs import Input

SCOPE_KEY = "kortbord.poll"
LONGEST_WAIT = 30


@dataclass
class Poll:
    """Lasts as long as the request, over every run of its view."""

    watch: Callable[[str], None]
    """Subscribe to a topic. Do so before reading, or a change in between is missed."""
    wait: float = 0
    """Set by a view with nothing to tell: for how many seconds its client will wait."""
    cursor: int | None = None
    """Where the view's first run stood."""


def poll_of(request: Request) -> Poll:
    """Under a server that cannot wait, such as the test client's, a poll is answered at once."""
    poll: Poll | None = request.META.get("asgi.scope", {}).get(SCOPE_KEY)
    return poll or Poll(watch=lambda topic: None)


class WaitQuery(Input):
    wait = serializers.FloatField(
        default=0,
        min_value=0,
        help_text=f"Seconds to wait when there is nothing to tell; {LONGEST_WAIT} at most.",
    )

    def validate_wait(self, seconds: float) -> float:
        return min(LONGEST_WAIT, seconds)
