from typing import Any, TypedDict

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.api.inputs import GameName, MatchSeconds, MoveSeconds, Setup
from games.api.schema import AllOptionsField
from games.engine.shuffle import seed_hash
from players.api.inputs import PlayerName
from players.common.api.inputs import Choice, Flag, Text, WholeNumber
from tournaments.formats import FORMATS
from tournaments.formats.limits import MOST_ENTRANTS, MOST_MATCHES, MOST_ROUNDS
from tournaments.models import (
    AuditAction,
    AuditEntry,
    Deals,
    EntryStatus,
    Tournament,
    TournamentStatus,
)
from tournaments.standings.shapes import HeadToHead, Standing, Verdict


class NewTournament(Setup):
    name = Text(max_length=100)
    format = Choice(list(FORMATS))
    seats = WholeNumber(help_text="At each table.")
    rotations = WholeNumber(
        required=False,
        min_value=1,
        max_value=MOST_MATCHES,
        help_text="At each table; 1 unless given. In a gauntlet the most, and 1000 unless given.",
    )
    rounds = WholeNumber(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text="Only for swiss. Unless given, log2 of the number of entrants, rounded up.",
    )
    deals = Choice(
        Deals.choices,
        required=False,
        help_text="`duplicate`: one seed a rotation. An uploaded bot could then cheat, by passing "
        "the cards between its own seats.",
    )
    entrants = serializers.ListField(child=PlayerName(), required=False, max_length=MOST_ENTRANTS)
    open_entry = Flag(required=False, help_text="Let any owner enter a player.")
    move_seconds = MoveSeconds(help_text="A remote player's time for a move; 30 unless given.")
    match_seconds = MatchSeconds()
    rated = Flag(required=False, help_text="Let the results move the game's leaderboard.")


class TournamentChanges(NewTournament):
    """`entrants` replaces them all, `options` all the options, and a null `seed` a chosen one."""

    name = Text(required=False, max_length=100)
    game = GameName(required=False)
    format = Choice(list(FORMATS), required=False)
    seats = WholeNumber(required=False)


class Progress(TypedDict):
    finished: int
    total: int


class TournamentSerializer(serializers.Serializer[Tournament]):
    id = serializers.UUIDField()
    name = serializers.CharField()
    organiser = serializers.CharField(source="organiser.username")
    game = serializers.CharField()
    game_version = serializers.IntegerField()
    options = AllOptionsField(source="complete_options")
    format = serializers.CharField()
    seats = serializers.IntegerField()
    rotations = serializers.IntegerField()
    rounds = serializers.IntegerField(allow_null=True)
    deals = serializers.ChoiceField(Deals.choices)
    rated = serializers.BooleanField()
    entrants = serializers.SerializerMethodField(help_text="In order of entry.")
    versions = serializers.DictField(
        child=serializers.IntegerField(), help_text="Of the uploaded entrants, once it has started."
    )
    withdrawn = serializers.SerializerMethodField(help_text="Entrants that left after the start.")
    disqualified = serializers.SerializerMethodField()
    open_entry = serializers.BooleanField()
    move_seconds = serializers.FloatField()
    bot_seconds = serializers.FloatField(allow_null=True, help_text="In a competition's final.")
    match_seconds = serializers.FloatField(allow_null=True)
    status = serializers.ChoiceField(TournamentStatus.choices)
    progress = serializers.SerializerMethodField(
        help_text="In matches. `total` falls when a gauntlet stops early or an entrant leaves."
    )
    seed_hash = serializers.SerializerMethodField()
    seed = serializers.SerializerMethodField(help_text="Null until the tournament is over.")
    chosen_seed = serializers.BooleanField(help_text="Its organiser may know the cards.")
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    ended_at = serializers.DateTimeField(allow_null=True)

    def get_entrants(self, tournament: Tournament) -> list[str]:
        return [player.name for player in tournament.players]

    def get_withdrawn(self, tournament: Tournament) -> list[str]:
        return tournament.names_of(EntryStatus.WITHDRAWN)

    def get_disqualified(self, tournament: Tournament) -> list[str]:
        return [
            e.player.name
            for e in tournament.ordered_entries
            if e.status == EntryStatus.DISQUALIFIED
        ]

    def get_progress(self, tournament: Tournament) -> Progress:
        return {"finished": tournament.finished_matches, "total": tournament.total_matches}

    def get_seed_hash(self, tournament: Tournament) -> str:
        return seed_hash(tournament.seed)

    def get_seed(self, tournament: Tournament) -> str | None:
        return tournament.seed if tournament.is_over else None


@extend_schema_field(list[Standing])  # type: ignore[arg-type]
class RowsField(serializers.JSONField):
    pass


@extend_schema_field(HeadToHead)
class HeadToHeadField(serializers.JSONField):
    pass


@extend_schema_field(list[Verdict])  # type: ignore[arg-type]
class VerdictsField(serializers.JSONField):
    pass


class StandingsSerializer(serializers.Serializer[Any]):
    standings = RowsField(help_text="Best first. `low` to `high` is the score's 95% interval.")
    head_to_head = HeadToHeadField(help_text="By player, then by opponent.")
    verdicts = VerdictsField(required=False, help_text="In a gauntlet, of its first entrant.")


class AuditEntrySerializer(serializers.Serializer[AuditEntry]):
    at = serializers.DateTimeField()
    actor = serializers.CharField(
        source="actor.username", allow_null=True, help_text="Null if the server did it."
    )
    action = serializers.ChoiceField(AuditAction.choices)
    player = serializers.CharField(source="player.name", allow_null=True)
    detail = serializers.CharField(help_text="What was changed, or what followed.")
