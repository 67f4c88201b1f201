import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0010_games_and_seeks"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredReview",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="games.match",
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(
                        help_text="Of the weights and the version of Kortbord that computed it.",
                        max_length=64,
                    ),
                ),
                (
                    "content",
                    models.TextField(help_text="JSON, which is sent without being parsed."),
                ),
            ],
        ),
        migrations.AlterField(
            model_name="workertime",
            name="account",
            field=models.ForeignKey(
                db_index=False,
                help_text="Empty for the jobs that belong to no account.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="workertime",
            constraint=models.UniqueConstraint(
                condition=models.Q(("account", None)),
                fields=("queue",),
                name="one_time_without_account",
            ),
        ),
    ]
