"""Taking a disqualified entrant's results out of the standings, a bounded number at a time."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Q

from games.services import wakeups
from tournaments.models import Entry, EntryStatus, Stage
from tournaments.services import results
from tournaments.services.access import get_tournament, locked
from tournaments.standings.totals import EntrantTotals, add_rotations

ROTATIONS_A_STEP = 1000


def topic_of(tournament_id: UUID) -> str:
    """The wake-up topic that is notified when the standings are correct again."""
    return f"standings:{tournament_id}"


def drop_some(tournament_id: UUID) -> bool:
    """Drop some of the disqualified entrants' rotations, and return whether none is left.

    The caller must hold no lock.
    """
    if not Entry.objects.filter(tournament=tournament_id, dropping=True).exists():
        return True
    tournament = get_tournament(tournament_id)
    leavers = tournament.dropping
    seated = Q(pk__in=[])
    for seat in range(tournament.seats):
        for entrant in leavers:
            seated |= Q(**{f"entrants__{seat}": entrant})
    counted = tournament.rotation_set.filter(stage=Stage.COUNTED)
    rotations = list(counted.filter(seated)[:ROTATIONS_A_STEP])
    # Version 0.1.0 left the rotations that it dropped marked as counted.
    dropped_before = tournament.entrants_that_are(EntryStatus.DISQUALIFIED) - leavers
    totals: defaultdict[int, EntrantTotals] = defaultdict(EntrantTotals)
    add_rotations(totals, (r.result() for r in rotations if dropped_before.isdisjoint(r.entrants)))

    with locked(tournament_id) as latest:
        if counted.filter(pk__in=[rotation.pk for rotation in rotations]).count() < len(rotations):
            return False  # somebody else has dropped them meanwhile
        latest.state.subtract(totals)
        results.set_stage(rotations, Stage.DROPPED)
        results.store_state(latest)
        if len(rotations) < ROTATIONS_A_STEP:
            done = [tournament.ordered_entries[entrant].pk for entrant in leavers]
            latest.entries.filter(pk__in=done).update(dropping=False)
            wakeups.wake([topic_of(tournament_id)])
        return not latest.entries.filter(dropping=True).exists()
