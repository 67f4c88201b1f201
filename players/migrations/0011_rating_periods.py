from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("players", "0010_required_fields")]

    operations = [
        migrations.RenameModel("RatedTournament", "RatingPeriod"),
        migrations.RemoveConstraint("ratingchange", "rate_once"),
        migrations.RenameField("ratingchange", "tournament", "period"),
    ]
