"""Rotations between hosted bots: played in memory, many to a task, and written once."""

from uuid import UUID

from django.db import transaction

from games.bots.autoplay import Fault
from games.models import Match
from games.services import hosting, store
from games.services.jobs import Lease
from players.common.statements import update_rows
from tournaments.models import EntryStatus, Rotation, Stage, Tournament, TournamentStatus
from tournaments.services.dealing import new_matches
from tournaments.services.queueing import request_advance, request_batch
from tournaments.standings.outcome import Outcome


def play_batch(batch: str, lease: Lease) -> None:
    waiting = Rotation.objects.filter(batch=batch, stage=Stage.WAITING).order_by("pk")
    rotations = list(waiting)
    if not rotations or (tournament := rotations[0].tournament).status != TournamentStatus.RUNNING:
        return  # resuming asks for the batch again
    gone = _gone(tournament)

    played = {}
    for rotation in rotations:
        played[rotation] = _play(tournament, rotation, gone, lease)
        if not lease.has_time():
            break

    with transaction.atomic():
        # Another worker may have played some of them too, or a cancellation removed them.
        still_waiting = set(waiting.select_for_update().values_list("pk", flat=True))
        latest = Tournament.objects.get(pk=tournament.pk)
        if latest.status != TournamentStatus.RUNNING:
            return
        just_left = _gone(latest) - gone
        valid = [r for r in played if r.pk in still_waiting and just_left.isdisjoint(r.entrants)]
        store.insert_finished([each for rotation in valid for each in played[rotation]])
        update_rows(valid, ["stage", "outcomes", "milliseconds"])
        if len(valid) < len(rotations):
            request_batch(UUID(batch))
    request_advance(tournament.pk)


def restart_batches(tournament: Tournament) -> None:
    waiting = tournament.rotation_set.filter(stage=Stage.WAITING)
    for batch in waiting.values_list("batch", flat=True).distinct():
        if batch:
            request_batch(batch)


def _play(
    tournament: Tournament, rotation: Rotation, gone: set[int], lease: Lease
) -> list[tuple[Match, list[Fault]]]:
    """Play the rotation's matches, and fill in its outcomes. Nothing is stored."""

    def to_the_end() -> bool:
        lease.renew()
        return True

    played, seconds = [], dict.fromkeys(rotation.entrants, 0.0)
    matches = new_matches(tournament, rotation, gone)
    for match, lineup in zip(matches, rotation.scheduled.lineups(), strict=True):
        thinking = hosting.play(match, to_the_end)
        played.append((match, thinking.faults))
        for entrant, spent in zip(lineup, thinking.seconds, strict=True):
            seconds[entrant] += spent
    rotation.stage = Stage.PLAYED
    rotation.outcomes = [Outcome.of(match.referee) for match in matches]
    rotation.milliseconds = [round(1000 * spent, 1) for spent in seconds.values()]
    return played


def _gone(tournament: Tournament) -> set[int]:
    return {
        n
        for n, entry in enumerate(tournament.ordered_entries)
        if entry.status != EntryStatus.ACTIVE
    }
