from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def allow_shrinking(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Let SQLite's file shrink in small steps. The setting takes effect only after a rebuild."""
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("PRAGMA auto_vacuum = INCREMENTAL")
        schema_editor.execute("VACUUM")


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("config", "0003_worker_heartbeat")]

    operations = [migrations.RunPython(allow_shrinking, migrations.RunPython.noop)]
