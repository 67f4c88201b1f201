"""Keeping a competition's ladder supplied with rotations, for as long as they teach it anything."""

import random
import uuid
from collections.abc import Sequence

from games.models import Priority
from games.services import jobs
from players.common.statements import insert_rows, lock_rows
from tournaments.formats.estimate import ANCHOR
from tournaments.formats.matchmaking import Batch, Contender, Matchmaker, Need
from tournaments.models import Competition, Entry, Rotation, Stage, Tournament
from tournaments.services.competitions.standings import LadderStandings
from tournaments.services.queueing import PLAY_BATCH, request_batch
from tournaments.standings.pairs import WinDrawLoss

FEWEST_FOR_A_VERDICT = 100
"""Meetings with a baseline. An earlier verdict is too often luck to be left standing."""


def schedule(competition: Competition) -> None:
    """Add the batches that a locked, open competition needs now, and drop what it does not."""
    ladder, board = competition.ladder, _with_everyone_entered(competition)
    unmet = _unmet_baselines(board)
    contenders = {
        line.player.name: Contender(
            entrant=line.entrant.position,
            estimate=line.entrant.estimate,
            matches=line.entrant.matches,
            seconds=line.entrant.seconds,
            is_fixed_opponent=not line.team,
            unmet_baseline=unmet.get(line.entrant.position),
        )
        for line in board.lines
        if line.entrant.position is not None
    }
    waiting = _trim(ladder, {each.entrant for each in contenders.values()})
    if all(each.is_fixed_opponent for each in contenders.values()):
        return
    matchmaker = Matchmaker(
        contenders=list(contenders.values()),
        anchor=contenders[ANCHOR],
        seats=competition.ladder.seats,
        rng=random.Random(f"{ladder.seed}:{ladder.scheduled_rotations}"),
    )
    playing = {row.entrants[0] for row in waiting if not row.progress}
    slow = {_slowest_in(row) for row in waiting if row.progress}
    _queue(ladder, matchmaker.next_batches(playing, slow))


def _with_everyone_entered(competition: Competition) -> LadderStandings:
    board = LadderStandings(competition)
    new = [line for line in board.lines if line.entrant.position is None]
    if not new or not any(line.team for line in board.lines):
        return board
    Entry.objects.bulk_create(
        Entry(
            tournament=competition.ladder,
            player=line.player,
            version=line.version,
            fingerprint=line.fingerprint,
        )
        for line in sorted(new, key=lambda line: line.player.pk)
    )
    return LadderStandings(competition)


def _unmet_baselines(board: LadderStandings) -> dict[int, int]:
    """By entrant, the baseline that it has met least among those that it should meet more."""
    competition = board.competition
    entered = {n: line for line in board.lines if (n := line.entrant.position) is not None}
    baselines = [n for n, line in entered.items() if line.is_baseline]
    meetings, unmet = board.meetings(baselines), {}
    for own in (n for n, line in entered.items() if line.team):
        scores = {
            other: meetings.get((own, other), WinDrawLoss()).as_score(competition.ladder.seats)
            for other in baselines
        }
        too_few = {
            other: score.matches
            for other, score in scores.items()
            if score.matches < competition.baseline_matches
            and (score.verdict == "undecided" or score.matches < FEWEST_FOR_A_VERDICT)
        }
        if too_few:
            unmet[own] = min(too_few, key=too_few.__getitem__)
    return unmet


def _trim(ladder: Tournament, contenders: set[int]) -> list[Rotation]:
    """Drop the waiting rotations that are no longer wanted, and return the others.

    Those are any with a replaced version, and the rest of a batch that a slow bot holds up.
    """
    rotations = ladder.rotation_set.filter(stage=Stage.WAITING)
    lock_rows(rotations)
    waiting = list(rotations)
    outdated = [row for row in waiting if not contenders.issuperset(row.entrants)]
    held_up = {row.batch for row in waiting if row.progress}
    dropped = {*outdated, *(row for row in waiting if row.batch in held_up and not row.progress)}
    rotations.filter(pk__in=[row.pk for row in dropped]).delete()
    jobs.interrupt(PLAY_BATCH, {row.batch for row in outdated})
    return [row for row in waiting if row not in dropped]


def _slowest_in(rotation: Rotation) -> int:
    """The entrant that has thought longest in a rotation that was suspended."""
    seconds = zip(rotation.progress["seconds"], dict.fromkeys(rotation.entrants), strict=True)
    return int(max(seconds)[1])


def _queue(ladder: Tournament, batches: Sequence[Batch]) -> None:
    """A batch's `round` is the number of rotations before it, so no deal is ever dealt twice."""
    for batch in batches:
        batch_id, before = uuid.uuid4(), ladder.scheduled_rotations
        insert_rows(
            [
                Rotation(
                    tournament=ladder,
                    leg=0,
                    round=before,
                    table=0,
                    number=number,
                    entrants=table,
                    batch=batch_id,
                )
                for number, table in enumerate(batch.tables)
            ]
        )
        ladder.scheduled_rotations += len(batch.tables)
        # The house bots together get one member's share of the workers, in the organiser's name.
        owner_id = ladder.players[batch.tables[0][0]].owner_id
        is_new = owner_id and batch.need == Need.FIRST_RATING
        priority = Priority.HIGH if is_new else Priority.NORMAL
        request_batch(ladder, batch_id, owner_id or ladder.organiser_id, priority)
    ladder.save(update_fields=["scheduled_rotations"])
