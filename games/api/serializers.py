"""A match as its caller may see it. Every field is named here, so nothing leaks by default."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.api.schema import ForfeitsField, OptionsField, any_games
from games.engine.game import Result, View
from games.engine.shuffle import seed_hash
from games.models import Match, MatchStatus
from games.services.moves import seat_for


@extend_schema_field(Result | None)  # type: ignore[arg-type]
class ResultField(serializers.JSONField):
    pass


class MatchBasics(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    game = serializers.CharField()
    options = OptionsField()
    forced = serializers.ListField(
        child=serializers.IntegerField(), help_text="The turns at which the server moved."
    )
    forfeits = ForfeitsField(help_text="In order, each with the number of moves made by then.")
    result = ResultField()


class RecordSerializer(MatchBasics):
    """All that it takes to replay a match."""

    format = serializers.IntegerField()
    players = serializers.ListField(child=serializers.CharField(allow_null=True))
    seed = serializers.CharField()
    seed_hash = serializers.CharField()
    moves = serializers.ListField(child=serializers.CharField())


class MatchSerializer(MatchBasics):
    """A match, from the caller's seat or as a spectator sees it."""

    players = serializers.ListField(
        source="player_names",
        child=serializers.CharField(allow_null=True),
        help_text="By seat; null is an open seat.",
    )
    tournament = serializers.UUIDField(source="tournament_id", allow_null=True)
    status = serializers.ChoiceField(MatchStatus.choices)
    turn = serializers.IntegerField(help_text="How many moves have been made.")
    to_move = serializers.IntegerField(allow_null=True)
    move_seconds = serializers.FloatField(allow_null=True)
    deadline = serializers.DateTimeField(allow_null=True)
    seconds_left = serializers.SerializerMethodField(help_text="Until `deadline`.")
    seat = serializers.SerializerMethodField(help_text="Null for a spectator.")
    view = serializers.SerializerMethodField(help_text="Null until the cards are dealt.")
    legal_moves = serializers.SerializerMethodField(help_text="Empty unless `seat` is to move.")
    end_reason = serializers.SerializerMethodField(
        help_text="The result's `reason`, or `cancelled`, `expired` or `abandoned`."
    )
    seed_hash = serializers.SerializerMethodField()
    seed = serializers.SerializerMethodField(
        help_text="Null until this match, and every match that shares its deals, is over."
    )
    chosen_seed = serializers.BooleanField(help_text="Its creator may know the cards.")
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(
        allow_null=True, help_text="When it is cancelled, if nothing happens before."
    )
    ended_at = serializers.DateTimeField(allow_null=True)

    def get_seconds_left(self, match: Match) -> float | None:
        if match.deadline is None:
            return None
        return max(0.0, round((match.deadline - timezone.now()).total_seconds(), 3))

    def get_seat(self, match: Match) -> int | None:
        return seat_for(self.context["caller"], match, self.context.get("seat"))

    @extend_schema_field(any_games("View", nullable=True))
    def get_view(self, match: Match) -> View | None:
        if not all(match.players):
            return None  # or a creator could look at its hand, cancel, and try another deal
        return match.referee().view(self.get_seat(match)) | {"to_move": match.to_move}

    def get_legal_moves(self, match: Match) -> list[str]:
        to_move = match.to_move is not None and self.get_seat(match) == match.to_move
        return match.referee().legal_moves() if to_move else []

    def get_end_reason(self, match: Match) -> str | None:
        return match.end_reason or None

    def get_seed_hash(self, match: Match) -> str:
        return seed_hash(match.seed)

    def get_seed(self, match: Match) -> str | None:
        return None if match.sealed else match.seed
