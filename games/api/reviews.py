from uuid import UUID

from django.http import HttpResponse
from rest_framework.request import Request

from games.api.polling import PollingEndpoint
from games.refusals import ReviewNotReady
from games.services import reviews

WAIT_SECONDS = 10


class MatchReview(PollingEndpoint):
    """A finished match's review, for the match's page. It is not part of the public API."""

    schema = None

    def get(self, request: Request, id: UUID) -> HttpResponse:
        self.waiter.watch(reviews.topic_of(id))
        if content := reviews.get_or_request(id):
            return HttpResponse(content, "application/json")
        self.wait_for_news(WAIT_SECONDS)
        raise ReviewNotReady
