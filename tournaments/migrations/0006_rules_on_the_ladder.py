import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0005_pair_results"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="pairresult",
            options={},
        ),
        migrations.RemoveField(
            model_name="competition",
            name="bot_seconds",
        ),
        migrations.RemoveField(
            model_name="competition",
            name="game",
        ),
        migrations.RemoveField(
            model_name="competition",
            name="name",
        ),
        migrations.RemoveField(
            model_name="competition",
            name="options",
        ),
        migrations.RemoveField(
            model_name="competition",
            name="organiser",
        ),
        migrations.RemoveField(
            model_name="competition",
            name="seats",
        ),
        migrations.AlterField(
            model_name="competition",
            name="ladder",
            field=models.OneToOneField(
                help_text="It has the same id, and holds the name, the rules, the log and the matches.",
                on_delete=django.db.models.deletion.PROTECT,
                primary_key=True,
                related_name="+",
                serialize=False,
                to="tournaments.tournament",
            ),
        ),
        migrations.AlterField(
            model_name="pairresult",
            name="ladder",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pair_results",
                to="tournaments.tournament",
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="bot_seconds",
            field=models.FloatField(
                help_text="For an upload's move, in a competition.",
                null=True,
                verbose_name="seconds for a move",
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="rated",
            field=models.BooleanField(
                default=False, help_text="Its results move the game's leaderboard."
            ),
        ),
    ]
