"""Who may read why a hosted bot failed. A reason can name cards, and quote code."""

import re
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from games.models import BotFault
from games.services import bot_files
from players.common.refusals import Forbidden
from players.models import Account, Player, PlayerKind
from tournaments.services.competitions.access import teams_open_to, tournaments_of

_RAISED = re.compile(r'(?ms).*^ +File ".*?^(?P<name>[\w.]+)(?::|$)')


def in_competitions(ids: Collection[UUID] | QuerySet[Any]) -> QuerySet[BotFault]:
    """The faults on these competitions' ladders, and in their finals and evaluations."""
    return BotFault.objects.filter(match__tournament_id__in=tournaments_of(ids))


def listed_for(by: Account, player: Player) -> QuerySet[BotFault]:
    """All for its owner. For teammates and staff, those in the competitions that they share."""
    if _has_all(by, player):
        return player.faults.filter(match__sealed=False)
    if not (shared := _shared_competitions(by, player)):
        raise Forbidden(f"{player} is not your player.")
    return in_competitions(shared).filter(player=player)


class VisibleFaultReasons:
    """Gives one account the reasons that it may read, with a query or two for each player."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._shared: dict[Player, set[UUID]] = {}

    def __call__(self, fault: BotFault) -> str:
        account, player = self._account, fault.player
        if fault.match.sealed:
            return "Hidden while the match is sealed."
        if not (_has_all(account, player) or self._is_shared(fault)):
            whose = "owner" if player.takes_uploads else "owner and admins"
            return f"Only the bot's {whose} can read why."
        is_file = player.kind == PlayerKind.FILE
        is_the_operators = is_file and player.bot not in bot_files.kept_for(account)
        is_whole = account.is_superuser or not is_the_operators
        return fault.reason if is_whole else _outline(fault.reason)

    def _is_shared(self, fault: BotFault) -> bool:
        if fault.player not in self._shared:
            shared = tournaments_of(_shared_competitions(self._account, fault.player))
            self._shared[fault.player] = {row["pk"] for row in shared}
        return fault.match.tournament_id in self._shared[fault.player]


def _has_all(by: Account, player: Player) -> bool:
    return player.owner_id == by.pk if player.takes_uploads else by.manages(player.owner_id)


def _shared_competitions(by: Account, player: Player) -> list[UUID]:
    return list(teams_open_to(by).filter(player=player).values_list("competition", flat=True))


def _outline(reason: str) -> str:
    """The reason without the bot's source, its error's message or what it printed."""
    told = reason.partition("\nThe last that it printed:")[0]
    raised = _RAISED.match(told)
    summary = f"The bot raised {raised['name']}." if raised else told.partition("\n")[0]
    return summary if summary == reason else f"{summary} The server's admins can read more."
