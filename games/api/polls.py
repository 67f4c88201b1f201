"""The long polls: for a player's turns, and for a match's events."""

from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.news import NewsEndpoint, NewsSerializer
from games.api.polling import PollingEndpoint, WaitQuery
from games.api.schema import EventField, ForfeitsField
from games.api.serializers import ResultField
from games.models import GameMissing, MatchStatus
from games.services import events, loading, wakeups
from players.common.api.schema import operation
from players.common.refusals import NotFound


class EventsQuery(WaitQuery):
    after = serializers.IntegerField(
        default=0, min_value=0, help_text="How many moves you already know of."
    )


class EventsSerializer(serializers.Serializer[Any]):
    game = serializers.CharField()
    events = serializers.ListField(child=EventField())
    status = serializers.ChoiceField(MatchStatus.choices)
    forfeits = ForfeitsField()
    result = ResultField()


class Turns(NewsEndpoint):
    @operation("poll_turns", returns=NewsSerializer)
    def get(self, request: Request) -> Any:
        """One long poll for all your matches: up to 100 to move in, and those that have ended."""
        self.watch_for_news()
        return self.later(self._answer)

    async def _answer(self) -> Response:
        return Response(await self.news(self.query["wait"]))


class Events(PollingEndpoint):
    query_class = EventsQuery

    @operation("poll_events", returns=EventsSerializer, refuses=[NotFound, GameMissing])
    def get(self, request: Request, id: UUID) -> Response:
        """The moves after the first `after`, with what the whole table saw follow each."""
        self.waiter.watch(wakeups.match_topic(id))
        match = loading.get_match(id)
        news = events.events_for(self.caller, match, self.query["after"])
        if not news and not match.is_over:
            self.wait_for_news(self.query["wait"])
        state = {"status": match.status, "forfeits": match.forfeits, "result": match.result}
        return self.show(EventsSerializer, {"game": match.game, "events": news, **state})
