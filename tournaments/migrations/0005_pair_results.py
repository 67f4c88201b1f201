from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0004_competitions")]

    operations = [migrations.RenameModel("Rivalry", "PairResult")]
