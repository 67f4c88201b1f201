"""Each game's leaderboard: reading it, and updating it with results."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet
from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from players.common.statements import insert_rows, update_rows
from players.models import Leaderboard, Player, Rating, RatingChange, RatingPeriod

# Like a match's score, this model compares a seat with each of its opponents. `tau` is how far
# skill may drift in a match. The default suits people, and bots play far more and change less.
MODEL = BradleyTerryFull(tau=0.02)

CHANGING_FIELDS = ("mu", "sigma", "rating", "matches", "updated_at")

Skills = dict[str, list[float]]
"""`[mu, sigma]` by player id, which is text as it is in JSON."""

MatchPlaces = tuple[Sequence[int], Sequence[int]]
"""A match's player ids and their places, both by seat."""


def ranked(game: str) -> QuerySet[Rating]:
    """A game's ratings, best first."""
    return (
        Rating.objects.filter(leaderboard=game)
        .select_related("player")
        .order_by("rank", "player_id")
    )


def ratings_of(player: Player) -> QuerySet[Rating]:
    """The player's rating in each game that it has one in. `leaderboard_id` is the game's name."""
    return player.ratings.order_by("leaderboard_id")


def history(player: Player, game: str | None = None) -> QuerySet[RatingChange]:
    """The player's changes of rating, newest first."""
    changes = player.rating_changes.select_related("period").order_by("-period_id")
    return changes.filter(period__leaderboard=game) if game else changes


@contextmanager
def locked_leaderboard(game: str) -> Iterator[Leaderboard]:
    """The game's leaderboard, locked. Take this lock after any other."""
    with transaction.atomic():
        yield Leaderboard.objects.select_for_update().get_or_create(game=game)[0]


def clear(leaderboard: Leaderboard) -> None:
    """Delete a locked leaderboard's ratings and history, but keep the order of its periods."""
    RatingChange.objects.filter(period__leaderboard=leaderboard).delete()
    leaderboard.ratings.all().delete()


@dataclass
class Rerating:
    """New skills, worked out match by match with no lock held. It holds only JSON values."""

    before: Skills
    after: Skills = field(default_factory=dict)
    matches: dict[str, int] = field(default_factory=dict)

    def skill(self, key: str) -> BradleyTerryFullRating:
        known = self.after.get(key) or self.before.get(key)
        return MODEL.rating(known[0], known[1]) if known else MODEL.rating()

    def add(self, match: MatchPlaces) -> None:
        keys = list(map(str, match[0]))
        teams = [[self.skill(key)] for key in keys]
        for key, [skill] in zip(keys, MODEL.rate(teams, ranks=list(match[1])), strict=True):
            self.after[key] = [skill.mu, skill.sigma]
            self.matches[key] = self.matches.get(key, 0) + 1


def skills_of(game: str, player_ids: Iterable[int]) -> Skills:
    """The current skills of those of these players that are on the leaderboard."""
    found = Rating.objects.filter(leaderboard=game, player__in=player_ids)
    return {str(pk): [mu, sigma] for pk, mu, sigma in found.values_list("player", "mu", "sigma")}


def apply(period: RatingPeriod, rerating: Rerating) -> None:
    """Update the locked leaderboard but for its ranks. `rerating` must begin from its ratings."""
    leaderboard = period.leaderboard
    changing = leaderboard.ratings.filter(player__in=map(int, rerating.matches))
    ratings, changes = {rating.player_id: rating for rating in changing}, []
    for key, matches in rerating.matches.items():
        pk, skill = int(key), rerating.skill(key)
        newcomer = Rating(leaderboard=leaderboard, player_id=pk, rating=MODEL.rating().ordinal())
        rating = ratings.setdefault(pk, newcomer)
        changes.append(
            RatingChange(
                period=period,
                player_id=pk,
                mu=skill.mu,
                sigma=skill.sigma,
                rating=skill.ordinal(),
                change=skill.ordinal() - rating.rating,
                matches=matches,
            )
        )
        rating.mu, rating.sigma, rating.rating = skill.mu, skill.sigma, skill.ordinal()
        rating.matches += matches
        rating.updated_at = period.ended_at
    insert_rows(changes)
    update_rows([rating for rating in ratings.values() if rating.pk], CHANGING_FIELDS)
    insert_rows([rating for rating in ratings.values() if not rating.pk])


def rank(leaderboard: Leaderboard) -> None:
    """Bring a locked leaderboard's ranks up to date."""
    ranks: dict[float, int] = {}
    rows = leaderboard.ratings.order_by("-rating").values_list("pk", "rating", "rank")
    moved = [
        Rating(pk=pk, rank=ranks[rating])
        for position, (pk, rating, old_rank) in enumerate(rows, start=1)
        if ranks.setdefault(rating, position) != old_rank
    ]
    update_rows(moved, ["rank"])
