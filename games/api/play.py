"""Playing over a WebSocket: `POST /moves/` and `GET /turns/` on one connection."""

import time
from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from io import StringIO
from typing import Any, Self
from uuid import UUID

from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.views import APIView

from games.api.moves import MoveList, make_listed_moves
from games.api.news import CursorField, show_news
from games.api.waiter import RequestWaiter
from games.services import moves, turns
from players.common.api.inputs import Flag, Input, Text
from players.common.api.parser import JsonObjectParser
from players.common.rates import spend_together
from players.common.refusals import Invalid, NotAuthenticated, Throttled
from players.models import Key
from players.models.player import ONLINE_FOR
from players.services import keys, presence
from players.services.caller import Caller
from players.services.limits import account_rate, request_rate

PRESENCE_SECONDS = ONLINE_FOR.total_seconds() / 2


class Handshake(APIView):
    """Agrees to open a socket. The key comes in the first message, so no cookie is ever read."""

    authentication_classes = ()
    schema = None

    def get(self, request: Request) -> HttpResponse:
        request_rate(None, request.META["REMOTE_ADDR"]).spend()
        if request.META.get("asgi.scope", {}).get("type") != "websocket":
            raise Invalid({"Upgrade": ["This address needs a WebSocket. A proxy may remove it."]})
        return HttpResponse(status=HTTPStatus.SWITCHING_PROTOCOLS)


class FirstMessage(Input):
    key = Text(max_length=200)
    since = CursorField(allow_null=True)
    events = Flag(default=False)


class PlayConnection:
    """What one client has been sent, and the answers to its messages."""

    def __init__(self, waiter: RequestWaiter, key: Key, greeting: dict[str, Any]) -> None:
        self.key_id = key.pk
        self._waiter, self._caller = waiter, Caller(key.account, key.player)
        self._secret, self._with_events = greeting["key"], greeting["events"]
        self._cursor: int | None = greeting.get("since")
        self._sent_turns: dict[UUID, int] = {}
        self._is_new, self._present_until = True, 0.0

    @classmethod
    async def open(cls, waiter: RequestWaiter, text: str) -> Self:
        """Check the client's first message, and subscribe to its news."""
        if "key" not in (message := _parse(text)):
            raise NotAuthenticated('The first message must have a key: {"key": KEY}.')
        greeting = FirstMessage.read(message)
        key = await waiter.run(partial(keys.find_key, greeting["key"]))
        await waiter.run(account_rate(key.account).spend)
        connection = cls(waiter, key, greeting)
        waiter.admit(key.digest)
        waiter.watch(turns.topic_of(connection._caller))
        return connection

    async def make_moves(self, text: str) -> dict[str, Any]:
        """Commit a message's moves. The message counts as one request."""
        items = MoveList.read(_parse(text))["moves"]
        results = await make_listed_moves(self._waiter, self._caller, items, _count_and_submit)
        return {"results": results}

    async def unsent_news(self) -> dict[str, Any] | None:
        """The news that the client does not have yet. The first call always returns a message."""
        is_first, self._is_new = self._is_new, False
        news = await self._fetch(is_first)
        self._cursor = news.cursor
        self._sent_turns |= {match.pk: match.turn for match in news.turns}
        for match in news.ended:
            self._sent_turns.pop(match.pk, None)
        if not (news.turns or news.ended or is_first):
            return None
        return await show_news(self._waiter, self._caller, news, self._with_events)

    def note_presence(self) -> None:
        """Keep the player online while it has nothing to do."""
        if time.monotonic() >= self._present_until:
            self._present_until = time.monotonic() + PRESENCE_SECONDS
            presence.note_poll(self._caller)

    async def _fetch(self, is_first: bool) -> turns.News:
        """Read the news, unless all of it is turns that this process has just committed."""
        waiter = self._waiter
        committed, waiter.committed_turns = waiter.committed_turns, {}
        if not (is_first or waiter.has_other_news or len(committed) > turns.MOST_AT_ONCE):
            unsent = (m for m in committed.values() if m.turn > self._sent_turns.get(m.pk, -1))
            return turns.News(turns.most_urgent(unsent), [], self._cursor or 0)
        waiter.has_other_news = False
        news = await waiter.run(self._read)
        if news.is_cut_short:
            waiter.wake()
        return news

    def _read(self) -> turns.News:
        keys.find_key(self._secret)
        presence.note_poll(self._caller)
        return turns.news_for(self._caller, self._cursor, self._sent_turns)


def _count_and_submit(
    messages: Sequence[moves.CallerMoves],
) -> list[moves.Outcomes | Throttled | None]:
    """As `submit_together`, for the messages that are within their account's rate limit."""
    refusals = spend_together([account_rate(each.caller.signed_in()) for each in messages])
    allowed = [each for each, refusal in zip(messages, refusals, strict=True) if not refusal]
    outcomes = iter(moves.submit_together(allowed))
    return [refusal or next(outcomes) for refusal in refusals]


def _parse(text: str) -> dict[str, Any]:
    return JsonObjectParser().parse(StringIO(text))
