"""What an organiser does: create a competition, change it, call it off."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from games.engine.shuffle import new_seed
from games.services import sandboxes
from games.services.matches import check_setup
from players.common.refusals import Invalid
from players.models import Account
from tournaments.models import (
    AuditAction,
    Competition,
    CompetitionStatus,
    Tournament,
    TournamentStatus,
)
from tournaments.models.competition import new_join_code
from tournaments.refusals import WrongStatus
from tournaments.services import changes, organising
from tournaments.services.competitions import closing
from tournaments.services.competitions.access import check_manager, check_open, check_own, locked

RULES = ("game", "seats", "options")
"""What cannot change once a bot is in, as its results would no longer be comparable."""

SHARED_WITH_LADDER = ("name", "organiser", *RULES, "bot_seconds")


def usual_seconds() -> float:
    """For a move. A final has millions of moves, so it is less than the server allows a bot."""
    return min(1, settings.BOT_SETTINGS.seconds)


def create_competition(organiser: Account, **fields: Any) -> Competition:
    organising.check_organiser(organiser)
    sandboxes.check_uploads_are_taken()
    fields = {"options": {}, "bot_seconds": usual_seconds()} | fields
    competition = Competition(organiser=organiser, **fields)
    _check_settings(competition, fields)
    competition.ladder = Tournament(
        is_ladder=True,
        seed=new_seed(),
        status=TournamentStatus.RUNNING,
        started_at=competition.created_at,
    )
    _share_with_ladder(competition)
    with organising.room_for_a_tournament(organiser):
        organising.store_new(competition.ladder)
        competition.save(force_insert=True)
    return competition


def edit(by: Account, competition_id: UUID, **fields: Any) -> Competition:
    with locked(competition_id) as competition:
        check_manager(by, competition)
        check_open(competition)
        before = changes.assign(competition, fields)
        _check_settings(competition, {n: v for n, v in fields.items() if v != before[n]})
        changed = changes.since(competition, before)
        if (rules := changed.keys() & RULES) and competition.submissions.exists():
            raise Invalid({name: ["It is fixed, as bots have been handed in."] for name in rules})
        if changed:
            _share_with_ladder(competition)
            competition.ladder.save()
            competition.save()
            detail = changes.in_words(competition, changed)
            competition.ladder.log.create(actor=by, action=AuditAction.EDIT, detail=detail)
    return competition


def replace_join_code(by: Account, competition_id: UUID) -> Competition:
    with locked(competition_id) as competition:
        check_own(by, competition)
        check_open(competition)
        competition.join_code = new_join_code()
        competition.save()
        competition.ladder.log.create(actor=by, action=AuditAction.REPLACE_CODE)
    return competition


def cancel(by: Account, competition_id: UUID) -> Competition:
    """Stop the ladder or the final for good. The results so far and the code stay."""
    with locked(competition_id) as competition:
        check_manager(by, competition)
        if competition.is_over:
            raise WrongStatus(f"The competition is {competition.status}.")
        if competition.final_id:
            organising.cancel(by, competition.final_id, timezone.now())
        closing.stop_ladder(competition, CompetitionStatus.CANCELLED)
        competition.ladder.log.create(actor=by, action=AuditAction.CANCEL)
    return competition


def _check_settings(competition: Competition, new: Mapping[str, Any]) -> None:
    """Check the `new` ones, and fill in the game's other options."""
    competition.options = check_setup(
        competition.game, competition.options, competition.seats, seats_field="seats"
    )
    faults = {}
    if new.get("closes_at") and new["closes_at"] <= timezone.now():
        faults["closes_at"] = ["That time has passed."]
    if new.get("bot_seconds", 0) > (most := settings.BOT_SETTINGS.seconds):
        faults["bot_seconds"] = [f"This server gives a bot {most:g} s at most."]
    if competition.pk and competition.max_members < (joined := competition.members.count()):
        faults["max_members"] = [f"It has {joined} members already."]
    if faults:
        raise Invalid(faults)


def _share_with_ladder(competition: Competition) -> None:
    for name in SHARED_WITH_LADDER:
        setattr(competition.ladder, name, getattr(competition, name))
