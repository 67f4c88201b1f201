"""Who may read why a hosted bot failed. A reason can name cards, and quote code."""

import re

from django.db.models import QuerySet

from games.models import BotFault
from games.services import bot_files
from players.common.refusals import Forbidden
from players.models import Account, Player, PlayerKind

_RAISED = re.compile(r'(?ms).*^ +File ".*?^(?P<name>[\w.]+)(?::|$)')


def may_list(by: Account, player: Player) -> bool:
    return player.owner_id == by.pk if player.takes_uploads else by.manages(player.owner_id)


def listed_for(by: Account, player: Player) -> QuerySet[BotFault]:
    if not may_list(by, player):
        raise Forbidden(f"{player} is not your player.")
    return player.faults.filter(match__sealed=False)


def reason_for(account: Account, fault: BotFault) -> str:
    player = fault.player
    if not may_list(account, player):
        whose = "owner" if player.takes_uploads else "owner and admins"
        return f"Only the bot's {whose} can read why."
    is_file = player.kind == PlayerKind.FILE
    is_the_operators = is_file and player.bot not in bot_files.kept_for(account)
    return _outline(fault.reason) if is_the_operators and not account.is_superuser else fault.reason


def _outline(reason: str) -> str:
    """The reason without the bot's source, its error's message or what it printed."""
    told = reason.partition("\nThe last that it printed:")[0]
    raised = _RAISED.match(told)
    summary = f"The bot raised {raised['name']}." if raised else told.partition("\n")[0]
    return summary if summary == reason else f"{summary} The server's admins can read more."
