from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0005_competitions")]

    operations = [migrations.RenameModel("SandboxProof", "SandboxSelfTest")]
