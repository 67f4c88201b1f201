"""What an organiser does: create a competition, change it, call it off."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Count
from django.utils import timezone

from games.engine.shuffle import new_seed
from games.services import bots, sandboxes
from players.common.refusals import Invalid
from players.common.statements import lock_rows
from players.models import Account
from tournaments.models import (
    AuditAction,
    Competition,
    CompetitionStatus,
    Submission,
    Tournament,
    TournamentStatus,
)
from tournaments.models.competition import new_join_code
from tournaments.refusals import WrongStatus
from tournaments.services import changes, organising
from tournaments.services.competitions import baselines, closing
from tournaments.services.competitions.access import (
    check_manager,
    check_open,
    check_staff,
    get_competition,
    locked,
)
from tournaments.services.queueing import request_advance

RULES = ("game", "seats", "options")
"""What cannot change once a bot is in, as its results would no longer be comparable."""

LADDER_FIELDS = ("name", *RULES, "bot_seconds", "match_seconds")
"""The settings that are stored on the ladder's row."""


def usual_seconds() -> float:
    """For a move. A final has millions of moves, so it is less than the server allows a bot."""
    return min(1, settings.BOT_SETTINGS.seconds)


def with_time_of_day(deadline: Any) -> Any:
    """A deadline as it was typed, but a bare date becomes the end of that day."""
    with suppress(TypeError, ValueError):
        return datetime.combine(date.fromisoformat(deadline), time(23, 59, 59)).isoformat()
    return deadline


def create_competition(organiser: Account, **fields: Any) -> Competition:
    organising.check_organiser(organiser)
    sandboxes.check_uploads_are_taken()
    chosen = baselines.named(fields.pop("baselines", []))
    fields = {"options": {}, "bot_seconds": usual_seconds()} | fields
    ladder = Tournament(
        organiser=organiser, is_ladder=True, seed=new_seed(), status=TournamentStatus.RUNNING
    )
    competition = Competition(ladder=ladder)
    ladder.started_at = competition.created_at
    _apply(competition, fields)
    with organising.room_for_a_tournament(organiser):
        organising.store_new(ladder, organiser)
        competition.save(force_insert=True)
        baselines.check(competition, chosen)
        competition.baselines.set(chosen)
    return competition


def edit(by: Account, competition_id: UUID, **fields: Any) -> Competition:
    check_manager(by, get_competition(competition_id))
    chosen = baselines.named(fields.pop("baselines")) if "baselines" in fields else None
    with locked(competition_id) as competition:
        check_open(competition)
        version, changed = competition.ladder.game_version, _apply(competition, fields)
        if competition.ladder.game_version != version:
            new = competition.ladder.game_version
            changed.setdefault("game", changes.sentence("Version of the game", version, new))
        if (rules := changed.keys() & RULES) and _has_had_bots(competition):
            raise Invalid({name: ["It is fixed, as bots have been handed in."] for name in rules})
        if rules and chosen is None:
            bots.check_they_play(competition.ladder, baselines.of(competition), field="baselines")
        if chosen is not None and chosen != (before := baselines.of(competition)):
            baselines.check(competition, chosen)
            competition.baselines.set(chosen)
            changed["baselines"] = changes.sentence("Baselines", before, chosen)
            request_advance(competition.pk)
        if changed:
            competition.ladder.save()
            competition.save()
            detail = " ".join(changed.values())
            competition.ladder.log.create(actor=by, action=AuditAction.EDIT, detail=detail)
    return competition


def replace_join_code(by: Account, competition_id: UUID) -> Competition:
    with locked(competition_id) as competition:
        check_staff(by, competition)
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
        cancel_tournaments(by, competition)
        closing.stop_ladder(competition, CompetitionStatus.CANCELLED)
        competition.ladder.log.create(actor=by, action=AuditAction.CANCEL)
    return competition


def cancel_tournaments(by: Account | None, competition: Competition) -> None:
    """Cancel what a locked competition is still playing: its final and its evaluations."""
    for pk in lock_rows(competition.tournaments.filter(ended_at=None)):
        organising.cancel(by, pk, timezone.now())


def _has_had_bots(competition: Competition) -> bool:
    """A removed member's submissions are gone, but what was learnt from their bot is not."""
    traces = (competition.ladder.entries, competition.move_samples)
    return any(rows.exists() for rows in (Submission.objects.entered_in(competition), *traces))


def _apply(competition: Competition, fields: Mapping[str, Any]) -> dict[str, str]:
    """Set and check the fields. Returns a sentence for the log about each one that changed."""
    ladder = competition.ladder
    if ladder.game:  # An option that the game has gained since is not a change.
        ladder.options = ladder.complete_options
    rules = {name: value for name, value in fields.items() if name in LADDER_FIELDS}
    others = {name: value for name, value in fields.items() if name not in rules}
    before = [
        (row, changes.assign(row, own)) for row, own in ((ladder, rules), (competition, others))
    ]
    if fields.keys() & RULES:
        organising.set_up_game(ladder)
    changed = {
        name: changes.in_words(row, {name: was})
        for row, old in before
        for name, was in changes.since(row, old).items()
    }
    _check_limits(competition, {name: fields[name] for name in changed.keys() & fields})
    return changed


def _check_limits(competition: Competition, new: Mapping[str, Any]) -> None:
    faults = {}
    if new.get("closes_at") and new["closes_at"] <= timezone.now():
        faults["closes_at"] = ["That time has passed."]
    if new.get("bot_seconds", 0) > (most := settings.BOT_SETTINGS.seconds):
        faults["bot_seconds"] = [f"This server gives a bot {most:g} s at most."]
    if competition.max_members < (joined := competition.members.count()):
        faults["max_members"] = [f"It has {joined} members already."]
    teams = competition.teams.annotate(joined=Count("members"))
    if "team_size" in new and teams.filter(joined__gt=competition.team_size).exists():
        faults["team_size"] = ["A team has more members than that already."]
    if faults:
        raise Invalid(faults)
