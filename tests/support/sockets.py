"""A client of `/api/v1/play/`."""

import json

import pytest
from websockets import ConnectionClosed
from websockets.sync.client import connect


class Socket:
    """Use it in a `with` block. Without a key, it sends no first message."""

    def __init__(self, url, key=None, *, options=None, **greeting):
        address = f"{url.replace('http', 'ws', 1)}/api/v1/play/"
        self.raw = connect(address, proxy=None, legacy=True, max_size=None, **options or {})
        if key:
            self.send(key=key, **greeting)

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.raw.close()

    def send(self, **message):
        self.raw.send(json.dumps(message))

    def receive(self, seconds=60):
        return json.loads(self.raw.recv(seconds))

    def play(self, *moves):
        """Send moves, and return their results, which must be the next message."""
        self.send(moves=moves)
        return self.receive()["results"]

    def ends_with(self, status, code):
        """Check that the server sends this error and closes. Returns the error."""
        while "error" not in (message := self.receive()):
            pass
        assert (message["error"]["status"], message["error"]["code"]) == (status, code), message
        with pytest.raises(ConnectionClosed):
            self.receive()
        return message["error"]
