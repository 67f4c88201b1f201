"""Sending requests, with retries after temporary failures. Every command uses this."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import httpx

from games.client.connection import open_connection, server_url
from games.client.errors import ClientError, Refused, ServerUnavailable
from games.client.retry import backoff, retry_after

Json = dict[str, Any]
Log = Callable[[str], None]
Answer = TypeVar("Answer")

CONNECT_SECONDS = 3
READ_SECONDS = 60
OUTAGE_SECONDS = 300
"""How long to keep retrying a server that has answered before."""


class Transport:
    """A server's API. Paths are relative to `/api/v1/`.

    A request is retried only if that is safe: it is a GET, its caller says so, or the server
    rejected it without processing it. A `persistent` transport retries such a request indefinitely.
    Any other gives up after `OUTAGE_SECONDS`, or at once on a server that has never answered.
    """

    def __init__(self, url: str, key: str | None, log: Log, *, persistent: bool = False) -> None:
        self.url, self.key = server_url(url), key
        self._http = open_connection(self.url, key)
        self._log = log
        self._persistent = persistent
        self._has_answered = False

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: Any) -> Json:
        return self.request("GET", path, params=query)

    def post(self, path: str, **body: Any) -> Json:
        return self.request("POST", path, json=body)

    def request(
        self,
        method: str,
        path: str,
        *,
        repeatable: bool = False,
        expect: Sequence[str] = (),
        seconds: float = READ_SECONDS,
        **content: Any,
    ) -> Json:
        """Send a request, and return its JSON body, which must have every field in `expect`.

        `content` is passed to httpx, such as `params` or `json`.
        """
        request = self._http.build_request(method, path, timeout=_timeout(seconds), **content)
        return self._retry(partial(self._read, request, expect), repeatable or method == "GET")

    def each(self, path: str, **query: Any) -> Iterator[Json]:
        """Yield the items of every page of a list.

        Only the cursor is taken from `next`, so the key is never sent to another host.
        """
        while True:
            page = self.get(path, limit=500, **query)
            yield from page["results"]
            if not page["next"]:
                return
            query["cursor"] = httpx.URL(page["next"]).params["cursor"]

    def download(self, path: str, target: Path) -> None:
        """Save a response's body as `target`, which is replaced atomically."""
        request = self._http.build_request("GET", path, timeout=_timeout(READ_SECONDS))
        draft = target.with_name(f".{target.name}.part")
        try:
            self._retry(partial(self._save, request, draft), repeatable=True)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def wait(self, seconds: float) -> None:
        """Pause between two requests. A subclass may monitor its server meanwhile."""
        time.sleep(seconds)

    def _retry(self, attempt: Callable[[], Answer], repeatable: bool) -> Answer:
        give_up, failures, logged = time.monotonic() + OUTAGE_SECONDS, count(), ""
        while True:
            try:
                answer = self._try(attempt)
            except ServerUnavailable as outage:
                if not self._should_repeat(outage, repeatable, give_up):
                    raise
                if str(outage) != logged:
                    logged = str(outage)
                    self._log(f"{outage} Trying again.")
                self.wait(outage.seconds + backoff(next(failures)))
            else:
                if self._persistent and (logged or not self._has_answered):
                    self._log(f"Connected to {self.url}.")
                self._has_answered = True
                return answer

    def _should_repeat(self, outage: ServerUnavailable, repeatable: bool, give_up: float) -> bool:
        if self._persistent:
            return repeatable or not outage.was_read
        in_time = time.monotonic() + outage.seconds <= give_up
        return in_time and (not outage.was_read or (repeatable and self._has_answered))

    def _try(self, attempt: Callable[[], Answer]) -> Answer:
        try:
            return attempt()
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise ServerUnavailable(f"No answer from {self.url}: {cause}.") from None

    def _read(self, request: httpx.Request, expect: Sequence[str]) -> Json:
        response = self._http.send(request)
        body = _json_object(response)
        has_answer = body or response.status_code == httpx.codes.NO_CONTENT
        if response.is_success and has_answer and all(field in body for field in expect):
            return body
        raise self._failure(response)

    def _save(self, request: httpx.Request, target: Path) -> None:
        with closing(self._http.send(request, stream=True)) as response:
            if not response.is_success:
                response.read()
                raise self._failure(response)
            with target.open("wb") as file:
                file.writelines(response.iter_bytes())

    def _failure(self, response: httpx.Response) -> ClientError:
        status, problem = response.status_code, _json_object(response)
        code, detail = problem.get("code"), problem.get("detail")
        message = f"{status} {detail or response.reason_phrase}".rstrip(". ")
        if status in (401, 403) and code != "no_consent":
            return Refused(f"The server refused the key: {message}.", code, detail)
        # If the server has answered before, a response that is not Kortbord's comes from a proxy
        # while the server restarts.
        if status in (408, 429) or status >= 500 or (self._has_answered and not code):
            seconds = retry_after(response.headers.get("Retry-After", ""))
            return ServerUnavailable(
                f"The server answered {message}.", seconds, was_read=status != 429
            )
        if response.has_redirect_location:
            return ClientError(f"{self.url} redirects to {response.headers['Location']}.")
        if code:
            return Refused(f"The server refused {response.url.path}: {message}.", code, detail)
        return ClientError(f"{self.url} does not answer as a Kortbord server does ({message}).")


def _json_object(response: httpx.Response) -> Json:
    with suppress(ValueError):
        if isinstance(body := response.json(), dict):
            return body
    return {}


def _timeout(read_seconds: float) -> httpx.Timeout:
    return httpx.Timeout(read_seconds, connect=CONNECT_SECONDS)
