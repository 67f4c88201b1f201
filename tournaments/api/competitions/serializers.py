from datetime import datetime
from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from games.api.inputs import GameName, MatchSeconds
from games.api.schema import AllOptionsField, OptionsField
from players.common.api.inputs import Input, Number, Text, WholeNumber
from players.models import VersionStatus
from tournaments.formats.final import MOST_ROTATIONS
from tournaments.formats.limits import MOST_ENTRANTS
from tournaments.models import AuditAction, AuditEntry, Competition, CompetitionStatus, Member
from tournaments.models.competition import (
    LEAST_BOT_SECONDS,
    LEAST_FINAL_MINUTES,
    LONGEST_DESCRIPTION,
    MOST_FINAL_MINUTES,
)
from tournaments.services.competitions.organising import with_time_of_day


class Deadline(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        return super().to_internal_value(with_time_of_day(value))


class NewCompetition(Input):
    name = Text(max_length=100)
    game = GameName()
    seats = WholeNumber(help_text="At each table.")
    options = OptionsField(required=False)
    description = Text(required=False, allow_blank=True, max_length=LONGEST_DESCRIPTION)
    closes_at = Deadline(
        required=False,
        allow_null=True,
        help_text="The deadline; in UTC if it has no offset. A date means the end of that day. "
        "Without one, close it yourself.",
    )
    final_rotations = WholeNumber(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=MOST_ROTATIONS,
        help_text="At each table. Unless given, it aims at 2,000 matches a bot.",
    )
    bot_seconds = Number(
        required=False,
        min_value=LEAST_BOT_SECONDS,
        help_text="A bot's time for a move. 1 unless given, and at most the server's.",
    )
    match_seconds = MatchSeconds()
    final_minutes = Number(
        required=False,
        allow_null=True,
        min_value=LEAST_FINAL_MINUTES,
        max_value=MOST_FINAL_MINUTES,
        help_text="The final ends within this time. Null means no limit.",
    )
    max_members = WholeNumber(required=False, min_value=1, max_value=MOST_ENTRANTS)


class CompetitionChanges(NewCompetition):
    name = Text(required=False, max_length=100)
    game = GameName(required=False, help_text="Like `seats` and `options`, fixed once a bot is in.")
    seats = WholeNumber(required=False)


class CompetitionSerializer(serializers.Serializer[Competition]):
    id = serializers.UUIDField(source="pk")
    name = serializers.CharField(source="ladder.name")
    description = serializers.CharField()
    organiser = serializers.CharField(source="ladder.organiser.username")
    game = serializers.CharField(source="ladder.game")
    options = AllOptionsField(source="ladder.complete_options")
    seats = serializers.IntegerField(source="ladder.seats")
    bot_seconds = serializers.FloatField(source="ladder.bot_seconds")
    match_seconds = serializers.FloatField(source="ladder.match_seconds", allow_null=True)
    final_minutes = serializers.FloatField(allow_null=True)
    max_members = serializers.IntegerField()
    final_rotations = serializers.IntegerField(allow_null=True)
    closes_at = serializers.DateTimeField(allow_null=True)
    status = serializers.ChoiceField(CompetitionStatus.choices)
    final = serializers.UUIDField(
        source="final_id", allow_null=True, help_text="A tournament, once the last check has ended."
    )
    ladder_matches = serializers.IntegerField(source="ladder.finished_matches")
    join_code = serializers.CharField(required=False, help_text="For its organiser alone.")
    created_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)

    def to_representation(self, competition: Competition) -> dict[str, Any]:
        shown = super().to_representation(competition)
        if not self.context["caller"].is_account(competition.ladder.organiser_id):
            del shown["join_code"]
        return shown


class MemberSerializer(serializers.Serializer[Member]):
    username = serializers.CharField(source="account.username")
    real_name = serializers.SerializerMethodField(help_text="Null for an admin.")
    player = serializers.CharField(source="player.name", allow_null=True)
    version = serializers.IntegerField(allow_null=True, help_text="The one that counts.")
    joined_at = serializers.DateTimeField()

    def get_real_name(self, member: Member) -> str | None:
        may_know = (member.account_id, member.competition.ladder.organiser_id)
        return member.real_name if any(map(self.context["caller"].is_account, may_know)) else None


class RatedSerializer(serializers.Serializer[Any]):
    rating = serializers.FloatField(
        source="entrant.estimate.rating",
        allow_null=True,
        help_text="On the Elo scale, with `greedy` at 1000. Null until it has played.",
    )
    low = serializers.FloatField(source="entrant.estimate.low", allow_null=True)
    high = serializers.FloatField(
        source="entrant.estimate.high", allow_null=True, help_text="With `low`, the 95% interval."
    )
    matches = serializers.IntegerField(source="entrant.matches", default=0)


class LineSerializer(RatedSerializer):
    rank = serializers.IntegerField(allow_null=True)
    player = serializers.CharField(source="player.name")
    version = serializers.IntegerField(allow_null=True, help_text="Null for a house bot.")


class SubmissionSerializer(RatedSerializer):
    number = serializers.IntegerField(source="submission.version.number")
    status = serializers.ChoiceField(VersionStatus.choices, source="submission.status")
    file_name = serializers.CharField(source="submission.version.file_name")
    at = serializers.DateTimeField(source="submission.at", help_text="Handed in, or gone back to.")


class ComparisonSerializer(serializers.Serializer[Any]):
    previous = serializers.IntegerField(
        help_text="The last rated version before the one that counts."
    )
    verdict = serializers.ChoiceField(["better", "worse", "undecided", "same_code"])
    gain = serializers.FloatField(allow_null=True, help_text="In rating.")
    margin = serializers.FloatField(allow_null=True, help_text="Half of the gain's 95% interval.")


class OpponentSerializer(serializers.Serializer[Any]):
    player = serializers.CharField()
    ahead = serializers.IntegerField()
    level = serializers.IntegerField()
    behind = serializers.IntegerField()
    score = serializers.FloatField()


@extend_schema_serializer(component_name="Review")
class MemberReportSerializer(serializers.Serializer[Any]):
    player = serializers.CharField(source="member.player.name", allow_null=True)
    version = serializers.IntegerField(
        source="member.version", allow_null=True, help_text="The one that counts."
    )
    versions = SubmissionSerializer(many=True, help_text="The latest 30 that were entered.")
    comparison = ComparisonSerializer(allow_null=True)
    opponents = OpponentSerializer(many=True, help_text="Of the one that counts, hardest first.")


class CompetitionActSerializer(serializers.Serializer[AuditEntry]):
    at = serializers.DateTimeField()
    actor = serializers.CharField(
        source="actor.username",
        allow_null=True,
        help_text="Null for the deadline or the time limit.",
    )
    action = serializers.ChoiceField(AuditAction.choices)
    player = serializers.CharField(source="player.name", allow_null=True)
    detail = serializers.CharField(help_text="What was changed, or who was removed.")
