from collections.abc import Callable
from datetime import datetime
from uuid import UUID

from django.db.models import Prefetch
from django.utils import timezone
from drf_spectacular.utils import extend_schema_serializer
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.inputs import GameName
from games.models import GameMissing
from games.refusals import BotChanged, NoVersion
from players.api.endpoint import Endpoint
from players.api.inputs import PlayerName
from players.common.api.inputs import Choice, Input
from players.common.api.pagination import PageQuery
from players.common.api.schema import Handler, operation
from players.common.refusals import Forbidden, LimitReached, NotFound, Refusal
from players.models import Account
from players.refusals import NoConsent
from tournaments.api.serializers import (
    AuditEntrySerializer,
    NewTournament,
    TournamentChanges,
    TournamentSerializer,
)
from tournaments.api.waiting import StatusEndpoint
from tournaments.models import Entry, Tournament, TournamentStatus
from tournaments.refusals import AlreadyEntered, TooFewEntrants, WrongStatus
from tournaments.services import access, editing, entries, organising


class TournamentQuery(PageQuery):
    game = GameName(required=False)
    status = Choice(TournamentStatus.choices, required=False)


@extend_schema_serializer(component_name="Entrant")
class NewEntry(Input):
    player = PlayerName()


class Tournaments(Endpoint):
    query_class = TournamentQuery

    @operation("list_tournaments", returns=TournamentSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Tournaments, newest first."""
        ordered = Entry.objects.select_related("player").order_by("pk")
        found = (
            Tournament.objects.listed()
            .filter(**self.filters("game", "status"))
            .select_related("organiser")
            .prefetch_related(Prefetch("entries", ordered, to_attr="ordered_entries"))  # type: ignore[no-redef]
        )
        return self.page(TournamentSerializer, found.order_by("-created_at", "pk"))

    @operation(
        "create_tournament",
        body=NewTournament,
        examples={
            "House bots": {
                "name": "House league",
                "game": "lama",
                "format": "round_robin",
                "seats": 2,
                "rotations": 50,
                "entrants": ["random", "greedy", "careful"],
            }
        },
        returns=TournamentSerializer,
        status=201,
        refuses=[Forbidden, NoConsent, BotChanged, NoVersion, LimitReached],
    )
    def post(self, request: Request) -> Response:
        """For organisers. The tournament is open for entries until it is started."""
        organiser = self.caller.manager()
        organising.check_organiser(organiser)
        tournament = organising.create_tournament(organiser, **NewTournament.read(request.data))
        return self.show(TournamentSerializer, tournament, 201)


class TournamentDetail(StatusEndpoint):
    @operation("get_tournament", returns=TournamentSerializer, refuses=[NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """One tournament, with its progress. `wait` waits for a change of `status`."""
        return self.show(TournamentSerializer, self.once_changed(access.get_tournament, id))

    @operation(
        "edit_tournament",
        body=TournamentChanges,
        examples={"More matches": {"rotations": 100}},
        returns=TournamentSerializer,
        refuses=[Forbidden, NoConsent, NotFound, WrongStatus, BotChanged, NoVersion, GameMissing],
    )
    def patch(self, request: Request, id: UUID) -> Response:
        """Change one that has not started."""
        by, changes = self.caller.manager(), TournamentChanges.read(request.data)
        return self.show(TournamentSerializer, editing.edit(by, id, **changes))


class Entries(Endpoint):
    @operation(
        "enter_tournament",
        body=NewEntry,
        examples={"Enter": {"player": "my-bot"}},
        returns=TournamentSerializer,
        status=201,
        refuses=[
            GameMissing,
            Forbidden,
            NoConsent,
            NotFound,
            WrongStatus,
            AlreadyEntered,
            BotChanged,
            NoVersion,
        ],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Enter a player: as the organiser, or as its owner if the tournament has open entry."""
        account = self.caller.manager()
        tournament = entries.enter(account, id, NewEntry.read(request.data)["player"])
        return self.show(TournamentSerializer, tournament, 201)


class EntryDetail(Endpoint):
    @operation(
        "leave_tournament", returns=None, status=204, refuses=[Forbidden, NotFound, WrongStatus]
    )
    def delete(self, request: Request, id: UUID, player: str) -> Response:
        """Withdraw your player, or as the organiser disqualify any.

        Before the start the entry just goes. After it the player forfeits what it has left, and
        a disqualified player's matches are dropped from the standings.
        """
        entries.remove(self.caller.manager(), id, player, timezone.now())
        return Response(status=204)


class Control(Endpoint):
    def apply(self, service: Callable[[Account, UUID, datetime], Tournament], id: UUID) -> Response:
        Input.read(self.request.data)
        return self.show(TournamentSerializer, service(self.caller.manager(), id, timezone.now()))


def control(name: str, *refuses: type[Refusal]) -> Callable[[Handler], Handler]:
    return operation(
        name,
        body=Input,
        returns=TournamentSerializer,
        refuses=[Forbidden, NotFound, WrongStatus, GameMissing, *refuses],
    )


class Start(Control):
    @control("start_tournament", TooFewEntrants, BotChanged)
    def post(self, request: Request, id: UUID) -> Response:
        """Close the entries and let play begin."""
        return self.apply(organising.start, id)


class Pause(Control):
    @control("pause_tournament")
    def post(self, request: Request, id: UUID) -> Response:
        """Stop the clocks and the hosted bots. No match starts until it is resumed."""
        return self.apply(organising.pause, id)


class Resume(Control):
    @control("resume_tournament")
    def post(self, request: Request, id: UUID) -> Response:
        """Play on. Every seat that is to move gets a full clock."""
        return self.apply(organising.resume, id)


class Cancel(Control):
    @control("cancel_tournament")
    def post(self, request: Request, id: UUID) -> Response:
        """Stop all play. Finished matches stay, and the seed is revealed.

        Cancelling a final cancels its competition too.
        """
        return self.apply(organising.cancel, id)


class AuditLog(Endpoint):
    public_methods = ()
    query_class = PageQuery

    @operation(
        "get_audit_log", returns=AuditEntrySerializer(many=True), refuses=[Forbidden, NotFound]
    )
    def get(self, request: Request, id: UUID) -> Response:
        """For its organiser and admins: who did what, oldest first."""
        tournament = access.get_tournament(id)
        access.check_manager(self.caller.manager(), tournament)
        log = tournament.log.select_related("actor", "player").order_by("pk")
        return self.page(AuditEntrySerializer, log)
