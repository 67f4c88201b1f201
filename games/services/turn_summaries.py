"""One query that tells many waiting players whether their news has to be read at all.

Usually there is none, or it is a turn that this process has just committed and has in memory.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery, Sum

from games.models import Absence, Ending, Match
from games.services import turns
from players.common.statements import Slot, compiled_once
from players.models import Key


class TurnSummary(NamedTuple):
    """A summary of a player's pending turns and latest ended match, from the database."""

    to_move_in: int
    sum_of_turns: int
    """The sum over the matches that it is to move in. It distinguishes earlier positions."""
    cursor: int
    is_absent: bool

    def news(self, since: int | None, committed: Collection[Match]) -> turns.News | None:
        """The player's news, or None unless the `committed` matches are all of it."""
        if self.is_absent or since not in (None, self.cursor):
            return None
        if not self.to_move_in:
            return turns.News([], [], self.cursor)
        if (len(committed), sum(m.turn for m in committed)) != (self.to_move_in, self.sum_of_turns):
            return None
        return turns.News(turns.most_urgent(committed), [], self.cursor)


def fetch(keys: Sequence[Key]) -> list[TurnSummary | None]:
    """A summary for each of these player keys, or None for one that has stopped working."""
    found = {
        key.pk: TurnSummary(
            key.to_move_in or 0, key.sum_of_turns or 0, key.cursor or 0, key.is_absent
        )
        for key in _with_summaries(*{key.pk for key in keys})
    }
    return [found.get(key.pk) for key in keys]


@compiled_once
def _with_summaries(*ids: Slot) -> QuerySet[Any]:
    player = OuterRef("player")
    to_move = Match.objects.filter(mover=player).values("mover")
    endings = Ending.objects.filter(account=OuterRef("account"), player=player)
    working = Key.objects.filter(pk__in=ids, account__is_active=True).only("pk")
    return working.annotate(
        to_move_in=Subquery(to_move.annotate(count=Count("*")).values("count")),
        sum_of_turns=Subquery(to_move.annotate(sum=Sum("turn")).values("sum")),
        cursor=Subquery(endings.order_by("-pk").values("pk")[:1]),
        is_absent=Exists(Absence.objects.filter(player=player, returned_at=None)),
    )
