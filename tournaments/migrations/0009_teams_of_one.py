from collections import Counter

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F


def make_teams(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    teams = apps.get_model("tournaments", "Team").objects
    for member in apps.get_model("tournaments", "Member").objects.order_by("pk"):
        member.team = teams.create(competition_id=member.competition_id, player_id=member.player_id)
        member.save(update_fields=["team"])
        member.submissions.update(team=member.team, in_time_at=F("at"))


def link_finals(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    tournaments = apps.get_model("tournaments", "Tournament")._base_manager
    for competition in apps.get_model("tournaments", "Competition").objects.exclude(final=None):
        tournaments.filter(pk=competition.final_id).update(parent=competition)


def name_members_in_the_log(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    log = apps.get_model("tournaments", "AuditEntry").objects.filter(tournament__is_ladder=True)
    accounts = apps.get_model("players", "Account").objects
    log.filter(action__in=["join", "enter"]).update(member=F("actor"))
    for entry in log.filter(action="remove"):
        entry.member = accounts.filter(username=entry.detail).first()
        entry.save(update_fields=["member"])


def count_faulty_matches(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Add to each entrant of a ladder the number of matches in which it had a fault."""
    faults = apps.get_model("games", "BotFault").objects
    scoreboards = apps.get_model("tournaments", "Scoreboard").objects
    for scoreboard in scoreboards.filter(tournament__is_ladder=True):
        found = faults.filter(match__tournament_id=scoreboard.pk)
        rows = found.values_list("match", "player", "seat", "match__versions")
        matches = {
            (match, player, versions[seat] if versions else None)
            for match, player, seat, versions in rows.iterator()
        }
        counts = Counter((player, version) for _, player, version in matches)
        entries = scoreboard.tournament.entries.order_by("pk").values_list("player", "version")
        for row, entry in zip(scoreboard.state.get("entrants", []), entries, strict=False):
            row.append(counts[entry])
        scoreboard.save(update_fields=["state"])


class Migration(migrations.Migration):
    dependencies = [("games", "0009_courses"), ("tournaments", "0008_courses")]

    operations = [
        migrations.RunPython(step)
        for step in (make_teams, link_finals, name_members_in_the_log, count_faulty_matches)
    ]
