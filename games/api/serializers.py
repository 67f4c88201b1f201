"""A match as its caller may see it. Every field is named here, so nothing leaks by default."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.api.schema import AllOptionsField, EventField, ForfeitsField, any_games
from games.engine.frames import as_text
from games.engine.game import Result, View
from games.engine.shuffle import seed_hash
from games.models import Match, MatchStatus
from games.services.events import since_last_move
from games.services.moves import seat_for
from players.services.caller import Caller


@extend_schema_field(Result | None)  # type: ignore[arg-type]
class ResultField(serializers.JSONField):
    pass


@extend_schema_field(any_games("View", nullable=True))
class ViewField(serializers.JSONField):
    pass


class MatchBasics(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    game = serializers.CharField()
    game_version = serializers.IntegerField()
    options = AllOptionsField()
    forced = serializers.ListField(
        child=serializers.IntegerField(), help_text="The turns at which the server moved."
    )
    forfeits = ForfeitsField(help_text="In order, each with the number of moves made by then.")
    result = ResultField()


class RecordSerializer(MatchBasics):
    """All that it takes to replay a match."""

    format = serializers.IntegerField()
    players = serializers.ListField(child=serializers.CharField(allow_null=True))
    versions = serializers.ListField(
        child=serializers.IntegerField(allow_null=True), required=False, help_text="By seat."
    )
    seed = serializers.CharField()
    seed_hash = serializers.CharField()
    moves = serializers.ListField(child=serializers.CharField())


class MatchSerializer(MatchBasics):
    """A match, from the caller's seat or as a spectator sees it."""

    players = serializers.ListField(
        child=serializers.CharField(allow_null=True), help_text="By seat; null is an open seat."
    )
    versions = serializers.ListField(
        child=serializers.IntegerField(allow_null=True),
        help_text="By seat, the upload that plays. It is pinned when the match starts.",
    )
    tournament = serializers.UUIDField(allow_null=True)
    competition = serializers.UUIDField(allow_null=True, help_text="If its ladder played this.")
    listed = serializers.BooleanField(help_text="Lists show it while it waits for players.")
    rated = serializers.BooleanField(help_text="It is from seeks, and moves the leaderboard.")
    status = serializers.ChoiceField(MatchStatus.choices)
    turn = serializers.IntegerField(help_text="How many moves have been made.")
    to_move = serializers.IntegerField(allow_null=True)
    move_seconds = serializers.FloatField(allow_null=True)
    match_seconds = serializers.FloatField(
        allow_null=True, help_text="Each hosted seat's time bank for the whole match."
    )
    deadline = serializers.DateTimeField(allow_null=True)
    seconds_left = serializers.FloatField(allow_null=True, help_text="Until `deadline`.")
    paused = serializers.BooleanField(help_text="Its tournament has stopped the clock and bots.")
    seat = serializers.IntegerField(allow_null=True, help_text="Null for a spectator.")
    view = ViewField(help_text="Null until the match starts, and while its game is missing.")
    text = serializers.CharField(
        required=False,
        allow_null=True,
        help_text="With `?text=true`, the game's drawing of `view`.",
    )
    legal_moves = serializers.ListField(
        child=serializers.CharField(), help_text="Empty unless `seat` is to move."
    )
    end_reason = serializers.CharField(
        allow_null=True,
        help_text="The result's `reason`, or `cancelled`, `expired` or `abandoned`.",
    )
    seed_hash = serializers.CharField()
    seed = serializers.CharField(
        allow_null=True,
        help_text="Null until this match, and every match that shares its deals, is over.",
    )
    chosen_seed = serializers.BooleanField(help_text="Its creator may know the cards.")
    duplicate_deal = serializers.BooleanField(help_text="Its rotation's matches share their cards.")
    events = serializers.ListField(
        child=EventField(), required=False, help_text="Only from `/turns/?events=true`."
    )
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(
        allow_null=True, help_text="When it is cancelled, if nothing happens before."
    )
    ended_at = serializers.DateTimeField(allow_null=True)

    def to_representation(self, match: Match) -> dict[str, Any]:
        context = self.context
        return show_match(
            match, context["caller"], context.get("seat"), with_text=context.get("text", False)
        )


def show_match(
    match: Match,
    caller: Caller,
    seat: int | None = None,
    *,
    with_events: bool = False,
    with_text: bool = False,
) -> dict[str, Any]:
    """The fields of `MatchSerializer`, built by hand, as a serializer takes longer than a move."""
    seat = seat_for(caller, match, seat)
    view, legal_moves = _position(match, seat)
    shown = {
        "id": match.pk,
        "game": match.game,
        "game_version": match.game_version,
        "options": view["options"] if view else match.complete_options,
        "players": match.player_names,
        "versions": match.seat_versions,
        "tournament": None if match.in_ladder else match.tournament_id,
        "competition": match.tournament_id if match.in_ladder else None,
        "listed": match.listed,
        "rated": match.rated,
        "status": match.status,
        "turn": match.turn,
        "to_move": match.to_move,
        "move_seconds": match.move_seconds,
        "match_seconds": match.match_seconds,
        "deadline": match.deadline,
        "seconds_left": _seconds_left(match),
        "paused": match.paused and not match.is_over,
        "seat": seat,
        "view": view,
        "legal_moves": legal_moves,
        "forced": match.forced,
        "forfeits": match.forfeits,
        "result": match.result,
        "end_reason": match.end_reason or None,
        "seed_hash": seed_hash(match.seed),
        "seed": None if match.sealed else match.seed,
        "chosen_seed": match.chosen_seed,
        "duplicate_deal": match.duplicate_deal,
        "created_at": match.created_at,
        "expires_at": match.expires_at,
        "ended_at": match.ended_at,
    }
    if with_events and seat is not None:
        shown["events"] = since_last_move(match, seat)
    if with_text:
        shown["text"] = view and as_text(match.rules, view)
    return shown


def _position(match: Match, seat: int | None) -> tuple[View | None, list[str]]:
    if not (all(match.players) and match.has_rules):
        return None, []  # or a creator could look at its hand, cancel, and try another deal
    referee = match.referee
    view = referee.view(seat) | {"to_move": match.to_move}
    return view, referee.legal_moves() if seat is not None and seat == match.to_move else []


def _seconds_left(match: Match) -> float | None:
    if match.deadline is None:
        return None
    return max(0.0, round((match.deadline - timezone.now()).total_seconds(), 3))
