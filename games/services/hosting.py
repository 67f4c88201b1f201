"""Workers playing the hosted seats."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple
from uuid import UUID

from games.bots.autoplay import Fault, autoplay, sittings_at
from games.models import Job, Match
from games.services import bots, checkpoints, loading, store
from games.services.leases import Lease, Watch


class Thinking(NamedTuple):
    """What hosted bots leave behind beside their moves."""

    faults: list[Fault]
    seconds: list[float]
    """By seat."""


def play(
    match: Match, keep_going: Callable[[], bool], lease: Lease, bot_seconds: float | None = None
) -> Thinking:
    """Let the hosted seats take their turns on the match's referee. Nothing is stored.

    They play until the match ends, a remote seat is to move, or `keep_going` says to stop.
    """
    seats = zip(match.players, match.seat_versions, strict=True)
    hosted = {player: version for player, version in seats if player and player.is_hosted}
    match.referee.play_forfeited_seats()
    sittings = sittings_at(
        match.referee,
        str(match.pk),
        shared_deal=match.duplicate_deal,
        on_wait=lease.renew,
        # A match that is played in memory is not stored yet, and so has no checkpoints.
        replay_from=None if match._state.adding else partial(checkpoints.events_from, match),
    )
    with ExitStack() as stack:
        borrowed = {
            p: stack.enter_context(bots.borrow(p, version, bot_seconds))
            for p, version in hosted.items()
        }
        seated = [borrowed.get(player) if player else None for player in match.players]
        faults = autoplay(match.referee, seated, keep_going, sittings)
    return Thinking(faults, [sitting.seconds for sitting in sittings])


def play_hosted_seats(match_id: str, lease: Lease) -> None:
    """The job for a stored match: play for one slice of time at most, and store the moves."""
    before = loading.get_match(UUID(match_id))
    if before.paused or before.mover is None or not before.mover.is_hosted:
        return
    # Bots think without the lock. Whoever changes the match meanwhile asks for this job again.
    thinking = play(before, _keep_going(before, lease), lease)
    with loading.locked(before.pk) as match:
        if _progress(match) == _progress(before):
            match.referee = before.referee
            store.add_faults(match, thinking.faults)
            store.save_positions([match])


def _keep_going(match: Match, lease: Lease) -> Callable[[], bool]:
    """Whether the job may make another move.

    While other jobs wait, it leaves another account's bot to a job in that account's name.
    """
    accounts = {n: match.account_for(p) for n, p in enumerate(match.players) if p and p.is_hosted}
    own = accounts[match.to_move or 0]
    others_wait = Watch(lambda: Job.objects.filter(queue=match.queue).claimable().exists(), after=0)

    def keep_going() -> bool:
        seat = match.referee.to_move
        if seat in accounts and accounts[seat] != own and others_wait():
            return False
        return lease.has_time() and not lease.is_interrupted()

    return keep_going


def _progress(match: Match) -> tuple[str, bool, int, int]:
    return match.status, match.paused, match.turn, len(match.forfeits)
