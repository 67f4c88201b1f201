from django.db import models


class EndedCount(models.Model):
    """Some matches that have ended. The rows add up to all of them.

    Each change adds a row of its own, so that no two transactions wait for one counter.
    """

    game = models.CharField(max_length=40)
    status = models.CharField(max_length=10)
    matches = models.BigIntegerField(help_text="Negative for matches that were deleted.")

    def __str__(self) -> str:
        return f"{self.matches} {self.status} matches of {self.game}"
