"""Workers playing the hosted seats."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from uuid import UUID

from games.bots.autoplay import BotMatch, seat_contexts
from games.bots.bot import Bot
from games.models import Job, Match
from games.services import bots, checkpoints, loading, store
from games.services.leases import Lease, PolledFlag
from players.models import Player


class BotHost(ExitStack):
    """Seats hosted players' bots in matches, and keeps those bots until its block ends."""

    def __init__(self, lease: Lease, bot_seconds: float | None = None) -> None:
        super().__init__()
        self._lease, self._bot_seconds = lease, bot_seconds
        self._borrowed: dict[tuple[Player, int | None], Bot] = {}

    def seat(self, match: Match) -> BotMatch:
        """The match for the bots to play, on its referee. That stores nothing."""
        match.referee.play_forfeited_seats()
        contexts = seat_contexts(
            match.referee,
            str(match.pk),
            shared_deal=match.duplicate_deal,
            match_seconds=match.match_seconds,
            time_used=match.time_used,
            on_wait=self._lease.renew,
            # A match that is played in memory is not stored yet, and so has no checkpoints.
            replay_from=None if match._state.adding else partial(checkpoints.events_from, match),
        )
        seated = list(map(self._bot_of, match.players, match.seat_versions))
        return BotMatch(match.referee, seated, contexts)

    def _bot_of(self, player: Player | None, version: int | None) -> Bot | None:
        if not (player and player.is_hosted):
            return None
        if (player, version) not in self._borrowed:
            borrowing = bots.borrow(player, version, self._bot_seconds)
            self._borrowed[player, version] = self.enter_context(borrowing)
        return self._borrowed[player, version]


def play_hosted_seats(match_id: str, lease: Lease) -> None:
    """The job for a stored match: play for one slice of time at most, and store the moves."""
    before = loading.get_match(UUID(match_id))
    if before.paused or before.mover is None or not before.mover.is_hosted:
        return
    # Bots think without the lock. Whoever changes the match meanwhile asks for this job again.
    with BotHost(lease) as host:
        played = host.seat(before)
        played.play(_keep_going(before, lease))
    with loading.locked(before.pk) as match:
        if _progress(match) == _progress(before):
            match.referee = before.referee
            store.save_time_used(match, played.time_used)
            store.add_faults(match, played.faults)
            store.save_positions([match])


def _keep_going(match: Match, lease: Lease) -> Callable[[], bool]:
    """Whether the job may make another move.

    While other jobs wait, it leaves another account's bot to a job in that account's name.
    """
    accounts = {n: match.account_for(p) for n, p in enumerate(match.players) if p and p.is_hosted}
    own = accounts[match.to_move or 0]
    others_wait = PolledFlag(
        lambda: Job.objects.filter(queue=match.queue).claimable().exists(), after=0
    )

    def keep_going() -> bool:
        seat = match.referee.to_move
        if seat in accounts and accounts[seat] != own and others_wait():
            return False
        return lease.has_time() and not lease.is_interrupted()

    return keep_going


def _progress(match: Match) -> tuple[str, bool, int, int]:
    return match.status, match.paused, match.turn, len(match.forfeits)
