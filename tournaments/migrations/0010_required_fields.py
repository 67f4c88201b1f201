import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0010_required_fields"),
        ("tournaments", "0009_teams_of_one"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="submission",
            name="submit_once",
        ),
        migrations.RemoveField(
            model_name="member",
            name="player",
        ),
        migrations.RemoveField(
            model_name="submission",
            name="member",
        ),
        migrations.AlterField(
            model_name="member",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="members",
                to="tournaments.team",
            ),
        ),
        migrations.AlterField(
            model_name="submission",
            name="team",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submissions",
                to="tournaments.team",
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(fields=("team", "version"), name="submit_once"),
        ),
    ]
