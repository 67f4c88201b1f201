import logging

from players.common.redaction import redact


class Formatter(logging.Formatter):
    """Hides secrets, and indents continuation lines so that logged text cannot forge an entry."""

    def format(self, record: logging.LogRecord) -> str:
        return "\n    ".join(redact(super().format(record)).replace("\x1b", "\\x1b").splitlines())
