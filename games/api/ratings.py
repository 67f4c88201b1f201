from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.inputs import GameName
from games.services import leaderboards
from players.api.endpoint import Endpoint
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import NotFound
from players.services import ratings
from players.services.players import get_player


class SkillSerializer(serializers.Serializer[Any]):
    rating = serializers.FloatField(help_text="`mu` less three `sigma`; 0 before any match.")
    mu = serializers.FloatField(help_text="The estimate of the player's skill.")
    sigma = serializers.FloatField(help_text="How uncertain that estimate is.")


class RatingSerializer(SkillSerializer):
    rank = serializers.IntegerField(help_text="Equal ratings share one.")
    player = serializers.CharField(source="player.name")
    display_name = serializers.CharField(source="player.display_name")
    matches = serializers.IntegerField(help_text="How many were rated.")
    updated_at = serializers.DateTimeField()


class RatingChangeSerializer(SkillSerializer):
    change = serializers.FloatField(help_text="What these matches added to `rating`.")
    matches = serializers.IntegerField()
    game = serializers.CharField(source="period.leaderboard_id")
    tournament = serializers.UUIDField(
        source="period.tournament_id", allow_null=True, help_text="Null for matches from seeks."
    )
    tournament_name = serializers.CharField(source="period.name")
    ended_at = serializers.DateTimeField(source="period.ended_at")


class HistoryQuery(PageQuery):
    game = GameName(required=False)
    seeks = serializers.BooleanField(default=False, help_text="Add the changes from seeks.")


class GameLeaderboard(Endpoint):
    query_class = PageQuery

    @operation("get_leaderboard", returns=RatingSerializer(many=True), refuses=[NotFound])
    def get(self, request: Request, game: str) -> Response:
        """Everyone who has played a rated match of this game, best first."""
        leaderboards.check_exists(game := game.lower())
        return self.page(RatingSerializer, ratings.ranked(game))


class RatingHistory(Endpoint):
    query_class = HistoryQuery

    @operation("list_ratings", returns=RatingChangeSerializer(many=True), refuses=[NotFound])
    def get(self, request: Request, name: str) -> Response:
        """A player's rating after each of its rated tournaments, newest first."""
        changes = ratings.history(get_player(name), self.query.get("game"))
        if not self.query["seeks"]:
            changes = changes.exclude(period__tournament_id=None)
        return self.page(RatingChangeSerializer, changes)
