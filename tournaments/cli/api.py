"""An organiser's requests. Reads are tried again, and writes, which may have landed, are not."""

import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import httpx

from games.cli.connection import ClientError, Json, Log, json_object, open_api, server_url
from games.cli.retry import backoff, retry_after

TIMEOUT = httpx.Timeout(60, connect=5)
OUTAGE_SECONDS = 300
"""How long a server that has answered before may be away."""


class Refused(ClientError):
    def __init__(self, problem: Json) -> None:
        super().__init__(f"The server refused: {problem.get('detail')}")
        self.code, self.detail = problem["code"], problem.get("detail")


class Away(ClientError):
    """The server may yet come back."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


class Throttled(Away):
    """The request was turned away unread, so even a write can be sent again."""


class Api:
    def __init__(self, url: str, key: str, log: Log, *, use_proxies: bool = True) -> None:
        self.url = server_url(url)
        self._http = open_api(self.url, key, use_proxies=use_proxies)
        self._http.timeout = TIMEOUT
        self._log = log
        self._has_answered = False

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: Any) -> Json:
        return self._json(self._insist(self._http.build_request("GET", path, params=query)))

    def post(self, path: str, **body: Any) -> Json:
        return self._json(self._insist(self._http.build_request("POST", path, json=body)))

    def each(self, path: str, **query: Any) -> Iterator[Json]:
        """A whole list. Only the cursor is taken from `next`, so the key goes to no other host."""
        while True:
            page = self.get(path, limit=500, **query)
            yield from page["results"]
            if not page["next"]:
                return
            query["cursor"] = httpx.URL(page["next"]).params["cursor"]

    def download(self, path: str, target: Path) -> None:
        """`target` is replaced by a whole answer or not at all."""
        draft = target.with_name(f".{target.name}.part")
        response = self._insist(self._http.build_request("GET", path), stream=True)
        try:
            with draft.open("wb") as file:
                file.writelines(response.iter_bytes())
            draft.replace(target)
        except httpx.RequestError as error:
            raise ClientError(f"The download of {target.name} broke off: {error}") from None
        finally:
            response.close()
            draft.unlink(missing_ok=True)

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def _insist(self, request: httpx.Request, *, stream: bool = False) -> httpx.Response:
        give_up, failures = time.monotonic() + OUTAGE_SECONDS, count()
        while True:
            try:
                return self._send(request, stream)
            except Away as away:
                is_read = request.method == "GET"
                repeatable = isinstance(away, Throttled) or (is_read and self._has_answered)
                if not repeatable or time.monotonic() + away.seconds > give_up:
                    raise
                if not (earlier := next(failures)):
                    self._log(f"{away} Trying again.")
                self.wait(away.seconds + backoff(earlier))

    def _send(self, request: httpx.Request, stream: bool) -> httpx.Response:
        try:
            response = self._http.send(request, stream=stream)
            if response.is_success:
                self._has_answered = True
                return response
            response.read()
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise Away(f"No answer from {self.url}: {cause}.") from None
        if response.status_code in (408, 429) or response.is_server_error:
            cause = f"{self.url} answered {response.status_code} {response.reason_phrase}."
            kind = Throttled if response.status_code == 429 else Away
            raise kind(cause, retry_after(response.headers.get("Retry-After", "")))
        if response.has_redirect_location:
            raise ClientError(f"{self.url} redirects to {response.headers['Location']}.")
        problem = self._json(response)
        raise Refused(problem) if "code" in problem else self._stranger(response)

    def _json(self, response: httpx.Response) -> Json:
        if body := json_object(response):
            return body
        raise self._stranger(response)

    def _stranger(self, response: httpx.Response) -> ClientError:
        return ClientError(f"{self.url} is not a Kortbord server (status {response.status_code}).")
