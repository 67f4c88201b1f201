from datetime import datetime
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from games.api.inputs import GameName, MatchSeconds
from games.api.schema import AllOptionsField, OptionsField
from players.api.inputs import PlayerName
from players.common.api.inputs import Flag, Input, Number, Text, WholeNumber
from players.models import VersionStatus
from tournaments.formats.final import MOST_ROTATIONS
from tournaments.formats.limits import MOST_ENTRANTS
from tournaments.models import AuditAction, AuditEntry, Competition, CompetitionStatus
from tournaments.models.competition import (
    BASELINE_MATCHES,
    LEAST_BOT_SECONDS,
    LEAST_FINAL_MINUTES,
    LONGEST_DESCRIPTION,
    MOST_BASELINE_MATCHES,
    MOST_BASELINES,
    MOST_FINAL_MINUTES,
    MOST_TEAM_SIZE,
)
from tournaments.services.competitions import baselines
from tournaments.services.competitions.organising import with_time_of_day
from tournaments.services.competitions.roster import BotState, RosterRow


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
    baselines = serializers.ListField(
        child=PlayerName(),
        required=False,
        max_length=MOST_BASELINES,
        help_text="House bots, or hosted players of your own. Every bot is measured against each.",
    )
    baseline_matches = WholeNumber(
        required=False,
        min_value=1,
        max_value=MOST_BASELINE_MATCHES,
        help_text=f"For each finalist against each baseline. {BASELINE_MATCHES} unless given.",
    )
    team_size = WholeNumber(
        required=False, min_value=1, max_value=MOST_TEAM_SIZE, help_text="1 unless given."
    )
    ask_student_id = Flag(required=False, help_text="Joining then needs a real name and an id.")


class CompetitionChanges(NewCompetition):
    name = Text(required=False, max_length=100)
    game = GameName(required=False, help_text="Like `seats` and `options`, fixed once a bot is in.")
    seats = WholeNumber(required=False)


class CompetitionCopy(Input):
    name = Text(max_length=100)
    members = Flag(required=False, help_text="Also copy the staff, members, teams and their bots.")
    closes_at = Deadline(required=False, allow_null=True, help_text="The copy's deadline.")


class CompetitionSerializer(serializers.Serializer[Competition]):
    id = serializers.UUIDField(source="pk")
    name = serializers.CharField(source="ladder.name")
    description = serializers.CharField()
    organiser = serializers.CharField(source="ladder.organiser.username")
    game = serializers.CharField(source="ladder.game")
    game_version = serializers.IntegerField(source="ladder.game_version")
    options = AllOptionsField(source="ladder.complete_options")
    seats = serializers.IntegerField(source="ladder.seats")
    bot_seconds = serializers.FloatField(source="ladder.bot_seconds")
    match_seconds = serializers.FloatField(source="ladder.match_seconds", allow_null=True)
    final_minutes = serializers.FloatField(allow_null=True)
    max_members = serializers.IntegerField()
    final_rotations = serializers.IntegerField(allow_null=True)
    baselines = serializers.SerializerMethodField()
    baseline_matches = serializers.IntegerField()
    team_size = serializers.IntegerField()
    ask_student_id = serializers.BooleanField()
    closes_at = serializers.DateTimeField(allow_null=True)
    status = serializers.ChoiceField(CompetitionStatus.choices)
    final = serializers.UUIDField(
        source="final_id", allow_null=True, help_text="A tournament, once the last check has ended."
    )
    evaluations = serializers.SerializerMethodField(
        help_text="The tournaments against the baselines, and those of late entries."
    )
    ladder_matches = serializers.IntegerField(source="ladder.finished_matches")
    join_code = serializers.CharField(required=False, help_text="For its organiser and staff.")
    created_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)

    def get_baselines(self, competition: Competition) -> list[str]:
        return [player.name for player in baselines.of(competition)]

    def get_evaluations(self, competition: Competition) -> list[UUID]:
        started = sorted(competition.tournaments.all(), key=lambda each: each.created_at)
        return [each.pk for each in started if not each.is_final]

    def to_representation(self, competition: Competition) -> dict[str, Any]:
        shown, caller = super().to_representation(competition), self.context["caller"]
        if caller.player or not competition.is_run_by(caller.account):
            del shown["join_code"]
        return shown


class MemberSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(source="member.account.username")
    real_name = serializers.CharField(
        source="member.real_name", allow_null=True, help_text="Null for an admin."
    )
    student_id = serializers.CharField(
        source="member.student_id", allow_null=True, help_text="Null for an admin."
    )
    player = serializers.CharField(source="member.team.player.name", allow_null=True)
    version = serializers.IntegerField(
        source="member.team.version", allow_null=True, help_text="The one that counts."
    )
    closes_at = serializers.DateTimeField(
        source="member.team.closes_at", allow_null=True, help_text="When the team's extension ends."
    )
    joined_at = serializers.DateTimeField(source="member.joined_at")


class RosterRowSerializer(MemberSerializer):
    teammates = serializers.ListField(child=serializers.CharField())
    state = serializers.ChoiceField(BotState.choices, help_text="Of the team's bot.")
    faulty_matches = serializers.IntegerField(
        help_text="Ladder matches in which the server had to move for the version that counts."
    )
    duplicate_id = serializers.BooleanField(
        source="has_duplicate_id", help_text="Another member has given the same id."
    )

    def to_representation(self, row: RosterRow) -> dict[str, Any]:
        hidden = {} if self.context["is_staff"] else dict.fromkeys(["real_name", "student_id"])
        return super().to_representation(row) | hidden


class SimilaritySerializer(serializers.Serializer[Any]):
    player = serializers.CharField()
    plays_like = serializers.CharField(allow_null=True, help_text="Null until it has been asked.")
    agreement = serializers.FloatField(allow_null=True, help_text="A share of the positions.")
    same_code_as = serializers.ListField(child=serializers.CharField())
    flagged = serializers.BooleanField(
        source="is_flagged", help_text="A reason to read the code. It is not proof of anything."
    )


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
    baseline = serializers.BooleanField(source="is_baseline", help_text="If so, it has no rank.")


class SubmissionSerializer(RatedSerializer):
    number = serializers.IntegerField(source="submission.version.number")
    status = serializers.ChoiceField(VersionStatus.choices, source="submission.status")
    file_name = serializers.CharField(source="submission.version.file_name")
    author = serializers.CharField(source="submission.version.author.username")
    seconds_a_match = serializers.FloatField(
        source="entrant.seconds_a_match",
        allow_null=True,
        help_text="Its average time in a ladder match, with any loading.",
    )
    late = serializers.BooleanField(source="submission.is_late")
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


class BaselineRowSerializer(serializers.Serializer[Any]):
    player = serializers.CharField()
    matches = serializers.IntegerField(source="result.matches")
    score = serializers.FloatField(source="result.score", allow_null=True)
    low = serializers.FloatField(source="result.low", allow_null=True)
    high = serializers.FloatField(source="result.high", allow_null=True)
    verdict = serializers.CharField(
        source="result.verdict", help_text="`better`, `worse` or `undecided`."
    )
    final = serializers.BooleanField(source="is_final", help_text="Else it is from the ladder.")


@extend_schema_serializer(component_name="Review")
class MemberReportSerializer(MemberSerializer):
    is_open = serializers.BooleanField(source="team.is_open", help_text="You can still hand in.")
    team_code = serializers.CharField(
        allow_null=True, help_text="Whoever has it can join your team. Null if there are no teams."
    )
    teammates = serializers.ListField(child=serializers.CharField())
    baselines = BaselineRowSerializer(many=True, help_text="Of the version that counts.")
    versions = SubmissionSerializer(many=True, help_text="The latest 30 that were entered.")
    comparison = ComparisonSerializer(allow_null=True)
    opponents = OpponentSerializer(many=True, help_text="Of the one that counts, hardest first.")


class CompetitionActSerializer(serializers.Serializer[AuditEntry]):
    at = serializers.DateTimeField()
    actor = serializers.CharField(
        source="actor.username",
        allow_null=True,
        help_text="Null for the deadline, the time limit or the server's operator.",
    )
    action = serializers.ChoiceField(AuditAction.choices)
    member = serializers.CharField(
        source="member.username", allow_null=True, help_text="The account that it concerns."
    )
    player = serializers.CharField(source="player.name", allow_null=True)
    detail = serializers.SerializerMethodField(help_text="What was changed, or who was removed.")

    def get_detail(self, entry: AuditEntry) -> str:
        return entry.detail or (entry.private_detail if self.context["is_staff"] else "")
