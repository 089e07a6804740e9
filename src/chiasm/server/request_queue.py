"""The threads that translate, and the limits on what may wait for them."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http import HTTPStatus
from typing import TypeVar

from chiasm.api.basics import ChiasmError, ServerError
from chiasm.api.out_of_memory import OutOfMemory
from chiasm.server.refusal import Refusal

Result = TypeVar("Result")


@dataclass(frozen=True)
class RequestLimits:
    request_bytes: int = 1_000_000
    request_characters: int = 50_000
    request_texts: int = 1000
    #: The queue counts what is being translated, too.
    queue_requests: int = 128
    queue_characters: int = 500_000
    #: Of a request to translate a file, with its other parameters.
    upload_bytes: int = 20_000_000
    queue_files: int = 8
    #: Of all the translated files that wait to be fetched.
    download_bytes: int = 200_000_000
    download_seconds: float = 1800
    #: How long a client may be silent before its request is whole.
    stall_seconds: float = 30


def too_large(amount: str, limit: int) -> Refusal:
    message = f"The request has {amount}, and the limit is {limit:,}. Send it in parts."
    return Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


class RequestQueue:
    """Runs requests on threads, in order of arrival.

    Only the event loop calls `run`, so the counts need no lock.
    """

    def __init__(self, threads: int, limits: RequestLimits) -> None:
        self._threads, self._limits = threads, limits
        self._pool = ThreadPoolExecutor(threads, "chiasm-worker")
        self.requests = self._characters = 0

    @property
    def threads_per_request(self) -> int:
        """Every thread for a request that is alone, and otherwise one."""
        return self._threads if self.requests <= 1 else 1

    async def run(self, texts: Sequence[str], work: Callable[[], Result]) -> Result:
        """Do some work on `texts`, which count towards the limits."""
        size = self._admitted_size(texts)
        self.requests += 1
        self._characters += size
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        except MemoryError:
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(OutOfMemory())) from None
        except ServerError as error:
            raise Refusal(HTTPStatus.BAD_GATEWAY, str(error)) from None
        except ChiasmError as error:
            raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
        except ValueError as error:
            # Any parser may meet Python's limit on digits, which has no exception of its own.
            if "integer string conversion" not in str(error):
                raise
            message = "A number or character reference has thousands of digits. Take it out."
            raise Refusal(HTTPStatus.BAD_REQUEST, message) from None
        finally:
            self.requests -= 1
            self._characters -= size

    def _admitted_size(self, texts: Sequence[str]) -> int:
        limits, size = self._limits, sum(map(len, texts))
        if len(texts) > limits.request_texts:
            raise too_large(f"{len(texts):,} texts", limits.request_texts)
        if size > limits.request_characters:
            raise too_large(f"{size:,} characters", limits.request_characters)
        try:
            "".join(texts).encode()
        except UnicodeEncodeError:
            message = "The text holds half of a surrogate pair. Send whole characters."
            raise Refusal(HTTPStatus.BAD_REQUEST, message) from None
        if (
            self.requests >= limits.queue_requests
            or self._characters + size > limits.queue_characters
        ):
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, "The queue is full. Try again shortly.")
        return size
