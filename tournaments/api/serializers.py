from typing import Any, TypedDict

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.api.inputs import MoveSeconds, Setup
from games.api.schema import OptionsField
from games.engine.scoring import Row
from games.engine.shuffle import seed_hash
from players.api.common.inputs import Choice, Flag, PlayerName, Text, WholeNumber
from tournaments.formats import FORMATS
from tournaments.models import Deals, Tournament, TournamentStatus
from tournaments.services.organising import MOST_MATCHES


class NewTournament(Setup):
    name = Text(max_length=100)
    format = Choice(list(FORMATS))
    seats = WholeNumber(help_text="At each table.")
    rotations = WholeNumber(
        required=False, min_value=1, max_value=MOST_MATCHES, help_text="At each table; 1 at least."
    )
    deals = Choice(Deals.choices, required=False, help_text="`duplicate`: one seed a rotation.")
    entrants = serializers.ListField(child=PlayerName(), required=False, max_length=1000)
    open_entry = Flag(required=False, help_text="Let any owner enter a player.")
    move_seconds = MoveSeconds(help_text="A remote player's time for a move; 30 unless given.")


class Progress(TypedDict):
    finished: int
    total: int


class TournamentSerializer(serializers.Serializer[Tournament]):
    id = serializers.UUIDField()
    name = serializers.CharField()
    organiser = serializers.CharField(source="organiser.username")
    game = serializers.CharField()
    options = OptionsField()
    format = serializers.CharField()
    seats = serializers.IntegerField()
    rotations = serializers.IntegerField()
    deals = serializers.ChoiceField(Deals.choices)
    entrants = serializers.SerializerMethodField()
    open_entry = serializers.BooleanField()
    move_seconds = serializers.FloatField()
    status = serializers.ChoiceField(TournamentStatus.choices)
    progress = serializers.SerializerMethodField(help_text="In matches.")
    seed_hash = serializers.SerializerMethodField()
    seed = serializers.SerializerMethodField(help_text="Null until the tournament is over.")
    chosen_seed = serializers.BooleanField(help_text="Its organiser may know the cards.")
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    ended_at = serializers.DateTimeField(allow_null=True)

    def get_entrants(self, tournament: Tournament) -> list[str]:
        return [entry.player.name for entry in tournament.field]

    def get_progress(self, tournament: Tournament) -> Progress:
        return {"finished": tournament.finished_matches, "total": tournament.total_matches}

    def get_seed_hash(self, tournament: Tournament) -> str:
        return seed_hash(tournament.seed)

    def get_seed(self, tournament: Tournament) -> str | None:
        return tournament.seed if tournament.is_over else None


@extend_schema_field(list[Row])  # type: ignore[arg-type]
class RowsField(serializers.ListField):
    pass


class StandingsSerializer(serializers.Serializer[Any]):
    standings = RowsField(help_text="Best first. `low` to `high` is the score's 95% interval.")
