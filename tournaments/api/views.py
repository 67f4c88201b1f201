from uuid import UUID

from django.db.models import Prefetch
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.inputs import GameName
from games.refusals import BotChanged
from players.api.common.endpoint import Endpoint
from players.api.common.inputs import Choice, Input, PlayerName
from players.api.common.pagination import PageQuery
from players.api.common.schema import operation
from players.refusals import Forbidden, NoConsent, NotFound
from tournaments.api.serializers import NewTournament, StandingsSerializer, TournamentSerializer
from tournaments.models import Entry, Tournament, TournamentStatus
from tournaments.refusals import AlreadyEntered, TooFewEntrants, WrongStatus
from tournaments.services import organising


class TournamentQuery(PageQuery):
    game = GameName(required=False)
    status = Choice(TournamentStatus.choices, required=False)


class Entrant(Input):
    player = PlayerName()


class Tournaments(Endpoint):
    query_class = TournamentQuery

    @operation("list_tournaments", returns=TournamentSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Tournaments, newest first."""
        entries = Entry.objects.select_related("player").order_by("pk")
        found = (
            Tournament.objects.filter(**self.filters("game", "status"))
            .select_related("organiser")
            .prefetch_related(Prefetch("entries", entries, to_attr="field"))  # type: ignore[no-redef]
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
        refuses=[Forbidden, NoConsent, BotChanged],
    )
    def post(self, request: Request) -> Response:
        """For organisers. The tournament is open for entries until it is started."""
        organiser = self.caller.manager()
        organising.check_organiser(organiser)
        tournament = organising.create_tournament(organiser, **NewTournament.read(request.data))
        return self.show(TournamentSerializer, tournament, 201)


class TournamentDetail(Endpoint):
    @operation("get_tournament", returns=TournamentSerializer, refuses=[NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """One tournament, with its progress."""
        return self.show(TournamentSerializer, organising.get_tournament(id))


class Standings(Endpoint):
    @operation("get_standings", returns=StandingsSerializer, refuses=[NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """The ranking by every rotation that has been played to its end."""
        return self.show(StandingsSerializer, organising.get_tournament(id))


class Entries(Endpoint):
    @operation(
        "enter_tournament",
        body=Entrant,
        examples={"Enter": {"player": "my-bot"}},
        returns=TournamentSerializer,
        status=201,
        refuses=[Forbidden, NoConsent, NotFound, WrongStatus, AlreadyEntered, BotChanged],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Enter a player: as the organiser, or as its owner if the tournament has open entry."""
        account = self.caller.manager()
        tournament = organising.enter(account, id, Entrant.read(request.data)["player"])
        return self.show(TournamentSerializer, tournament, 201)


class Start(Endpoint):
    @operation(
        "start_tournament",
        body=Input,
        returns=TournamentSerializer,
        refuses=[Forbidden, NotFound, WrongStatus, TooFewEntrants, BotChanged],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Close the entries and let play begin."""
        Input.read(request.data)
        tournament = organising.start(self.caller.manager(), id, timezone.now())
        return self.show(TournamentSerializer, tournament)


class Cancel(Endpoint):
    @operation(
        "cancel_tournament",
        body=Input,
        returns=TournamentSerializer,
        refuses=[Forbidden, NotFound, WrongStatus],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Stop all play. Finished matches stay, and the seed is revealed."""
        Input.read(request.data)
        tournament = organising.cancel(self.caller.manager(), id, timezone.now())
        return self.show(TournamentSerializer, tournament)
