"""Each game's ladder: reading it, and moving it by a tournament's results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from openskill.models import BradleyTerryFull

from players.models import Ladder, Player, RatedTournament, Rating, RatingChange

# Like a match's score, this model compares a seat with each of its opponents. `tau` is how far
# skill may drift in a match. The default suits people, and bots play far more and change less.
MODEL = BradleyTerryFull(tau=0.02)

MatchPlaces = tuple[Sequence[int], Sequence[int]]
"""A match's player ids and their places, both by seat."""


def leaderboard(game: str) -> QuerySet[Rating]:
    """Best first."""
    return Rating.objects.filter(ladder=game).select_related("player").order_by("rank", "player_id")


def ratings_of(player: Player) -> QuerySet[Rating]:
    """One for each game in which it is rated. `ladder_id` is the game's name."""
    return player.ratings.order_by("ladder_id")


def history(player: Player, game: str | None = None) -> QuerySet[RatingChange]:
    """Newest first."""
    changes = player.rating_changes.select_related("tournament").order_by("-tournament_id")
    return changes.filter(tournament__ladder=game) if game else changes


@contextmanager
def locked_ladder(game: str) -> Iterator[Ladder]:
    """Take this lock after any other."""
    with transaction.atomic():
        yield Ladder.objects.select_for_update().get_or_create(game=game)[0]


def clear(ladder: Ladder) -> None:
    """Forget a locked ladder's numbers, but not the order of its tournaments."""
    RatingChange.objects.filter(tournament__ladder=ladder).delete()
    ladder.ratings.all().delete()


def apply(tournament: RatedTournament, matches: Iterable[MatchPlaces]) -> None:
    """Move the tournament's locked ladder by each match in turn."""
    ratings = {rating.player_id: rating for rating in tournament.ladder.ratings.all()}
    skills = {pk: MODEL.rating(rating.mu, rating.sigma) for pk, rating in ratings.items()}
    played: Counter[int] = Counter()
    for player_ids, places in matches:
        teams = [[skills.get(pk) or MODEL.rating()] for pk in player_ids]
        for pk, [skill] in zip(player_ids, MODEL.rate(teams, ranks=list(places)), strict=True):
            skills[pk] = skill
        played.update(player_ids)

    for pk, count in played.items():
        newcomer = Rating(ladder=tournament.ladder, player_id=pk, rating=MODEL.rating().ordinal())
        rating, skill = ratings.setdefault(pk, newcomer), skills[pk]
        RatingChange.objects.create(
            tournament=tournament,
            player_id=pk,
            mu=skill.mu,
            sigma=skill.sigma,
            rating=skill.ordinal(),
            change=skill.ordinal() - rating.rating,
            matches=count,
        )
        rating.mu, rating.sigma, rating.rating = skill.mu, skill.sigma, skill.ordinal()
        rating.matches += count
        rating.updated_at = tournament.ended_at
        rating.save()
    _rank(ratings.values())


def _rank(ratings: Iterable[Rating]) -> None:
    ranks: dict[float, int] = {}
    moved = []
    for position, rating in enumerate(sorted(ratings, key=lambda r: -r.rating), start=1):
        if rating.rank != (rank := ranks.setdefault(rating.rating, position)):
            rating.rank = rank
            moved.append(rating)
    Rating.objects.bulk_update(moved, ["rank"], batch_size=500)
