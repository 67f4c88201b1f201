from django.apps.registry import Apps
from django.db import migrations, models

UPLOADS = "/uploads"  # what `bot` held for an uploaded player


def set_kinds(apps: Apps, _schema_editor: object) -> None:
    players = apps.get_model("players", "Player").objects
    players.exclude(bot="").update(kind="built_in")
    players.exclude(bot_digest="").update(kind="file")
    players.filter(bot=UPLOADS).update(kind="uploaded", bot="")


def unset_kinds(apps: Apps, _schema_editor: object) -> None:
    apps.get_model("players", "Player").objects.filter(kind="uploaded").update(bot=UPLOADS)


class Migration(migrations.Migration):
    dependencies = [("players", "0004_fingerprints")]

    operations = [
        migrations.RemoveConstraint("rating", "one_rating"),
        migrations.RenameModel("Ladder", "Leaderboard"),
        migrations.RenameField("ratedtournament", "ladder", "leaderboard"),
        migrations.RenameField("rating", "ladder", "leaderboard"),
        migrations.AddConstraint(
            "rating", models.UniqueConstraint(fields=("leaderboard", "player"), name="one_rating")
        ),
        migrations.RemoveConstraint("player", "remote_player_has_owner"),
        migrations.AddField(
            "player",
            "kind",
            models.CharField(
                choices=[
                    ("remote", "Remote"),
                    ("built_in", "Built-in"),
                    ("file", "A file of the operator's"),
                    ("uploaded", "Uploaded"),
                ],
                default="remote",
                max_length=10,
            ),
        ),
        migrations.RunPython(set_kinds, unset_kinds),
    ]
