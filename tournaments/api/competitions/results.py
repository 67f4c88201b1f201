"""A competition's results: for everybody, for a member, and for the organiser to keep."""

from uuid import UUID

from django.forms import model_to_dict
from django.http import HttpResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.games import BYTES
from games.models import GameMissing
from games.services.kits import starter_kit
from players.api.endpoint import Download, Endpoint
from players.api.inputs import PlayerName
from players.common.api.inputs import Input
from players.common.api.pagination import ListPagination, PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, NotFound
from players.services.players import get_player
from tournaments.api.competitions.serializers import (
    LineSerializer,
    MemberReportSerializer,
    SimilaritySerializer,
)
from tournaments.api.results import (
    CSV,
    JSON_LINES,
    TEXT,
    JsonLines,
    ResultsEndpoint,
    Spreadsheet,
    download_name,
)
from tournaments.refusals import NotAMember
from tournaments.services import exports
from tournaments.services.competitions import downloads, similarity
from tournaments.services.competitions.access import check_staff, get_competition, get_member
from tournaments.services.competitions.member_report import MemberReport
from tournaments.services.competitions.snapshots import get_snapshot
from tournaments.services.competitions.standings import LadderStandings


class Ladder(Endpoint):
    query_class = PageQuery
    pagination_class = ListPagination

    @operation("get_competition_leaderboard", returns=LineSerializer(many=True), refuses=[NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """The ladder's ratings of the versions that count and of the house bots, best first."""
        return self.page(LineSerializer, get_snapshot(id).board.lines)


class OwnReport(Endpoint):
    public_methods = ()

    @operation(
        "get_review", returns=MemberReportSerializer, refuses=[Forbidden, NotAMember, NotFound]
    )
    def get(self, request: Request, id: UUID) -> Response:
        """For a member: your versions, whether the latest is better, and your results."""
        member = get_member(get_competition(id), self.caller.manager())
        return self.show(MemberReportSerializer, MemberReport(get_snapshot(id).board, member))


class ResultsCsv(ResultsEndpoint, Spreadsheet):
    public_methods = ()

    @operation(
        "get_results_csv",
        returns=OpenApiTypes.STR,
        media_types=[CSV],
        refuses=[Forbidden, NotFound],
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """For its organiser and staff: a row for every member, with all their results."""
        competition = get_competition(id)
        for unsettled in competition.tournaments.filter(entries__dropping=True):
            self.settled(unsettled.pk)
        text = downloads.results_csv(self.caller.manager(), competition)
        return self.spreadsheet(text, download_name(competition.ladder, "results.csv"))


class SourcesZip(Download):
    public_methods = ()

    @operation(
        "get_sources",
        returns=OpenApiTypes.BINARY,
        media_types=[BYTES],
        refuses=[Forbidden, NotFound],
    )
    def get(self, request: Request, id: UUID) -> StreamingHttpResponse:
        """For its organiser and staff: each team's version that is in `results.csv`."""
        pieces = downloads.sources_zip(self.caller.manager(), competition := get_competition(id))
        name = download_name(competition.ladder, "sources.zip")
        return StreamingHttpResponse(pieces, BYTES, headers=self.saved_as(name))


class RecordsQuery(Input):
    player = PlayerName(required=False, help_text="Only this player's matches.")


class LadderRecords(JsonLines):
    query_class = RecordsQuery

    @operation(
        "get_ladder_records",
        returns=OpenApiTypes.STR,
        media_types=[JSON_LINES, TEXT],
        refuses=[NotFound],
    )
    def get(self, request: Request, id: UUID) -> StreamingHttpResponse:
        """The records of the ladder's matches, one a line and oldest first."""
        ladder, player = get_competition(id).ladder, self.query.get("player")
        lines = exports.ladder_lines(ladder, player and get_player(player).name)
        return self.json_lines(lines, download_name(ladder, "records.jsonl"))


class CompetitionKit(Download):
    @operation(
        "get_competition_kit",
        returns=OpenApiTypes.BINARY,
        media_types=[BYTES],
        refuses=[NotFound, GameMissing],
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """A starter bot, and a script that plays it offline with this competition's settings."""
        ladder = get_competition(id).ladder
        rules = model_to_dict(ladder, ["name", "seats", "options", "bot_seconds", "match_seconds"])
        kit = starter_kit(ladder.rules, **rules)
        return HttpResponse(kit, BYTES, headers=self.saved_as(download_name(ladder, "kit.zip")))


class Similarities(Endpoint):
    public_methods = ()
    query_class = PageQuery
    pagination_class = ListPagination

    @operation(
        "get_similarity", returns=SimilaritySerializer(many=True), refuses=[Forbidden, NotFound]
    )
    def get(self, request: Request, id: UUID) -> Response:
        """For its organiser and staff: whom each bot plays most like, the most alike first."""
        check_staff(self.caller.manager(), competition := get_competition(id))
        return self.page(
            SimilaritySerializer, similarity.similarities(LadderStandings(competition))
        )
