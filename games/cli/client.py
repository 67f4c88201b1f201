"""The two requests that a remote player makes. Both are safe to repeat, so both are retried."""

import itertools
import time
from typing import Any, NamedTuple, TypedDict

import httpx

from games.cli.connection import ClientError, Json, Log, json_object, open_api, server_url
from games.cli.retry import backoff, retry_after

PATIENCE_SECONDS = 10.0
"""How long the server may be silent, beyond any wait that it was asked for."""


class Move(TypedDict):
    match: str
    turn: int
    move: str


class Poll(NamedTuple):
    turns: list[Json]
    ended: list[Json]
    cursor: str


class _Setback(Exception):
    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


class Client:
    def __init__(self, url: str, key: str, log: Log) -> None:
        self.url = server_url(url)
        self._log = log
        self._has_connected = False
        self._http = open_api(self.url, key)

    def close(self) -> None:
        self._http.close()

    def poll(self, wait: int, cursor: str | None) -> Poll:
        params = {"wait": str(wait)} | ({} if cursor is None else {"since": cursor})
        request = self._http.build_request(
            "GET", "turns/", params=params, timeout=_timeout(wait + PATIENCE_SECONDS)
        )
        return Poll(*self._insist(request, "turns", "ended", "cursor"))

    def send(self, moves: list[Move]) -> list[Json]:
        """One result for each move, in order."""
        request = self._http.build_request(
            "POST", "moves/", json={"moves": moves}, timeout=_timeout(PATIENCE_SECONDS)
        )
        results: list[Json] = self._insist(request, "results")[0]
        return results

    def _insist(self, request: httpx.Request, *fields: str) -> list[Any]:
        """The named fields of the answer, however many tries that takes."""
        failures, logged = itertools.count(), ""
        while True:
            try:
                values = self._try(request, fields)
            except _Setback as setback:
                if str(setback) != logged:
                    logged = str(setback)
                    self._log(f"{logged.rstrip('.')}. Trying again.")
                time.sleep(setback.seconds + backoff(next(failures)))
            else:
                if logged or not self._has_connected:
                    self._log(f"Connected to {self.url}.")
                self._has_connected = True
                return values

    def _try(self, request: httpx.Request, fields: tuple[str, ...]) -> list[Any]:
        try:
            response = self._http.send(request)
        except httpx.RequestError as error:
            cause = str(error) or type(error).__name__
            raise _Setback(f"No answer from {self.url}: {cause}") from None
        body = json_object(response)
        if response.is_success and all(field in body for field in fields):
            return [body[field] for field in fields]
        raise self._failure(response, body)

    def _failure(self, response: httpx.Response, body: Json) -> Exception:
        status = response.status_code
        said = f"{status} {body.get('detail') or response.reason_phrase}".rstrip(". ")
        if status in (401, 403):
            return ClientError(f"The server refused the key: {said}.")
        # Once the address has proved right, an answer that is not Kortbord's comes from a proxy
        # that stands in for it during a restart.
        if status in (408, 429) or status >= 500 or (self._has_connected and "code" not in body):
            seconds = retry_after(response.headers.get("Retry-After", ""))
            return _Setback(f"The server answered {said}", seconds)
        if response.has_redirect_location:
            return ClientError(f"{self.url} redirects to {response.headers['Location']}.")
        if "code" in body:
            return ClientError(f"The server refused {response.url.path}: {said}.")
        return ClientError(f"{self.url} does not answer as a Kortbord server does ({said}).")


def _timeout(read: float) -> httpx.Timeout:
    return httpx.Timeout(read, connect=3)
