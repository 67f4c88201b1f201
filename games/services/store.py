"""The one place where a match's rows change, with all that must follow from a change."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.dispatch import Signal

from games.bots.autoplay import Fault
from games.engine.referee import Referee
from games.engine.snapshot import snapshot
from games.models import BotFault, Ending, Match, MatchStatus, Queue, Seat
from games.models.match import MatchQuerySet
from games.services import jobs, wakeups
from players.common.statements import insert_rows, update_rows
from players.models import Account, Player

WAITING_LIMIT = timedelta(days=1)
IDLE_LIMIT = timedelta(days=7)
PLAY_HOSTED_SEATS = "games.play_hosted_seats"
CHANGING_FIELDS = (
    *("moves", "forced", "forfeits", "snapshot", "turn", "to_move", "mover", "result"),
    *("status", "paused", "deadline", "expires_at", "ended_at", "end_reason"),
)

logger = logging.getLogger(__name__)

match_ended = Signal()
"""Sent with `match` after the commit. Only a hint: a crash can lose it."""


class Played(NamedTuple):
    """The rows of a new match that hosted bots have played out in memory."""

    match: Match
    seats: list[Seat]
    faults: list[BotFault]


@transaction.atomic
def open_match(match: Match, now: datetime) -> None:
    """Store a new match for its `players`, and start it if no seat is open."""
    match.created_at, match.expires_at = now, now + WAITING_LIMIT
    match.save(force_insert=True)
    Seat.objects.bulk_create(_seats(match))
    if all(match.players):
        store_position(match, match.referee(), now)


def take_open_seat(match: Match, player: Player, now: datetime) -> None:
    """Seat the player in a locked match, and start it if that was the last open seat."""
    number = match.players.index(None)
    listed_at = None if player in match.players else match.created_at
    Seat.objects.filter(match=match, number=number).update(player=player, listed_at=listed_at)
    match.players[number] = player
    if all(match.players):
        store_position(match, match.referee(), now)


def store_position(
    match: Match, referee: Referee, now: datetime, faults: Sequence[Fault] = ()
) -> None:
    """Bring a locked match up to the referee's position."""
    take_position(match, referee, now)
    BotFault.objects.bulk_create(_fault_rows(match, faults))
    save([match])


def take_position(match: Match, referee: Referee, now: datetime) -> None:
    """The part of `store_position` that is done in memory. `save` must follow."""
    referee.play_forfeited_seats()
    new_turn = match.status == MatchStatus.WAITING or referee.turn != match.turn
    _copy_position(match, referee, now)
    if new_turn or match.is_over:
        _set_clock(match, now)


def save(matches: Sequence[Match]) -> None:
    """Write locked matches, and tell whoever must hear of their change."""
    if not matches:
        return
    update_rows(matches, CHANGING_FIELDS)
    if ended := [match for match in matches if match.is_over]:
        _close(ended)
    wakeups.wake(topic for match in matches for topic in _topics(match))
    for match in matches:
        if match.mover and match.mover.is_hosted and not match.paused:
            queue = Queue.LIVE if _remote_players(match) else Queue.BULK
            jobs.request(PLAY_HOSTED_SEATS, match.pk, queue)


def set_paused(match: Match, paused: bool, now: datetime) -> None:
    """Stop a locked match's clock and bots, or let them go on with a full clock."""
    if match.mover:
        match.paused = paused
        _set_clock(match, now)
        save([match])


def played_out(match: Match, referee: Referee, faults: Sequence[Fault], now: datetime) -> Played:
    """Get a new match ready for `store_played`, before any lock is taken."""
    _copy_position(match, referee, now)
    match.sealed = False
    return Played(match, _seats(match), _fault_rows(match, faults))


def store_played(played: Sequence[Played]) -> None:
    """Write whole rotations at once, so none of them has a deal left to keep secret."""
    insert_rows([each.match for each in played])
    insert_rows([seat for each in played for seat in each.seats])
    insert_rows([fault for each in played for fault in each.faults])


def call_off(match: Match, reason: str, now: datetime) -> None:
    """Cancel a locked match."""
    match.status, match.end_reason, match.ended_at = MatchStatus.CANCELLED, reason, now
    match.to_move = match.mover = None
    _set_clock(match, now)
    save([match])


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


def _set_clock(match: Match, now: datetime) -> None:
    match.deadline = match.expires_at = None
    if match.mover is None or match.mover.is_hosted or match.paused:
        return
    if match.move_seconds is None:
        match.expires_at = now + IDLE_LIMIT
    else:
        match.deadline = now + timedelta(seconds=match.move_seconds)


def _close(matches: Sequence[Match]) -> None:
    endings = [
        Ending(account_id=player.owner_id, player=player, match=match)
        for match in matches
        for player in _remote_players(match)
        if player.owner_id
    ]
    # Under these locks an account's matches end one at a time. So no cursor skips an ending,
    # and the last of several matches with one seed is sure to see that it is the last.
    lock_accounts({*(m.creator_id for m in matches), *(ending.account_id for ending in endings)})
    Ending.objects.bulk_create(endings)
    for match in matches:
        _reveal_seed(match)
        transaction.on_commit(partial(_announce_end, match))


def _announce_end(match: Match) -> None:
    within = f" of tournament {match.tournament_id}" if match.tournament_id else ""
    logger.info("Match %s%s has ended: %s", match.pk, within, match.end_reason)
    match_ended.send_robust(Match, match=match)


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


def _topics(match: Match) -> Iterator[str]:
    """Its watchers hear of every change, and a player of its own turn and of the end."""
    yield wakeups.match_topic(match.pk)
    for player in [match.mover] if match.mover else match.players:
        if player and not player.is_hosted:
            yield wakeups.player_topic(player.pk)
            yield wakeups.account_topic(player.owner_id)


def _seats(match: Match) -> list[Seat]:
    return [
        Seat(
            match_id=match.pk,
            number=number,
            player_id=player.pk if player else None,
            listed_at=match.created_at if match.players.index(player) == number else None,
        )
        for number, player in enumerate(match.players)
    ]


def _fault_rows(match: Match, faults: Sequence[Fault]) -> list[BotFault]:
    return [
        BotFault(match=match, player=match.players[fault.seat], **fault._asdict())
        for fault in faults
    ]
