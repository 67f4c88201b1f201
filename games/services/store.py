"""The one place where a match's rows change, with all that must follow from a change."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal

from games.bots.autoplay import Fault
from games.engine.referee import Referee
from games.engine.snapshot import snapshot
from games.models import BotFault, Ending, Match, MatchStatus, Queue, Seat
from games.models.match import MatchQuerySet
from games.services import jobs, wakeups
from players.models import Account, Player
from players.refusals import NotFound

WAITING_LIMIT = timedelta(days=1)
IDLE_LIMIT = timedelta(days=7)
PLAY_HOSTED_SEATS = "games.play_hosted_seats"

match_ended = Signal()
"""Sent with `match` after the commit. Only a hint: a crash can lose it."""


class Played(NamedTuple):
    """A new match that hosted bots have played out in memory."""

    match: Match
    referee: Referee
    faults: Sequence[Fault]


def get_match(match_id: UUID, among: MatchQuerySet | None = None) -> Match:
    matches = Match.objects.all() if among is None else among
    try:
        return matches.with_players().get(pk=match_id)
    except Match.DoesNotExist:
        raise NotFound(f"There is no match {match_id}.") from None


@contextmanager
def locked(match_id: UUID) -> Iterator[Match]:
    """The match, which nobody else can change until the block commits."""
    with transaction.atomic():
        yield get_match(match_id, Match.objects.locked())


@transaction.atomic
def open_match(match: Match, now: datetime) -> None:
    """Store a new match for its `players`, and start it if no seat is open."""
    match.created_at, match.expires_at = now, now + WAITING_LIMIT
    match.save(force_insert=True)
    Seat.objects.bulk_create(_seats(match))
    if all(match.players):
        store_position(match, match.referee(), now)


def store_position(
    match: Match, referee: Referee, now: datetime, faults: Sequence[Fault] = ()
) -> None:
    """Bring a locked match up to the referee's position."""
    referee.play_forfeited_seats()
    new_turn = match.status == MatchStatus.WAITING or referee.turn != match.turn
    _copy_position(match, referee, now)
    BotFault.objects.bulk_create(_fault_rows(match, faults))
    if match.mover is None:
        _close(match)
        return
    if new_turn:
        _start_turn(match, match.mover, now)
    match.save()
    _call_on(match, match.mover)


def set_paused(match: Match, paused: bool, now: datetime) -> None:
    """Stop a locked match's clock and bots, or let them go on with a full clock."""
    if match.mover:
        match.paused = paused
        _start_turn(match, match.mover, now)
        match.save()
        _call_on(match, match.mover)


def store_played(played: Sequence[Played], now: datetime) -> None:
    """Write whole rotations at once, so none of them has a deal left to keep secret."""
    for match, referee, _faults in played:
        _copy_position(match, referee, now)
        match.sealed = False
    Match.objects.bulk_create(match for match, _, _ in played)
    Seat.objects.bulk_create(seat for match, _, _ in played for seat in _seats(match))
    BotFault.objects.bulk_create(
        row for match, _, faults in played for row in _fault_rows(match, faults)
    )


def call_off(match: Match, reason: str, now: datetime) -> None:
    """Cancel a locked match."""
    match.status, match.end_reason, match.ended_at = MatchStatus.CANCELLED, reason, now
    match.to_move = match.mover = None
    _close(match)


def unseal(matches: MatchQuerySet) -> None:
    matches.filter(sealed=True).update(sealed=False)


def lock_accounts(account_ids: Iterable[int | None]) -> None:
    """Taken after match locks, and in id order, by whoever ends a match."""
    accounts = Account.objects.filter(pk__in=account_ids).order_by("pk")
    list(accounts.select_for_update(no_key=True).values_list("pk"))


def _copy_position(match: Match, referee: Referee, now: datetime) -> None:
    match.moves, match.forced, match.forfeits = referee.moves, referee.forced, referee.forfeits
    match.snapshot, match.turn, match.to_move = snapshot(referee), referee.turn, referee.to_move
    match.mover = None if referee.to_move is None else match.players[referee.to_move]
    match.status = MatchStatus.RUNNING
    if result := referee.result():
        match.status, match.result = MatchStatus.FINISHED, result
        match.end_reason, match.ended_at = result["reason"], now


def _start_turn(match: Match, mover: Player, now: datetime) -> None:
    match.deadline = match.expires_at = None
    if mover.is_hosted or match.paused:
        return
    if match.move_seconds is None:
        match.expires_at = now + IDLE_LIMIT
    else:
        match.deadline = now + timedelta(seconds=match.move_seconds)


def _call_on(match: Match, mover: Player) -> None:
    if not mover.is_hosted:
        wakeups.wake(_topics(match, [mover]))
        return
    wakeups.wake([wakeups.match_topic(match.pk)])
    if not match.paused:
        queue = Queue.LIVE if _remote_players(match) else Queue.BULK
        jobs.request(PLAY_HOSTED_SEATS, match.pk, queue)


def _close(match: Match) -> None:
    remote = _remote_players(match)
    # Under these locks an account's matches end one at a time. So no cursor skips an ending,
    # and the last of several matches with one seed is sure to see that it is the last.
    lock_accounts([match.creator_id, *(player.owner_id for player in remote)])
    match.deadline = match.expires_at = None
    match.save()
    _reveal_seed(match)
    Ending.objects.bulk_create(
        Ending(account_id=player.owner_id, player=player, match=match)
        for player in remote
        if player.owner_id
    )
    wakeups.wake(_topics(match, remote))
    transaction.on_commit(lambda: match_ended.send_robust(Match, match=match))


def _reveal_seed(match: Match) -> None:
    if match.duplicate_deal:
        return
    same_deals = Match.objects.filter(pk=match.pk)
    if match.chosen_seed and match.creator_id:
        same_deals = Match.objects.filter(creator=match.creator_id, seed=match.seed, sealed=True)
        if same_deals.unfinished().exists():
            return
    unseal(same_deals)
    match.sealed = False


def _remote_players(match: Match) -> list[Player]:
    return [player for player in dict.fromkeys(match.players) if player and not player.is_hosted]


def _topics(match: Match, players: Iterable[Player]) -> Iterator[str]:
    yield wakeups.match_topic(match.pk)
    for player in players:
        yield wakeups.player_topic(player.pk)
        yield wakeups.account_topic(player.owner_id)


def _seats(match: Match) -> list[Seat]:
    return [Seat(match=match, number=n, player=player) for n, player in enumerate(match.players)]


def _fault_rows(match: Match, faults: Sequence[Fault]) -> list[BotFault]:
    return [
        BotFault(match=match, player=match.players[fault.seat], **fault._asdict())
        for fault in faults
    ]
