"""Who may do what.

With a key, whatever reads or returns text needs it. Without one, anybody who can connect may
translate. *Private* routes, which change a model or show its training text, are then for this
machine alone. They always refuse pages of other origins.
"""

import hmac
import ipaddress
from dataclasses import dataclass, field
from http import HTTPStatus

from starlette.datastructures import Headers

from chiasm.server.refusal import Refusal


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _without_port(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


@dataclass(frozen=True)
class Access:
    #: Whether the server listens on a loopback address.
    loopback: bool
    key: str | None = field(default=None, repr=False)

    @property
    def has_private_routes(self) -> bool:
        return self.loopback or self.key is not None

    def check_host(self, headers: Headers) -> None:
        """Refuse a foreign `Host` on loopback, unless a key guards the server.

        A site can point its own name at 127.0.0.1 (DNS rebinding), but cannot know the key.
        """
        host = _without_port(headers.get("host", "localhost"))
        if self.loopback and self.key is None and not is_loopback(host):
            raise Refusal(
                HTTPStatus.FORBIDDEN,
                "This server answers only to localhost and loopback addresses. "
                "To reach it by another name, start it with --api-key.",
            )

    def check_key(self, headers: Headers, *parameters: str) -> None:
        """Refuse a request without the key, as a bearer token or as one of `parameters`."""
        if self.key is None:
            return
        scheme, _, token = headers.get("authorization", "").partition(" ")
        given, key = [token] if scheme.lower() == "bearer" else parameters, self.key.encode()
        if not any(hmac.compare_digest(one.encode(errors="replace"), key) for one in given):
            message = "The API key is wrong." if any(given) else "This server needs its API key."
            raise Refusal(HTTPStatus.UNAUTHORIZED, message)

    def check_origin(self, headers: Headers) -> None:
        """Refuse a browser's request from another origin. Other clients send neither header."""
        origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
        is_foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
        if is_foreign or site not in ("same-origin", "none"):
            raise Refusal(HTTPStatus.FORBIDDEN, "Pages of other origins may not use this route.")

    def check_private(self, headers: Headers, *parameters: str) -> None:
        self.check_origin(headers)
        if not self.has_private_routes:
            raise Refusal(
                HTTPStatus.FORBIDDEN,
                "Corrections are off, as this server is open to other machines. "
                "Start it with --api-key to turn them on.",
            )
        self.check_key(headers, *parameters)
