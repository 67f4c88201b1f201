import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0009_owners_as_authors"),
    ]

    operations = [
        migrations.AlterField(
            model_name="version",
            name="author",
            field=models.ForeignKey(
                help_text="The player's owner, or a teammate.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
