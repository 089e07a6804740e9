"""What must be done to a connection's bytes before they are a request."""

import asyncio
import re

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

_NOT_ASCII = re.compile(rb"[\x80-\xff]")


class Connection(H11Protocol):
    """Takes unescaped UTF-8 in an address, as curl sends it, and hangs up on a stalled request.

    Uvicorn refuses the one, and waits for ever for the other.
    """

    stall_seconds: float
    _timer: asyncio.TimerHandle | None = None
    _is_past_address = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._restart_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._restart_timer()
        if self.conn.their_state is h11.IDLE and not self._is_past_address:
            line, end, rest = data.partition(b"\n")
            data = _NOT_ASCII.sub(lambda byte: b"%%%02X" % ord(byte[0]), line) + end + rest
            self._is_past_address = bool(end)
        super().data_received(data)
        if self.conn.their_state is not h11.IDLE:
            self._is_past_address = False  # for the next request

    def _restart_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(self.stall_seconds, self._close_if_stalled)

    def _close_if_stalled(self) -> None:
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.transport.close()


def connection_class(seconds: float) -> type[Connection]:
    """Return a class with this `stall_seconds`, since Uvicorn passes no arguments of ours."""

    class TimedConnection(Connection):
        stall_seconds = seconds

    return TimedConnection
