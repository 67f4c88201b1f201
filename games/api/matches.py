from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.inputs import GameName, MoveSeconds, Setup
from games.api.serializers import MatchSerializer, RecordSerializer
from games.engine.validation import GAME_ERROR
from games.models import GameMissing, Match, MatchStatus
from games.models.match import SeatOutcome
from games.refusals import (
    BotChanged,
    NoOpenSeat,
    NotCancellable,
    NotSeated,
    NoVersion,
    RecordSealed,
)
from games.services import loading, matches
from players.api.endpoint import Endpoint
from players.api.inputs import PlayerName
from players.common.api.inputs import Choice, Flag, Input
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, LimitReached, NotFound
from players.refusals import NoConsent


class NewMatch(Setup):
    players = serializers.ListField(
        child=PlayerName(allow_null=True), help_text="By seat; null leaves a seat open."
    )
    move_seconds = MoveSeconds(allow_null=True, help_text="Without it there is no clock.")
    listed = Flag(required=False, help_text="If false, only its address finds it while it waits.")


class Joiner(Input):
    player = PlayerName()


class MatchQuery(PageQuery):
    game = GameName(required=False)
    status = Choice(MatchStatus.choices, required=False)
    end_reason = Choice([GAME_ERROR], required=False, help_text="Only those that the game stopped.")
    player = PlayerName(required=False)
    opponent = PlayerName(required=False, help_text="Another player at `player`'s table.")
    outcome = Choice(
        SeatOutcome.choices,
        required=False,
        help_text="For `player`. `tied` shares first place. `ahead`, `level` and `behind` compare "
        "its place with that of `opponent`, or else of any other seat.",
    )
    tournament = serializers.UUIDField(required=False, source="tournament_id")
    competition = serializers.UUIDField(required=False, help_text="The matches of its ladder.")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        relative = fields.keys() & {"opponent", "outcome"}
        if relative and "player" not in fields:
            raise serializers.ValidationError(dict.fromkeys(relative, "It needs `player`."))
        return fields


class SeatQuery(Input):
    seat = serializers.IntegerField(required=False, help_text="Another of your own seats.")
    text = serializers.BooleanField(default=False, help_text="Add the view as text.")


class Matches(Endpoint):
    query_class = MatchQuery

    @operation("list_matches", returns=MatchSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Matches, newest first. Those of a ladder are listed only by `competition` or `player`."""
        found = Match.objects.filter(
            **self.filters("game", "status", "end_reason", "tournament_id")
        )
        found = found.findable().with_players().order_by("-created_at", "pk")
        if "competition" in self.query:
            found = found.filter(tournament_id=self.query["competition"], in_ladder=True)
        if "player" in self.query:
            found = found.between(**self.filters("player", "opponent", "outcome"))
        if not self.filters("competition", "player", "tournament_id"):
            found = found.outside_ladders()
        return self.page(MatchSerializer, found)

    @operation(
        "create_match",
        body=NewMatch,
        examples={
            "Against a house bot": {"game": "lama", "players": ["my-bot", "greedy"]},
            "With an open seat and a clock": {
                "game": "idiot",
                "players": ["my-bot", None],
                "options": {"two_plays_again": True},
                "move_seconds": 10,
            },
        },
        returns=MatchSerializer,
        status=201,
        refuses=[Forbidden, NoConsent, BotChanged, NoVersion, LimitReached],
    )
    def post(self, request: Request) -> Response:
        """Seat your own players, house bots and players that accept challenges.

        The match starts when no seat is open.
        """
        creator = self.caller.manager()
        match = matches.create_match(creator, **NewMatch.read(request.data))
        return self.show(MatchSerializer, match, 201)


class MatchDetail(Endpoint):
    query_class = SeatQuery

    @operation("get_match", returns=MatchSerializer, refuses=[NotSeated, NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """The match from your seat (the one to move, else your first), or as a spectator."""
        return self.show(MatchSerializer, loading.get_match(id), **self.query)


class Join(Endpoint):
    @operation(
        "join_match",
        body=Joiner,
        examples={"Join": {"player": "my-bot"}},
        returns=MatchSerializer,
        refuses=[Forbidden, NoConsent, NotFound, NoOpenSeat, BotChanged, NoVersion, GameMissing],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Take the first open seat. A player key may join as its own player."""
        name = Joiner.read(request.data)["player"]
        return self.show(MatchSerializer, matches.join(self.caller, id, name))


class Leave(Endpoint):
    @operation(
        "leave_match",
        body=Input,
        returns=MatchSerializer,
        refuses=[NotSeated, NotFound, NotCancellable],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Give back your seats in a match that is still waiting."""
        Input.read(request.data)
        return self.show(MatchSerializer, matches.leave(self.caller, id))


class Cancel(Endpoint):
    @operation(
        "cancel_match",
        body=Input,
        returns=MatchSerializer,
        refuses=[Forbidden, NotFound, NotCancellable],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Call off a match of yours that is waiting, or that seats nobody else's player."""
        Input.read(request.data)
        return self.show(MatchSerializer, matches.cancel(self.caller.manager(), id))


class MatchRecord(Endpoint):
    @operation("get_record", returns=RecordSerializer, refuses=[NotFound, RecordSealed])
    def get(self, request: Request, id: UUID) -> Response:
        """The seed and the moves, once the match is over."""
        return Response(matches.get_record(loading.get_match(id)))
