import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def unpark_jobs_that_lacked_a_runtime(apps: Apps, _schema_editor: object) -> None:
    """These now wait for a worker that can run them."""
    parked = apps.get_model("games", "Job").objects.filter(
        parked=True, error__contains="SandboxFault"
    )
    parked.update(parked=False, attempts=0)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_time_bank"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveField(
            model_name="job",
            name="brief",
        ),
        migrations.AddField(
            model_name="job",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                help_text="In a competition, whose part of the account's share it uses.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="priority",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (0, "Its result is unlikely to be used"),
                    (1, "Normal"),
                    (2, "Somebody is waiting for its result"),
                    (3, "It is short, and other jobs follow from it"),
                ],
                default=1,
            ),
        ),
        migrations.AddField(
            model_name="sandboxselftest",
            name="programs",
            field=models.JSONField(default=list, help_text="The language runtimes that it found."),
        ),
        migrations.AddField(
            model_name="sandboxselftest",
            name="workers",
            field=models.PositiveSmallIntegerField(
                default=1, help_text="How many matches between hosted bots it can play at once."
            ),
        ),
        migrations.RunPython(unpark_jobs_that_lacked_a_runtime, migrations.RunPython.noop),
    ]
