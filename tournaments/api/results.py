"""A tournament's results: as JSON, for a spreadsheet, and in full."""

from collections.abc import Iterator
from uuid import UUID

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from games.api.polling import LONGEST_WAIT, PollingEndpoint
from players.api.endpoint import Download
from players.common.api.inputs import Input
from players.common.api.schema import operation
from players.common.refusals import NotFound, Unavailable
from tournaments.api.serializers import StandingsSerializer, TournamentSerializer
from tournaments.models import Tournament
from tournaments.services import caching, dropping, exports
from tournaments.services.access import get_tournament
from tournaments.standings.spreadsheet import EXCEL_ENCODING, standings_csv

CSV = "text/csv"
JSON_LINES = "application/x-ndjson"
TEXT = "text/plain"
"""For generated clients, which pass over an answer whose type they do not know."""


def download_name(tournament: Tournament, kind: str) -> str:
    """Such as `ai-101-results.csv`."""
    return f"{slugify(tournament.name, allow_unicode=True)[:60] or tournament.pk}-{kind}"


class ResultsEndpoint(PollingEndpoint):
    def settled(self, id: UUID) -> Tournament:
        """The tournament, once workers have taken any disqualified entrant out of its standings."""
        self.waiter.watch(dropping.topic_of(id))
        tournament = get_tournament(id, caching.with_revision(Tournament.objects.all()))
        if tournament.entries.filter(dropping=True).exists():
            self.wait_for_news(LONGEST_WAIT)
            raise Unavailable("A disqualified entrant's results are still leaving the standings.")
        return tournament


class Standings(ResultsEndpoint):
    @operation("get_standings", returns=StandingsSerializer, refuses=[NotFound])
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The ranking by every rotation that has been played to its end."""
        tournament, renderer = self.settled(id), JSONRenderer()

        def render() -> bytes:
            return bytes(renderer.render(StandingsSerializer(tournament.report()).data))

        return HttpResponse(caching.per_revision(tournament, "json", render), renderer.media_type)


class CsvQuery(Input):
    excel = serializers.BooleanField(
        default=False, help_text="Start with a byte order mark, which tells Excel that it is UTF-8."
    )


class Spreadsheet(Download):
    query_class = CsvQuery

    def spreadsheet(self, text: str, name: str) -> HttpResponse:
        content = text.encode(EXCEL_ENCODING if self.query["excel"] else "utf-8")
        return HttpResponse(content, f"{CSV}; charset=utf-8", headers=self.saved_as(name))


class StandingsCsv(ResultsEndpoint, Spreadsheet):
    @operation("get_standings_csv", returns=OpenApiTypes.STR, media_types=[CSV], refuses=[NotFound])
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The standings for a spreadsheet. No name in it can act as a formula."""
        tournament = self.settled(id)
        names = dict(tournament.entries.values_list("player__name", "player__display_name"))
        text = standings_csv(caching.per_revision(tournament, "rows", tournament.standings), names)
        return self.spreadsheet(text, download_name(tournament, "standings.csv"))


class JsonLines(Download):
    def json_lines(self, lines: Iterator[str], name: str) -> StreamingHttpResponse:
        media_type = TEXT if self.request.headers.get("Accept") == TEXT else JSON_LINES
        return StreamingHttpResponse(lines, media_type, headers=self.saved_as(name))


class TournamentExport(ResultsEndpoint, JsonLines):
    @operation(
        "get_export", returns=OpenApiTypes.STR, media_types=[JSON_LINES, TEXT], refuses=[NotFound]
    )
    def get(self, request: Request, id: UUID) -> StreamingHttpResponse:
        """A line with the tournament and its standings, then one record a line, for `verify`."""
        tournament = self.settled(id)
        lines = exports.lines(tournament, TournamentSerializer(tournament).data)
        return self.json_lines(lines, download_name(tournament, "export.jsonl"))
