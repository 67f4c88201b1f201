from django.db import models

from games.models.match import Match


class StoredReview(models.Model):
    """A finished match's review. It is a cache, so a row may be deleted at any time."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    fingerprint = models.CharField(
        max_length=64, help_text="Of the weights and the version of Kortbord that computed it."
    )
    content = models.TextField(help_text="JSON, which is sent without being parsed.")

    def __str__(self) -> str:
        return f"review of {self.match_id}"
