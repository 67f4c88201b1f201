from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0005_player_kinds_and_leaderboards"),
    ]

    operations = [
        migrations.AlterField(
            model_name="player",
            name="bot",
            field=models.CharField(
                blank=True,
                help_text="The name of its built-in bot, or of its file.",
                max_length=255,
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(
                condition=models.Q(("owner__isnull", False), ("kind", "built_in"), _connector="OR"),
                name="house_bot_is_built_in",
            ),
        ),
    ]
