"""Waiting for and serializing a player's news, for `GET /turns/` and `POST /moves/?wait=`."""

from functools import partial
from typing import Any

from rest_framework import serializers

from games.api.polling import PollingEndpoint, WaitQuery
from games.api.serializers import MatchSerializer
from games.services import turn_summaries, turns
from players.common.refusals import Refusal
from players.models import Key
from players.services import presence


class TurnsQuery(WaitQuery):
    since = serializers.RegexField(
        r"^[0-9]{1,18}$",
        required=False,
        allow_blank=True,
        help_text="The `cursor` of the last answer.",
        error_messages={"invalid": "Must be the `cursor` of an earlier answer."},
    )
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
        since = int(self.query["since"]) if self.query.get("since") else None
        news = await self._fetch(since)
        while not (news.turns or news.ended) and self._may_keep_waiting(seconds):
            await self.waiter.wait(seconds)
            news = await self._fetch(news.cursor)
        show = partial(self._show, news)
        return await self.waiter.run(show) if self.query["events"] else show()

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

    def _show(self, news: turns.News) -> dict[str, Any]:
        """Serialize the news as `NewsSerializer` would. Creating one takes longer than a move."""
        context = self.get_serializer_context() | {"events": self.query["events"]}
        show = MatchSerializer(context=context).to_representation
        return {
            "turns": list(map(show, news.turns)),
            "ended": list(map(show, news.ended)),
            "cursor": str(news.cursor),
        }
