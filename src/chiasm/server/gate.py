"""What every request passes through before it reaches a route."""

import logging
import traceback
from collections.abc import Callable
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chiasm.server.access import Access
from chiasm.server.opus_cat import usual_spelling
from chiasm.server.refusal import Refusal
from chiasm.server.request_queue import too_large

_LOGGED_FRAMES = 8
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


def error_reply(refusal: Refusal) -> JSONResponse:
    return JSONResponse({"error": refusal.message}, refusal.status, refusal.headers)


class Gate:
    """Checks the host and the size, adds the browser's policies, and keeps text out of the log."""

    def __init__(self, app: ASGIApp, access: Access, max_bytes: Callable[[str], int]) -> None:
        """`max_bytes` gives the limit on the body for a path."""
        self._app, self._access, self._max_bytes = app, access, max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policies(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        # OmegaT appends /translate to an address that may end in a slash.
        scope["path"] = usual_spelling("/" + scope["path"].lstrip("/"))
        headers, limit = Headers(scope=scope), self._max_bytes(scope["path"])
        try:
            self._access.check_host(headers)
            _check_size(int(headers.get("content-length", 0)), limit)
            body = await _body(receive, limit)
            if body is not None:
                await self._app(scope, _replay(body, receive), send_with_policies)
        except Refusal as refusal:
            await error_reply(refusal)(scope, receive, send_with_policies)
        except Exception as error:
            # An exception's message may quote the text, so only its type and place are logged.
            place = "".join(traceback.format_tb(error.__traceback__, -_LOGGED_FRAMES))
            logging.getLogger("chiasm").error(f"A request failed: {type(error).__name__}\n{place}")
            failure = Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "The server failed. See its log.")
            await error_reply(failure)(scope, receive, send_with_policies)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise too_large("too many bytes", limit)


async def _body(receive: Receive, limit: int) -> bytes | None:
    """Read the body, or return None if the client has left. A chunked one states no size."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        _check_size(len(body), limit)
        if not message.get("more_body"):
            return bytes(body)
    return None


def _replay(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
