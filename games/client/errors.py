class ClientError(Exception):
    """A request that has failed permanently. The message can be shown to a user."""


class Refused(ClientError):
    """The server refused the request, with one of the API's error codes."""

    def __init__(self, message: str, code: str | None, detail: str | None) -> None:
        super().__init__(message)
        self.code, self.detail = code, detail


class SocketFailed(ClientError):
    """A WebSocket could not be opened, or has ended. HTTP may still work."""


class ServerUnavailable(ClientError):
    """The server gave no usable answer, but may if it is asked again after `seconds`."""

    def __init__(self, message: str, seconds: float = 0, *, was_read: bool = True) -> None:
        super().__init__(message)
        self.seconds = seconds
        self.was_read = was_read
        """False if the request is known to have had no effect."""
