"""Workers playing the hosted seats."""

from collections.abc import Callable
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from games.bots.autoplay import Fault, autoplay
from games.bots.bot import Bot
from games.engine.referee import Referee
from games.models import BotFault, Match
from games.services import bots, loading, store
from games.services.jobs import Lease
from players.common.refusals import Forbidden
from players.models import Account, Player


def play_in_memory(
    match: Match, bot_of: Callable[[Player], Bot], keep_going: Callable[[], bool]
) -> tuple[Referee, list[Fault]]:
    referee = match.referee()
    referee.play_forfeited_seats()
    seated = [bot_of(p) if p and p.is_hosted else None for p in match.players]
    return referee, autoplay(referee, seated, keep_going)


def play_hosted_seats(match_id: str, lease: Lease) -> None:
    """Play until a remote seat is to move, the match ends, or the job's slice of time is up."""
    before = loading.get_match(UUID(match_id))
    if before.paused or before.mover is None or not before.mover.is_hosted:
        return
    # Bots think without the lock. Whoever changes the match meanwhile asks for this job again.
    referee, faults = play_in_memory(before, bots.bot_of, lease.has_time)
    with loading.locked(before.pk) as match:
        if _progress(match) == _progress(before):
            store.store_position(match, referee, timezone.now(), faults)


def readable_faults(by: Account, player: Player) -> QuerySet[BotFault]:
    if not by.manages(player.owner_id):
        raise Forbidden(f"{player} is not your player.")
    return player.faults.filter(match__sealed=False)


def _progress(match: Match) -> tuple[str, bool, int, int]:
    return match.status, match.paused, match.turn, len(match.forfeits)
