import re

_SECRETS = re.compile(
    r"kb_[\w-]{20,}"  # a key
    r"|(?<=Failing row contains ).*"  # PostgreSQL quotes a refused row, seed and hands included
)


def redact(text: str) -> str:
    """Hide keys and quoted database rows in arbitrary text, such as a traceback."""
    return _SECRETS.sub("[hidden]", text)
