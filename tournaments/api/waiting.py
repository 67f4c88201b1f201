from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from games.api.polling import PollingEndpoint, WaitQuery
from tournaments.models import Competition, Tournament
from tournaments.services import statuses

Watched = TypeVar("Watched", Tournament, Competition)


class StatusEndpoint(PollingEndpoint):
    """One whose `?wait=` waits for a change of status."""

    query_class = WaitQuery
    _first_status = ""

    def once_changed(self, find: Callable[[UUID], Watched], id: UUID) -> Watched:
        """What is over will not change again, and so is shown at once."""
        self.waiter.watch(statuses.topic_of(id))
        found = find(id)
        self._first_status = self._first_status or found.status
        if found.status == self._first_status and not found.is_over:
            self.wait_for_news(self.query["wait"])
        return found
