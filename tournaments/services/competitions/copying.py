"""Copying a competition: for a course's next milestone, or for its next year."""

from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.forms import model_to_dict
from django.utils import timezone

from games.services import bots
from players.models import Account
from tournaments.models import AuditAction, Competition, Team
from tournaments.services.competitions import checking, organising, submissions
from tournaments.services.competitions.access import check_staff, hold_uploads, locked

SETTINGS = (
    *("description", "max_members", "final_rotations", "final_minutes"),
    *("team_size", "ask_student_id", "baseline_matches"),
)


def copy(
    by: Account,
    competition_id: UUID,
    *,
    name: str,
    members: bool = False,
    closes_at: datetime | None = None,
) -> Competition:
    """A new competition of the same organiser, with the same settings but for the deadline.

    With `members` it also has the staff, the members, their teams and the versions that count.
    """
    with locked(competition_id) as original:
        check_staff(by, original)
        hold_uploads(original.teams.all())
        ladder, organiser = original.ladder, original.ladder.organiser
        fields = model_to_dict(ladder, organising.LADDER_FIELDS) | model_to_dict(original, SETTINGS)
        fields |= {"name": name, "closes_at": closes_at}
        fields["bot_seconds"] = min(ladder.seconds_for_a_move, settings.BOT_SETTINGS.seconds)
        new = organising.create_competition(organiser, **fields)
        new.baselines.set(
            bot for bot in original.baselines.all() if bots.plays(bot, new.ladder.rules)
        )
        new.staff.set(original.staff.all() if members else original.staff.filter(pk=by.pk))
        for team in original.teams.order_by("pk") if members else ():
            _copy_team(team, new)
        detail = "With the members." if members else "Without the members."
        new.ladder.log.update(actor=by, detail=f"It is a copy. {detail}")
        ladder.log.create(actor=by, action=AuditAction.COPY, detail=detail)
    return new


def _copy_team(original: Team, competition: Competition) -> None:
    if not (members := list(original.members.filter(account__is_erased=False))):
        return
    team = competition.teams.create(player=original.player)
    for member in members:
        team.members.create(
            competition=competition,
            account_id=member.account_id,
            real_name=member.real_name,
            student_id=member.student_id,
        )
    for current in original.submissions.current():
        submissions.submit(team, current.version, timezone.now())
        checking.request_check(current.version)
