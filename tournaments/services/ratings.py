"""Feeding finished, rated tournaments to their game's ladder."""

from players.models import RatedTournament
from players.services import ratings
from tournaments.models import Tournament, TournamentStatus
from tournaments.services import results


def rate(tournament: Tournament) -> None:
    """Count a tournament that has finished, once. Call it last in the transaction."""
    if not tournament.rated or tournament.status != TournamentStatus.FINISHED:
        return
    with ratings.locked_ladder(tournament.game) as ladder:
        rated, is_new = RatedTournament.objects.get_or_create(
            tournament_id=tournament.pk,
            defaults={"ladder": ladder, "name": tournament.name, "ended_at": tournament.ended_at},
        )
        if is_new:
            ratings.apply(rated, results.counted_matches(tournament))


def rebuild(game: str) -> int:
    """Work a ladder out again from the results, and say how many tournaments it counts."""
    with ratings.locked_ladder(game) as ladder:
        ratings.clear(ladder)
        finished = Tournament.objects.filter(
            game=game, rated=True, status=TournamentStatus.FINISHED
        )
        ladder.tournaments.exclude(tournament_id__in=finished.values("pk")).delete()
        for rated in ladder.tournaments.order_by("pk"):
            ratings.apply(rated, results.counted_matches(finished.get(pk=rated.tournament_id)))
        missed = finished.exclude(pk__in=ladder.tournaments.values("tournament_id"))
        for tournament in missed.order_by("ended_at", "pk"):
            rate(tournament)
        return ladder.tournaments.count()
