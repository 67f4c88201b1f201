from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0006_house_bots_are_built_in"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="version",
            name="setups",
        ),
        migrations.AddField(
            model_name="player",
            name="version_chosen_at",
            field=models.DateTimeField(
                blank=True, help_text="When its owner last went back to a version.", null=True
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="competition_id",
            field=models.UUIDField(help_text="If it is for one competition only.", null=True),
        ),
    ]
