from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F


def start_from_digests(apps: Apps, _schema_editor: object) -> None:
    apps.get_model("players", "Version").objects.update(fingerprint=F("digest"))


class Migration(migrations.Migration):
    dependencies = [("players", "0003_competitions")]

    operations = [migrations.RunPython(start_from_digests, migrations.RunPython.noop)]
