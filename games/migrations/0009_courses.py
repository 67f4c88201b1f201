from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0008_job_priorities"),
        ("players", "0008_courses"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="endedcount",
            name="matches",
            field=models.BigIntegerField(help_text="Negative for matches that were deleted."),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["created_at"], name="match_by_time"),
        ),
    ]
