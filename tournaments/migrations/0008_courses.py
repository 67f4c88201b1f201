import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tournaments.models.competition


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0008_courses"),
        ("tournaments", "0007_time_limits"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="MoveSample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0, help_text="0 for a house bot.")),
                (
                    "moves",
                    models.JSONField(
                        default=list, help_text="Those so far. Null where the bot failed."
                    ),
                ),
                ("is_complete", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="PositionSet",
            fields=[
                (
                    "competition",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="tournaments.competition",
                    ),
                ),
                (
                    "matches",
                    models.JSONField(help_text="For each match, its seed, moves and chosen turns."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        db_index=True,
                        default=tournaments.models.competition.new_join_code,
                        max_length=16,
                    ),
                ),
                (
                    "closes_at",
                    models.DateTimeField(
                        help_text="Its own, later deadline.", null=True, verbose_name="extension"
                    ),
                ),
                (
                    "awaits_late_entry",
                    models.BooleanField(
                        default=False,
                        help_text="What it hands in during its extension has yet to be played.",
                    ),
                ),
            ],
        ),
        migrations.AlterModelOptions(
            name="member",
            options={"ordering": ["pk"]},
        ),
        migrations.RemoveConstraint(
            model_name="pairresult",
            name="one_rivalry",
        ),
        migrations.RenameIndex(
            model_name="pairresult",
            new_name="pair_result_by_second",
            old_name="rivalry_by_second",
        ),
        migrations.AddField(
            model_name="auditentry",
            name="member",
            field=models.ForeignKey(
                help_text="Whom it concerns.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="private_detail",
            field=models.TextField(blank=True, help_text="Real names, which admins cannot see."),
        ),
        migrations.AddField(
            model_name="competition",
            name="ask_student_id",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="competition",
            name="baseline_matches",
            field=models.PositiveSmallIntegerField(
                default=400, verbose_name="matches against each baseline"
            ),
        ),
        migrations.AddField(
            model_name="competition",
            name="baselines",
            field=models.ManyToManyField(related_name="baseline_in", to="players.player"),
        ),
        migrations.AddField(
            model_name="competition",
            name="staff",
            field=models.ManyToManyField(related_name="assisting", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="competition",
            name="team_size",
            field=models.PositiveSmallIntegerField(
                default=1, verbose_name="most members in a team"
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="student_id",
            field=models.CharField(blank=True, max_length=254),
        ),
        migrations.AddField(
            model_name="submission",
            name="in_time_at",
            field=models.DateTimeField(
                help_text="The same, but before the class's deadline. Empty if it came later.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="deleted",
            field=models.BooleanField(default=False, help_text="A job is removing its matches."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="parent",
            field=models.ForeignKey(
                help_text="Of a final, or of an evaluation against a baseline or of a late entry.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="tournaments",
                to="tournaments.competition",
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("create", "Create"),
                    ("enter", "Enter"),
                    ("withdraw", "Withdraw"),
                    ("disqualify", "Disqualify"),
                    ("start", "Start"),
                    ("pause", "Pause"),
                    ("resume", "Resume"),
                    ("cancel", "Cancel"),
                    ("edit", "Edit"),
                    ("join", "Join"),
                    ("remove", "Remove"),
                    ("replace_code", "Replace the link"),
                    ("close", "Close"),
                    ("finish", "End the final"),
                    ("rename", "Change the name or id"),
                    ("extend", "Change the extension"),
                    ("join_team", "Join a team"),
                    ("leave_team", "Leave the team"),
                    ("add_staff", "Add to the staff"),
                    ("remove_staff", "Remove from the staff"),
                    ("reset_link", "Make a password link"),
                    ("upload", "Upload a reference bot"),
                    ("copy", "Copy"),
                    ("erase", "Erase the account"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="actor",
            field=models.ForeignKey(
                help_text="Empty for the server.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="member",
            name="real_name",
            field=models.CharField(blank=True, max_length=200, verbose_name="name"),
        ),
        migrations.AddConstraint(
            model_name="pairresult",
            constraint=models.UniqueConstraint(
                fields=("ladder", "first", "second"), name="one_pair_result"
            ),
        ),
        migrations.AddField(
            model_name="movesample",
            name="competition",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="move_samples",
                to="tournaments.competition",
            ),
        ),
        migrations.AddField(
            model_name="movesample",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="team",
            name="competition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="teams",
                to="tournaments.competition",
            ),
        ),
        migrations.AddField(
            model_name="team",
            name="player",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="teams",
                to="players.player",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="team",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="members",
                to="tournaments.team",
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="team",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submissions",
                to="tournaments.team",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="late_team",
            field=models.ForeignKey(
                help_text="If it is a late entry's.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tournaments.team",
            ),
        ),
        migrations.AddConstraint(
            model_name="movesample",
            constraint=models.UniqueConstraint(
                fields=("competition", "player", "version"), name="sample_once"
            ),
        ),
    ]
