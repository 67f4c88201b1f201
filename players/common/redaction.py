import re

_SECRETS = re.compile(
    r"kb_[\w-]{20,}"  # a key
    r"|(?<=Failing row contains ).*"  # PostgreSQL quotes a refused row, seed and hands included
)


def redact(text: str) -> str:
    """For text that nobody chose word by word, such as a traceback."""
    return _SECRETS.sub("[hidden]", text)
