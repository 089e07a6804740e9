"""Requests to one server, each bounded in time, size and tries.

They run on one event loop, in a thread of its own. So the limit on requests holds for all callers
together, and a deadline or Ctrl-C stops a request at any point, even while a server drips bytes.
"""

import asyncio
import json
import os
import random
import threading
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from typing import Any, NamedTuple, TypeVar

import httpx

from chiasm.engines.chat.address import KEY_VARIABLE, is_on_this_machine
from chiasm.errors import ChiasmError, ServerError

Result = TypeVar("Result")

_PASSING_STATUSES = {408, 429, *range(500, 600)} - {501}
_TIMEOUT_VARIABLE = "CHIASM_BASE_TIMEOUT"
_TRIES_WHEN_SILENT = 2
_CONNECT_SECONDS = 10
_TRY_LATER = "Try again later: its replies so far are kept."


@dataclass(frozen=True)
class Limits:
    requests: int = 4  # at a time
    seconds: float = 120  # for the whole of one request
    #: In seconds, before each further try, unless the server asks for longer.
    waits: tuple[float, ...] = (0.5, 1, 2, 4, 8)
    longest_wait: float = 120
    reply_bytes: int = 1 << 20

    @classmethod
    def chosen(cls) -> "Limits":
        requests = _whole_number("CHIASM_BASE_REQUESTS") or cls.requests
        return cls(requests, _whole_number(_TIMEOUT_VARIABLE) or cls.seconds)


def _whole_number(variable: str) -> int | None:
    text = os.environ.get(variable, "").strip()
    if text and not (text.isdecimal() and len(text) < 7 and int(text)):
        raise ChiasmError(f"{variable} is {text!r:.40}. Give a whole number from 1 to 999999.")
    return int(text) if text else None


class Response(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes | None  # None if it is too large

    def json(self) -> Any:
        try:
            return json.loads(self.body or b"")
        except (RecursionError, ValueError):
            return None

    def may_pass(self) -> bool:
        """A gateway that has already sent 200 reports a failure in the body."""
        match self.json() if self.status == 200 else None:
            case {"error": {"code": int(status)}}:
                return status in _PASSING_STATUSES
        return self.status in _PASSING_STATUSES

    def complaint(self) -> str:
        """Return the server's own words for an error."""
        match self.json():
            case {"error": {"message": str(text)}} | {"error": str(text)} | {"message": str(text)}:
                return text
            case None if "html" not in self.headers.get("Content-Type", ""):
                return (self.body or b"").decode(errors="replace")
            case other:
                return json.dumps(other) if other else ""

    def asked_wait(self) -> float:
        """Read `Retry-After`, which has seconds or a date."""
        text = self.headers.get("Retry-After", "")
        with suppress(ValueError):
            return max(0.0, float(text))
        with suppress(OverflowError, ValueError):
            if date := parsedate_tz(text):
                return max(0.0, mktime_tz(date) - time.time())
        return 0.0


@cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """A forked process has none of its parent's threads, and so needs a loop of its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="chiasm-requests", daemon=True).start()
    return loop


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not all("!" <= letter <= "~" for letter in key):
        raise ChiasmError(
            f"{KEY_VARIABLE} holds a space, or what cannot go in an HTTP header. Give only the key."
        )
    return key


class Connection:
    def __init__(self, url: str, limits: Limits) -> None:
        self.url, self._limits, self._key = url, limits, _key()
        self._loop, self._slots = _loop_of(os.getpid()), asyncio.Semaphore(limits.requests)
        self._has_answered, self._resumes_at = False, 0.0
        # A compressed reply could be of any size.
        headers = {"Accept-Encoding": "identity", "Content-Type": "application/json"}
        try:
            self._client = httpx.AsyncClient(
                base_url=url,
                headers=headers | ({"Authorization": f"Bearer {self._key}"} if self._key else {}),
                timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
                follow_redirects=False,
                # A client that is given its transport takes no proxy from the environment.
                transport=httpx.AsyncHTTPTransport() if is_on_this_machine(url) else None,
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            raise self.failure(
                f"cannot be reached ({type(error).__name__})",
                "Check the URL, and the environment's proxies and certificates.",
            ) from None

    def run(self, work: Coroutine[Any, Any, Result]) -> Result:
        """Wait for work that makes requests. Any thread may call this."""
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    async def close(self) -> None:
        await self._client.aclose()

    async def request(self, route: str, body: object = None) -> Response:
        """Get a route, or post to it. What may pass is tried again, and the last answer counts."""
        waits, silences = list(self._limits.waits), 0
        async with self._slots:
            while True:
                while (pause := self._resumes_at - time.monotonic()) > 0:
                    await asyncio.sleep(pause)
                try:
                    response = await asyncio.wait_for(self._once(route, body), self._limits.seconds)
                except asyncio.TimeoutError:
                    if (silences := silences + 1) == _TRIES_WHEN_SILENT or not waits:
                        raise self._too_slow() from None
                except httpx.HTTPError as error:
                    is_down = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                    if not waits or (is_down and not self._has_answered):
                        raise self._unreachable(error) from None
                else:
                    self._has_answered = True
                    if not (response.may_pass() and waits):
                        return response
                    self._hold_all(response)
                await asyncio.sleep(waits.pop(0) * random.uniform(0.75, 1))

    async def _once(self, route: str, body: object) -> Response:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        async with self._client.stream(method, route, content=content) as response:
            data = bytearray()
            async for chunk in response.aiter_raw():
                data += chunk
                if len(data) > self._limits.reply_bytes:
                    return Response(response.status_code, response.headers, None)
            return Response(response.status_code, response.headers, bytes(data))

    def _hold_all(self, response: Response) -> None:
        """A server that asks one request to wait means the others too."""
        if (wait := response.asked_wait()) > self._limits.longest_wait:
            raise self.failure(
                f"answered {response.status}, and asks for a wait of {wait:,.0f} s",
                _TRY_LATER,
            )
        self._resumes_at = max(self._resumes_at, time.monotonic() + wait)

    def quoted(self, text: str) -> str:
        """Make a server's words fit for a message: short, printable, and without the key."""
        text = text.replace(self._key, "…") if self._key else text
        return " ".join("".join(c if c.isprintable() else " " for c in text[:300]).split())

    def failure(self, what: str, remedy: str) -> ServerError:
        return ServerError(f"The engine at {self.url} {what.rstrip('.')}. {remedy}")

    def _too_slow(self) -> ServerError:
        return self.failure(
            f"gave no whole answer in {self._limits.seconds:g} s",
            f"Check the server, or allow more seconds with {_TIMEOUT_VARIABLE}.",
        )

    def _unreachable(self, error: Exception) -> ServerError:
        return self.failure(
            f"does not answer: {self.quoted(str(error)) or type(error).__name__}",
            "Start the server and try again. If it has moved, give --base URL.",
        )

    def refusal(self, response: Response) -> ServerError:
        """Explain an answer that cannot be used."""
        status = response.status
        if status in (401, 403):  # its words may hold a part of the key
            what = "refuses the key" if self._key else "wants a key"
            return self.failure(f"{what} ({status})", f"Put a valid one in {KEY_VARIABLE}.")
        if 300 <= status < 400:
            place = self.quoted(response.headers.get("Location", "")).partition("?")[0]
            return self.failure(
                f"redirects to {place or 'another address'}",
                "Nothing was sent there. If you trust that server, name it with --base.",
            )
        words = self.quoted(response.complaint())
        words = words and f": {words}"
        if response.may_pass():
            return self.failure(f"goes on failing ({status}){words}", _TRY_LATER)
        what = "answered, but not as a chat server does" if status < 300 else f"answered {status}"
        return self.failure(
            what + words, "Check --base-model, and the URL, which usually ends in /v1."
        )
