from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0006_rules_on_the_ladder"),
    ]

    operations = [
        migrations.AddField(
            model_name="competition",
            name="final_minutes",
            field=models.FloatField(null=True, verbose_name="minutes for the final"),
        ),
        migrations.AddField(
            model_name="submission",
            name="report",
            field=models.TextField(blank=True, help_text="Empty if only its version has one."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="match_seconds",
            field=models.FloatField(
                help_text="Each hosted seat's time bank.",
                null=True,
                verbose_name="seconds for a match",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="minutes",
            field=models.FloatField(
                help_text="The time limit of a competition's final.", null=True
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="seconds_played",
            field=models.FloatField(default=0, help_text="How much of that limit is used."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="timed_at",
            field=models.DateTimeField(
                help_text="When `seconds_played` was last updated.", null=True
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
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="submission",
            name="status",
            field=models.CharField(
                choices=[("checking", "Checking"), ("ready", "Ready"), ("failed", "Failed")],
                help_text="Of its check in this competition.",
                max_length=10,
            ),
        ),
    ]
