from django.db import models


class SandboxSelfTest(models.Model):
    """What a machine's latest worker found when it tried its sandbox."""

    host = models.CharField(primary_key=True, max_length=255)
    obstacle = models.TextField(blank=True, help_text="Empty if the sandbox held.")
    programs = models.JSONField(default=list, help_text="The language runtimes that it found.")
    workers = models.PositiveSmallIntegerField(
        default=1, help_text="How many matches between hosted bots it can play at once."
    )
    at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"sandbox of {self.host}"
