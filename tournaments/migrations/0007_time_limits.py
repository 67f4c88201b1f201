from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0006_rules_on_the_ladder"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="match_seconds",
            field=models.FloatField(
                help_text="Each hosted seat's time bank.",
                null=True,
                verbose_name="seconds for a match",
            ),
        ),
    ]
