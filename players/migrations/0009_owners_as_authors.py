from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery


def fill_in_authors(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    players = apps.get_model("players", "Player").objects.filter(pk=OuterRef("player"))
    apps.get_model("players", "Version").objects.update(author=Subquery(players.values("owner")))


class Migration(migrations.Migration):
    dependencies = [("players", "0008_courses")]

    operations = [migrations.RunPython(fill_in_authors, migrations.RunPython.noop)]
