"""Where a match's rows change, with all that must follow from a change.

Each function takes matches that are locked or new. One that starts a clock reads the time itself,
after every wait, so call it last in the transaction: the turn then has its whole time.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from games.bots.autoplay import Fault
from games.engine.snapshot import snapshot
from games.models import BotFault, Ending, Match, MatchStatus, Seat
from games.services import checkpoints, counts, jobs, seeds, wakeups
from players.common.statements import insert_rows, lock_rows, update_rows
from players.models import Account, Player

WAITING_LIMIT = timedelta(days=1)
IDLE_LIMIT = timedelta(days=7)
PLAY_HOSTED_SEATS = "games.play_hosted_seats"
CLOCK_FIELDS = ("paused", "deadline", "expires_at")
CHANGING_FIELDS = (
    *("moves", "forced", "forfeits", "snapshot", "turn", "to_move", "mover", "result"),
    *("status", "ended_at", "end_reason", *CLOCK_FIELDS),
)

logger = logging.getLogger(__name__)

match_ended = Signal()
"""Sent with `match` after the commit. Only a hint: a crash can lose it."""


@transaction.atomic
def open_matches(matches: Sequence[Match]) -> None:
    """Store new matches for their `players`, and start those that have no open seat."""
    for match in matches:
        match.created_at = timezone.now()
        match.expires_at = match.created_at + WAITING_LIMIT
        if all(match.players) and not match.tournament_id:  # A tournament has pinned its own.
            match.versions = _active_versions(match)
    Match.objects.bulk_create(matches)
    Seat.objects.bulk_create(seat for match in matches for seat in _seats(match))
    save_positions([match for match in matches if all(match.players)])


def take_open_seat(match: Match, player: Player) -> None:
    """Seat the player, and start the match if that was its last open seat."""
    number = match.players.index(None)
    listed_at = None if player in match.players else match.created_at
    Seat.objects.filter(match=match, number=number).update(player=player, listed_at=listed_at)
    match.players[number] = player
    if all(match.players):
        match.versions = _active_versions(match)
        update_rows([match], ["versions"])
        save_positions([match])


def vacate_seats(match: Match, player_ids: Collection[int]) -> None:
    """Open these players' seats in a waiting match again."""
    Seat.objects.filter(match=match, player__in=player_ids).update(player=None, listed_at=None)
    match.players = [None if p and p.pk in player_ids else p for p in match.players]


def save_positions(matches: Sequence[Match]) -> None:
    """Store what has been played on each match's `referee`."""
    for match in matches:
        match.referee.play_forfeited_seats()
    new_turns = [m for m in matches if m.status == MatchStatus.WAITING or m.referee.turn != m.turn]
    checkpoints.note_passed(matches)
    for match in matches:
        _copy_position(match)
    _save(matches, new_turns, turns=_turns_by_topic(matches))


def save_time_used(match: Match, time_used: list[list[float]] | None) -> None:
    if time_used != match.time_used:
        match.time_used = time_used
        update_rows([match], ["time_used"])


def add_faults(match: Match, faults: Sequence[Fault]) -> None:
    BotFault.objects.bulk_create(_fault_rows(match, faults))


def insert_finished(played: Sequence[tuple[Match, Sequence[Fault]]]) -> None:
    """Store new matches that hosted bots have played to the end, each with its bots' faults.

    They are stored unsealed, so pass whole rotations: those leave no deal to keep secret.
    """
    for match, _ in played:
        _copy_position(match)
        match.sealed = False
    insert_rows([match for match, _ in played])
    insert_rows([seat for match, _ in played for seat in _seats(match)])
    insert_rows([row for match, faults in played for row in _fault_rows(match, faults)])
    counts.add_ended(match for match, _ in played)


@transaction.atomic
def delete_ended(match_ids: Collection[UUID]) -> None:
    """Delete matches that have ended, with their seats and faults."""
    matches = Match.objects.filter(pk__in=match_ids).only("game", "status")
    counts.subtract_deleted(matches)
    matches.delete()


def set_paused(matches: Sequence[Match], paused: bool) -> None:
    """Stop running matches' clocks and bots, or let them go on with a full clock."""
    for match in matches:
        match.paused = paused
    jobs.interrupt(PLAY_HOSTED_SEATS, [match.pk for match in matches])
    _save(matches, new_turns=matches, fields=CLOCK_FIELDS)


def cancel(matches: Sequence[Match], reason: str) -> None:
    """End matches with no result."""
    for match in matches:
        match.status, match.ended_at = MatchStatus.CANCELLED, timezone.now()
        match.end_reason = reason
        match.to_move = match.mover = None
    jobs.interrupt(PLAY_HOSTED_SEATS, [match.pk for match in matches])
    _save(matches, new_turns=[])


def postpone_deadlines(matches: Sequence[Match]) -> None:
    """Give more time to turns that cannot be played. A restart gives them their usual time."""
    for match in matches:
        match.deadline = timezone.now() + WAITING_LIMIT
    update_rows(matches, ["deadline"])


def restart_clocks(extra: timedelta, outage: timedelta) -> None:
    """Give every waiting turn its whole time and `extra`, and put off each expiry by `outage`."""
    matches = list(Match.objects.unfinished().locked().only("move_seconds", *CLOCK_FIELDS))
    now = timezone.now()
    for match in matches:
        if match.deadline and match.move_seconds:
            match.deadline = now + timedelta(seconds=match.move_seconds) + extra
        if match.expires_at:
            match.expires_at = min(match.expires_at + outage, now + IDLE_LIMIT)
    update_rows(matches, CLOCK_FIELDS)


def _save(
    matches: Sequence[Match],
    new_turns: Sequence[Match],
    fields: Sequence[str] = CHANGING_FIELDS,
    turns: wakeups.Turns | None = None,
) -> None:
    """Write the matches, tell whoever must hear of the change, and start the new turns' clocks."""
    if not matches:
        return
    if ended := [match for match in matches if match.is_over]:
        _close(ended)
    wakeups.wake((topic for match in matches for topic in _topics(match)), turns)
    for match in matches:
        if match.mover and match.mover.is_hosted and not match.paused:
            jobs.request(PLAY_HOSTED_SEATS, match.pk, match.queue, match.account_for(match.mover))
    now = timezone.now()
    for match in new_turns:
        _start_clock(match, now)
    update_rows([match for match in matches if not match.is_over], fields)


def _active_versions(match: Match) -> list[int | None]:
    uploaded = [player.pk for player in match.players if player and player.takes_uploads]
    active = dict(Player.objects.filter(pk__in=uploaded).values_list("pk", "version"))
    return [active.get(player.pk) for player in match.players if player] if active else []


def _copy_position(match: Match) -> None:
    referee = match.referee
    match.moves, match.forced, match.forfeits = referee.moves, referee.forced, referee.forfeits
    match.snapshot, match.turn, match.to_move = snapshot(referee), referee.turn, referee.to_move
    match.mover = None if referee.to_move is None else match.players[referee.to_move]
    match.status = MatchStatus.RUNNING
    if error := referee.game_error:
        logger.error("Match %s of %s was stopped. %s", match.pk, match.game, error)
    if result := referee.result():
        match.status, match.result = MatchStatus.FINISHED, result
        match.end_reason, match.ended_at = result["reason"], timezone.now()


def _start_clock(match: Match, now: datetime) -> None:
    match.deadline = match.expires_at = None
    if match.mover is None or match.mover.is_hosted or match.paused:
        return
    if match.move_seconds is None:
        match.expires_at = now + IDLE_LIMIT
    else:
        match.deadline = now + timedelta(seconds=match.move_seconds)


def _close(matches: Sequence[Match]) -> None:
    """Write matches that have ended, with the news for their remote players."""
    for match in matches:
        match.deadline = match.expires_at = None
    update_rows(matches, CHANGING_FIELDS)
    endings = [
        Ending(account_id=player.owner_id, player=player, match=match)
        for match in matches
        for player in _remote_players(match)
        if player.owner_id
    ]
    # Under these locks an account's matches end one at a time. So no cursor skips an ending,
    # and the last of several matches with one seed is sure to see that it is the last.
    accounts = {*(m.creator_id for m in matches), *(ending.account_id for ending in endings)}
    lock_rows(Account.objects.filter(pk__in=accounts))
    Ending.objects.bulk_create(endings)
    counts.add_ended(matches)
    for match in matches:
        seeds.reveal(match)
        transaction.on_commit(partial(_announce_end, match))


def _announce_end(match: Match) -> None:
    within = f" of tournament {match.tournament_id}" if match.tournament_id else ""
    logger.info("Match %s%s has ended: %s", match.pk, within, match.end_reason)
    match_ended.send_robust(Match, match=match)


def _remote_players(match: Match) -> list[Player]:
    return [player for player in dict.fromkeys(match.players) if player and not player.is_hosted]


def _topics(match: Match) -> Iterator[str]:
    """Whom to wake: watchers at every change, and a player at its own turn and at the end."""
    yield wakeups.match_topic(match.pk)
    for player in [match.mover] if match.mover else match.players:
        if player and not player.is_hosted:
            yield from wakeups.player_topics(player.pk, player.owner_id)


def _turns_by_topic(matches: Sequence[Match]) -> wakeups.Turns:
    changed = defaultdict(list)
    for match in matches:
        for topic in _topics(match):
            changed[topic].append(match)
    return {topic: own for topic, own in changed.items() if all(match.mover for match in own)}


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
