"""A request's parameters, whether they come in the address, as a form or as JSON."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from starlette.requests import Request
from typing_extensions import Self

from chiasm.server.refusal import Refusal


@dataclass(frozen=True)
class Parameters:
    values: dict[str, Any]

    @classmethod
    async def of(cls, request: Request) -> Self:
        values: dict[str, Any] = dict(request.query_params)
        if request.headers.get("content-type", "").lower().startswith("application/json"):
            return cls(values | await _json_object(request))
        async with request.form(max_files=0) as form:
            texts = form.getlist("q")
            return cls(values | dict(form) | ({"q": texts} if len(texts) > 1 else {}))

    def text(self, name: str, default: str | None = None) -> str:
        value = self.values.get(name)
        value = default if value is None else value
        if not isinstance(value, str):
            fault = "is missing" if value is None else "must be a string"
            raise Refusal(HTTPStatus.BAD_REQUEST, f"The parameter {name} {fault}.")
        return value

    def texts(self, name: str) -> list[str]:
        """Return a parameter that is one string or a list of them, as a list."""
        value = self.values.get(name)
        if not isinstance(value, list):
            return [self.text(name)]
        if not all(isinstance(item, str) for item in value):
            raise Refusal(HTTPStatus.BAD_REQUEST, f"The list {name} must hold only strings.")
        return value


async def _json_object(request: Request) -> dict[str, Any]:
    try:
        body = await request.json() if await request.body() else {}
    except (ValueError, RecursionError):
        raise Refusal(HTTPStatus.BAD_REQUEST, "The body is not valid JSON.") from None
    if not isinstance(body, dict):
        raise Refusal(HTTPStatus.BAD_REQUEST, "The body must be a JSON object.")
    return body
