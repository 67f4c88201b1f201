import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0007_version_choices"),
    ]

    operations = [
        migrations.AddField(
            model_name="account",
            name="invited_by",
            field=models.ForeignKey(
                help_text="The organiser through whose link it was created.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="account",
            name="is_erased",
            field=models.BooleanField(default=False, help_text="Only a placeholder is left of it."),
        ),
        migrations.AddField(
            model_name="version",
            name="author",
            field=models.ForeignKey(
                help_text="The player's owner, or a teammate.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="is_erased",
            field=models.BooleanField(default=False, help_text="Only its number is left."),
        ),
        migrations.AlterField(
            model_name="accountevent",
            name="action",
            field=models.CharField(
                choices=[
                    ("create", "Create"),
                    ("set_role", "Change the role"),
                    ("activate", "Activate"),
                    ("deactivate", "Deactivate"),
                    ("revoke_key", "Revoke a key"),
                    ("edit_player", "Edit a player"),
                    ("reset_link", "Make a reset link"),
                    ("set_password", "Set the password"),
                    ("erase", "Erase"),
                    ("delete", "Delete a competition"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="version",
            name="report",
            field=models.TextField(blank=True, help_text="It can quote code, so it is as private."),
        ),
    ]
