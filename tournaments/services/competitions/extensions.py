"""Extensions: a later deadline for one team, whose late entry is played when it has passed."""

from datetime import datetime

from django.db.models import Exists, OuterRef
from django.utils import timezone

from players.common.refusals import Invalid
from players.models import Account
from tournaments.models import AuditAction, Competition, CompetitionStatus, Member, Submission, Team
from tournaments.models.member import TeamQuerySet
from tournaments.services import changes
from tournaments.services.competitions import finals
from tournaments.services.competitions.access import check_not_cancelled, hold_uploads


def grant(
    by: Account, competition: Competition, member: Member, closes_at: datetime | None
) -> None:
    """Set the deadline of a member's team in a locked competition. None ends its extension."""
    check_not_cancelled(competition)
    team, now = member.team, timezone.now()
    if closes_at == team.closes_at:
        return
    if closes_at and closes_at <= now:
        raise Invalid({"closes_at": ["That time has passed."]})
    if closes_at and competition.closes_at and closes_at <= competition.closes_at:
        raise Invalid({"closes_at": ["An extension must end after the competition's deadline."]})
    hold_uploads(competition.teams.filter(pk=team.pk))
    competition.ladder.log.create(
        actor=by,
        action=AuditAction.EXTEND,
        member=member.account,
        detail=changes.sentence("Extension", team.closes_at, closes_at),
    )
    team.awaits_late_entry = closes_at is not None or not competition.is_open
    team.closes_at = closes_at
    team.save(update_fields=["closes_at", "awaits_late_entry"])


def ended() -> TeamQuerySet:
    """The teams whose extension is over, and whose late entry no final or check holds back."""
    checks = Submission.objects.undecided().filter(team=OuterRef("pk"))
    waiting = Team.objects.filter(
        ~Exists(checks), awaits_late_entry=True, competition__status=CompetitionStatus.FINISHED
    )
    return waiting.exclude(closes_at__gt=timezone.now())


def start_late_entries(competition: Competition) -> None:
    """Start those that are due in a locked competition."""
    due = ended().filter(competition=competition)
    hold_uploads(competition.teams.filter(pk__in=due))
    for team in due.with_versions().select_related("player"):
        finals.start_late_entry(competition, team)
        team.awaits_late_entry = False
        team.save(update_fields=["awaits_late_entry"])
