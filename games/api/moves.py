from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games import refusals
from games.api.news import NewsEndpoint
from games.api.polling import PollingEndpoint
from games.api.serializers import MatchSerializer
from games.api.waiter import RequestWaiter
from games.models import GameMissing
from games.services import moves
from players.api.endpoint import Endpoint
from players.common.api.inputs import Id, Input, Text, WholeNumber
from players.common.api.schema import operation
from players.common.refusals import Invalid, NotFound, Refusal
from players.services.caller import Caller

MOST_MOVES = 100

SharedCommit = Callable[[list[moves.CallerMoves]], Sequence[moves.Outcomes | Refusal | None]]


class Move(Input):
    turn = WholeNumber(min_value=0, help_text="The match's `turn` that this move answers.")
    move = Text(max_length=200, allow_blank=True, help_text="One of `legal_moves`.")


@extend_schema_serializer(component_name="BatchedMove")
class ListedMove(Move):
    match = Id()


@extend_schema_field(ListedMove)
class UncheckedMove(serializers.JSONField):
    """One move of a batch. It is checked on its own later, so that a bad one stops no other."""

    def to_internal_value(self, data: Any) -> Any:
        return data


@extend_schema_serializer(component_name="Batch")
class MoveList(Input):
    moves = serializers.ListField(child=UncheckedMove(allow_null=True), max_length=MOST_MOVES)


class Resignation(Input):
    seat = WholeNumber(required=False, help_text="Which one, if you hold several.")


class MoveOutcomeSerializer(serializers.Serializer[Any]):
    match = serializers.CharField(allow_null=True)
    status = serializers.IntegerField(help_text="What this move alone would have been answered.")
    code = serializers.CharField(required=False)
    detail = serializers.CharField(required=False)
    legal_moves = serializers.ListField(child=serializers.CharField(), required=False)


@extend_schema_serializer(component_name="BatchOutcome")
class MoveListOutcomeSerializer(serializers.Serializer[Any]):
    """With any query parameter, it also has the fields that `GET /turns/` answers with."""

    results = MoveOutcomeSerializer(many=True)
    turns = MatchSerializer(many=True, required=False)
    ended = MatchSerializer(many=True, required=False)
    cursor = serializers.CharField(required=False)


class MatchMoves(PollingEndpoint):
    @operation(
        "make_move",
        body=Move,
        examples={"Play a card": {"turn": 12, "move": "play 3"}},
        returns=MatchSerializer,
        refuses=[
            NotFound,
            refusals.NotSeated,
            refusals.MoveForced,
            refusals.StaleTurn,
            refusals.MatchNotRunning,
            refusals.NotYourTurn,
            refusals.MoveNotLegal,
            GameMissing,
        ],
    )
    def post(self, request: Request, id: UUID) -> Any:
        """Safe to retry: a repeat of your own move is answered 200 again and changes nothing."""
        return self.later(self._answer, moves.SentMove(id, **Move.read(request.data)))

    async def _answer(self, sent: moves.SentMove) -> Response:
        [made] = await _commit(self.waiter, moves.CallerMoves(self.caller, [sent]))
        if isinstance(made, Refusal):
            raise made
        return self.show(MatchSerializer, made.match, seat=made.seat)


class Moves(NewsEndpoint):
    query_methods = ("POST",)

    @operation(
        "make_moves",
        body=MoveList,
        examples={
            "One move": {
                "moves": [
                    {"match": "0b9c5f6e-3d1a-4c58-9a27-5e8f1c2d7b40", "turn": 12, "move": "draw"}
                ]
            }
        },
        returns=MoveListOutcomeSerializer,
    )
    def post(self, request: Request) -> Any:
        """Up to 100 moves, answered in order. One bad move does not stop the others.

        With a query parameter, it commits the moves and then goes on as `GET /turns/` does, so
        that a bot needs one request a turn. If a move was refused, it does not wait.
        """
        if request.query_params:
            self.watch_for_news()
        return self.later(self._answer, MoveList.read(request.data)["moves"])

    async def _answer(self, items: list[object]) -> Response:
        answer = {"results": await make_listed_moves(self.waiter, self.caller, items)}
        if self.request.query_params:
            any_refused = any("code" in result for result in answer["results"])
            answer |= await self.news(0 if any_refused else self.query["wait"])
        return Response(answer)


async def make_listed_moves(
    waiter: RequestWaiter,
    caller: Caller,
    items: list[object],
    submit_together: SharedCommit = moves.submit_together,
) -> list[dict[str, Any]]:
    """Check and commit the `moves` of a `MoveList`, and return their `results`."""
    sent_moves = list(map(_read_move, items))
    valid = [sent for sent in sent_moves if not isinstance(sent, Refusal)]
    made = iter(await _commit(waiter, moves.CallerMoves(caller, valid), submit_together))
    outcomes = [sent if isinstance(sent, Refusal) else next(made) for sent in sent_moves]
    return list(map(_result, items, outcomes))


async def _commit(
    waiter: RequestWaiter,
    own: moves.CallerMoves,
    submit_together: SharedCommit = moves.submit_together,
) -> moves.Outcomes:
    """Commit the moves together with other callers', or else alone, or else after a lock."""
    outcomes = await waiter.share(submit_together, own, len(own.moves))
    if isinstance(outcomes, Refusal):
        raise outcomes
    if outcomes is None:
        [outcomes] = await waiter.run(partial(moves.submit_together, [own]))
    if outcomes is None:
        matches = frozenset(sent.match for sent in own.moves)
        outcomes = await waiter.run_blocking(partial(moves.submit, own), matches)
    return outcomes


def _read_move(item: object) -> moves.SentMove | Refusal:
    if not isinstance(item, dict):
        return Invalid({"moves": ["Each must be an object with `match`, `turn` and `move`."]})
    try:
        return moves.SentMove(**ListedMove.read(item))
    except Refusal as refusal:
        return refusal


def _result(item: object, outcome: moves.MadeMove | Refusal) -> dict[str, Any]:
    match = item.get("match") if isinstance(item, dict) else None
    result = {"match": match if isinstance(match, str) else None, "status": 200}
    if isinstance(outcome, Refusal):
        result |= {"status": outcome.status, "code": outcome.code, "detail": outcome.detail}
        if "legal_moves" in outcome.extra:
            result["legal_moves"] = outcome.extra["legal_moves"]
    return result


class Resign(Endpoint):
    @operation(
        "resign",
        body=Resignation,
        returns=MatchSerializer,
        refuses=[NotFound, refusals.NotSeated, refusals.MatchNotRunning, GameMissing],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Forfeit a seat. The server plays it on, so that the others can finish."""
        wanted = Resignation.read(request.data).get("seat")
        match, seat = moves.resign(self.caller, id, wanted)
        return self.show(MatchSerializer, match, seat=seat)
