"""A request that is not served. Each protocol puts it in its own words."""

from http import HTTPStatus


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        # The message may quote a request, and JSON can spell half a character.
        self.status, self.message = status, message.encode(errors="replace").decode()

    @property
    def headers(self) -> dict[str, str]:
        if self.status == HTTPStatus.UNAUTHORIZED:
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": "1"} if self.status == HTTPStatus.TOO_MANY_REQUESTS else {}
