"""Waiting for and serializing a player's news, for `GET /turns/` and `POST /moves/?wait=`."""

from functools import partial
from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty

from games.api.polling import PollingEndpoint, WaitQuery
from games.api.serializers import MatchSerializer, show_match
from games.api.waiter import RequestWaiter
from games.services import turn_summaries, turns
from players.common.refusals import Refusal
from players.models import Key
from players.services import presence
from players.services.caller import Caller


class CursorField(serializers.RegexField):
    default_error_messages = {"invalid": "Must be the `cursor` of an earlier answer."}

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[0-9]{1,18}$", required=False, allow_blank=True, **options)

    def run_validation(self, data: Any = empty) -> int | None:
        text = super().run_validation(data)
        return int(text) if text else None


class TurnsQuery(WaitQuery):
    since = CursorField(help_text="The `cursor` of the last answer.")
    events = serializers.BooleanField(
        default=False, help_text="Add to each match its events from your seat's last move on."
    )


class NewsSerializer(serializers.Serializer[turns.News]):
    turns = MatchSerializer(many=True, help_text="Where you are to move, the most urgent first.")
    ended = MatchSerializer(many=True, help_text="What has ended since the cursor that you sent.")
    cursor = serializers.CharField(help_text="Send it as `since` next time.")


class NewsEndpoint(PollingEndpoint):
    public_methods = ()
    query_class = TurnsQuery

    def watch_for_news(self) -> None:
        self.waiter.watch(turns.topic_of(self.caller))

    async def news(self, seconds: float) -> dict[str, Any]:
        """The caller's news. Waits until there is some, or until the request is `seconds` old."""
        presence.note_poll(self.caller)
        news = await self._fetch(self.query.get("since"))
        while not (news.turns or news.ended) and self._may_keep_waiting(seconds):
            await self.waiter.wait(seconds)
            news = await self._fetch(news.cursor)
        return await show_news(self.waiter, self.caller, news, self.query["events"])

    def _may_keep_waiting(self, seconds: float) -> bool:
        try:
            return self.may_wait(seconds)
        except Refusal:
            if self.request.method == "POST":
                return False  # The moves are committed, so their results must be returned.
            raise

    async def _fetch(self, since: int | None) -> turns.News:
        """Read the news, unless the turn summary shows that this process already has all of it."""
        if isinstance(key := self.request.auth, Key) and key.player:
            summary = await self.waiter.share(turn_summaries.fetch, key)
            committed_turns, self.waiter.committed_turns = self.waiter.committed_turns, {}
            if summary and (news := summary.news(since, committed_turns.values())):
                return news
        return await self.waiter.run(partial(self._read, since))

    def _read(self, since: int | None) -> turns.News:
        self.identify_again()
        return turns.news_for(self.caller, since)


async def show_news(
    waiter: RequestWaiter, caller: Caller, news: turns.News, with_events: bool
) -> dict[str, Any]:
    """The fields of `NewsSerializer`. Events need the database, and so a thread."""

    def serialize() -> dict[str, Any]:
        show = partial(show_match, caller=caller, with_events=with_events)
        return {
            "turns": list(map(show, news.turns)),
            "ended": list(map(show, news.ended)),
            "cursor": str(news.cursor),
        }

    return await waiter.run(serialize) if with_events else serialize()
