"""Counting a ladder's rotations, each exactly once, and fitting the ratings to them."""

from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Max, Min
from django.utils import timezone

from players.common.statements import insert_rows, update_rows
from players.models import Player
from tournaments.formats.estimate import ANCHOR, Estimate
from tournaments.models import Competition, PairResult, Rotation, Stage, Tournament
from tournaments.services import pace, results
from tournaments.services.competitions.access import get_competition, locked
from tournaments.services.competitions.standings import LadderStandings
from tournaments.standings import bradley_terry
from tournaments.standings.pairs import PairCounts

SUMS = ("ahead", "level", "behind")


def count(competition: Competition) -> None:
    """Add what a locked competition's ladder has played to its sums."""
    ladder = competition.ladder
    if not (played := list(ladder.rotation_set.filter(stage=Stage.PLAYED))):
        return
    _add(LadderStandings(competition), *_sums_of(played))
    results.set_stage(played, Stage.COUNTED)
    pace.add_finished(ladder, sum(len(each.outcomes) for each in played), timezone.now())
    ladder.total_matches = ladder.finished_matches
    ladder.save()


def refit(competition_id: UUID) -> bool:
    """Fit the ratings, under no lock, and store them. False if more was counted meanwhile."""
    board = LadderStandings(get_competition(competition_id))
    for entrant, estimate in zip(board.entrants, _estimates(board), strict=True):
        entrant.estimate = estimate
    with locked(competition_id) as latest:
        if latest.ladder.scoreboard.revision != board.competition.ladder.scoreboard.revision:
            return False
        board.store()
    return True


def rebuild(competition_id: UUID) -> int:
    """Work out the sums and the ratings again from the rotations. Returns how many matches."""
    rotations = get_competition(competition_id).ladder.rotation_set
    counted, last = rotations.filter(stage=Stage.COUNTED), rotations.aggregate(pk=Max("pk"))["pk"]
    # Those before the first that is not counted will never change, so they need no lock.
    unsettled = rotations.exclude(stage=Stage.COUNTED).aggregate(pk=Min("pk", default=last or 0))
    early = _sums_of(results.in_order(counted.filter(pk__lt=unsettled["pk"])))
    with locked(competition_id) as competition:
        board = LadderStandings(competition)
        competition.ladder.pair_results.all().delete()
        for entrant in board.entrants:
            entrant.matches = entrant.seconds = entrant.faulty_matches = 0
        _add(board, *early)
        _add(board, *_sums_of(counted.filter(pk__gte=unsettled["pk"])))
    while not refit(competition_id):
        pass
    return competition.ladder.finished_matches


def _sums_of(rotations: Iterable[Rotation]) -> tuple[PairCounts, Counter[int], Counter[int]]:
    """The pairs' results, and each entrant's milliseconds and matches with a forced move."""
    counts, milliseconds, faulty = PairCounts(), Counter[int](), Counter[int]()
    for row in rotations:
        rotation, outcomes = row.result()
        for lineup, outcome in zip(rotation.lineups(), outcomes, strict=True):
            counts.add(lineup, outcome.places)
            faulty.update({e for e, forced in zip(lineup, outcome.forced, strict=True) if forced})
        milliseconds.update(dict(zip(dict.fromkeys(row.entrants), row.milliseconds, strict=True)))
    return counts, milliseconds, faulty


def _add(
    board: LadderStandings, counts: PairCounts, milliseconds: Counter[int], faulty: Counter[int]
) -> None:
    for position, matches in counts.matches.items():
        board.entrants[position].matches += matches
        board.entrants[position].seconds += milliseconds[position] / 1000
        board.entrants[position].faulty_matches += faulty[position]
    board.store()
    _add_to_pair_results(board.competition.ladder, counts)


def _add_to_pair_results(ladder: Tournament, counts: PairCounts) -> None:
    met = list(counts.matches)
    known = {
        (r.first, r.second): r for r in ladder.pair_results.filter(first__in=met, second__in=met)
    }
    rows = []
    for first, second, *more in counts.totals():
        rows.append(
            row := known.get((first, second))
            or PairResult(ladder=ladder, first=first, second=second)
        )
        for name, number in zip(SUMS, more, strict=True):
            setattr(row, name, getattr(row, name) + number)
    update_rows([row for row in rows if row.pk], SUMS)
    insert_rows([row for row in rows if not row.pk])


def _estimates(board: LadderStandings) -> list[Estimate | None]:
    """By entrant. Removed members are left out, since they may have lost on purpose."""
    if (anchor := board.entrant_for(ANCHOR).position) is None:
        return [None] * len(board.entrants)
    competition, size = board.competition, len(board.entrants)
    present = {team.player.name for team in board.teams if team.player}
    present.update(player.name for player in board.baselines)
    present.update(Player.objects.filter(owner=None).values_list("name", flat=True))
    gone = [n for n, entrant in enumerate(board.entrants) if entrant.player not in present]
    pair_results = competition.ladder.pair_results.filter(second__lt=size).order_by(
        "first", "second"
    )
    totals = pair_results.exclude(first__in=gone).exclude(second__in=gone)
    return bradley_terry.fit(
        size,
        list(totals.values_list("first", "second", *SUMS)),
        anchor=anchor,
        seats=competition.ladder.seats,
        exact=[line.entrant.position for line in board.lines if line.entrant.position is not None],
    )
