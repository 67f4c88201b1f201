from collections.abc import Callable
from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.inputs import GameName
from games.models import GameMissing
from games.refusals import BotChanged
from players.api.endpoint import Endpoint
from players.common.api.inputs import Choice, Input
from players.common.api.pagination import PageQuery
from players.common.api.schema import Handler, operation
from players.common.refusals import Forbidden, LimitReached, NotFound
from players.models import Account
from players.refusals import NoSandbox, UploadsOff
from tournaments.api.competitions.serializers import (
    CompetitionActSerializer,
    CompetitionChanges,
    CompetitionCopy,
    CompetitionSerializer,
    NewCompetition,
)
from tournaments.api.waiting import StatusEndpoint
from tournaments.models import Competition, CompetitionStatus
from tournaments.refusals import WrongStatus
from tournaments.services.competitions import (
    access,
    closing,
    copying,
    delays,
    deleting,
    finishing,
    organising,
)
from tournaments.services.organising import check_organiser


class CompetitionQuery(PageQuery):
    game = GameName(required=False, source="ladder__game")
    status = Choice(CompetitionStatus.choices, required=False)


class Competitions(Endpoint):
    query_class = CompetitionQuery

    @operation("list_competitions", returns=CompetitionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Competitions, newest first."""
        found = Competition.objects.filter(**self.filters("ladder__game", "status"))
        found = found.prefetch_related("baselines", "staff", "tournaments")
        found = found.order_by("-created_at", "pk")
        return self.page(CompetitionSerializer, found)

    @operation(
        "create_competition",
        body=NewCompetition,
        examples={"A class": {"name": "AI 101", "game": "lama", "seats": 2, "bot_seconds": 1}},
        returns=CompetitionSerializer,
        status=201,
        refuses=[Forbidden, UploadsOff, NoSandbox, BotChanged, LimitReached],
    )
    def post(self, request: Request) -> Response:
        """For organisers. Its members join at the page `/join/{join_code}/`, or with the code."""
        check_organiser(organiser := self.caller.manager())
        competition = organising.create_competition(organiser, **NewCompetition.read(request.data))
        return self.show(CompetitionSerializer, competition, 201)


class CompetitionDetail(StatusEndpoint):
    @operation("get_competition", returns=CompetitionSerializer, refuses=[NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """One competition. `wait` waits for a change of `status`."""
        return self.show(CompetitionSerializer, self.once_changed(access.get_competition, id))

    @operation(
        "edit_competition",
        body=CompetitionChanges,
        examples={"Move the deadline": {"closes_at": "2099-05-31T23:59:00+02:00"}},
        returns=CompetitionSerializer,
        refuses=[Forbidden, NotFound, WrongStatus, BotChanged, GameMissing],
    )
    def patch(self, request: Request, id: UUID) -> Response:
        """Change it, up to its deadline."""
        by, changes = self.caller.manager(), CompetitionChanges.read(request.data)
        return self.show(CompetitionSerializer, organising.edit(by, id, **changes))

    @operation(
        "delete_competition", returns=None, status=204, refuses=[Forbidden, NotFound, WrongStatus]
    )
    def delete(self, request: Request, id: UUID) -> Response:
        """Permanently remove one that is over, with its names, matches and entered code."""
        deleting.delete(self.caller.manager(), id)
        return Response(status=204)


class CopyCompetition(Endpoint):
    @operation(
        "copy_competition",
        body=CompetitionCopy,
        examples={"The next milestone": {"name": "AI 101, part 2", "members": True}},
        returns=CompetitionSerializer,
        status=201,
        refuses=[Forbidden, NotFound, UploadsOff, NoSandbox, LimitReached, GameMissing],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """For its organiser and staff: a new competition with the same settings."""
        new = copying.copy(self.caller.manager(), id, **CompetitionCopy.read(request.data))
        return self.show(CompetitionSerializer, new, 201)


class Control(Endpoint):
    def apply(self, service: Callable[[Account, UUID], Competition], id: UUID) -> Response:
        Input.read(self.request.data)
        return self.show(CompetitionSerializer, service(self.caller.manager(), id))


def control(name: str) -> Callable[[Handler], Handler]:
    refusals = [Forbidden, NotFound, WrongStatus]
    return operation(name, body=Input, returns=CompetitionSerializer, refuses=refusals)


class Close(Control):
    @control("close_competition")
    def post(self, request: Request, id: UUID) -> Response:
        """Bring the deadline forward to now: the versions are frozen, and the final starts."""
        return self.apply(closing.close, id)


class Cancel(Control):
    @control("cancel_competition")
    def post(self, request: Request, id: UUID) -> Response:
        """Stop the ladder or the final for good."""
        return self.apply(organising.cancel, id)


class Finish(Control):
    @control("finish_competition")
    def post(self, request: Request, id: UUID) -> Response:
        """End the final now, and rank by its complete rounds. With none, it ends after one."""
        return self.apply(finishing.finish, id)


class Retry(Control):
    @control("retry_competition")
    def post(self, request: Request, id: UUID) -> Response:
        """Try again the play and the checks that no worker could do."""
        return self.apply(delays.retry, id)


class DelaysSerializer(serializers.Serializer[Any]):
    waiting_for = serializers.ListField(child=serializers.CharField())


class Delays(Endpoint):
    public_methods = ()

    @operation("get_competition_delays", returns=DelaysSerializer, refuses=[Forbidden, NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """For its organiser, staff and admins: why play or a check cannot go on, if it cannot."""
        access.check_manager(self.caller.manager(), competition := access.get_competition(id))
        return self.show(DelaysSerializer, {"waiting_for": delays.waiting_for(competition)})


class JoinCode(Control):
    @control("replace_join_code")
    def post(self, request: Request, id: UUID) -> Response:
        """Make a new join code. The old link stops working, and the members stay."""
        return self.apply(organising.replace_join_code, id)


class Log(Endpoint):
    public_methods = ()
    query_class = PageQuery

    @operation(
        "get_competition_log",
        returns=CompetitionActSerializer(many=True),
        refuses=[Forbidden, NotFound],
    )
    def get(self, request: Request, id: UUID) -> Response:
        """For its organiser, staff and admins: who did what, oldest first."""
        by, competition = self.caller.manager(), access.get_competition(id)
        access.check_manager(by, competition)
        log = competition.ladder.log.select_related("actor", "member", "player").order_by("pk")
        return self.page(CompetitionActSerializer, log, is_staff=competition.is_run_by(by))
