from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("config", "0002_sent_forms")]

    operations = [migrations.RenameModel("WorkerPulse", "WorkerHeartbeat")]
