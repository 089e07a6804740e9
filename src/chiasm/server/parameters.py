"""A request's parameters, whether they come in the address, as a form or as JSON."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from email.message import Message
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl

from starlette.requests import Request
from typing_extensions import Self

from chiasm.server.refusal import Refusal

_KEYS = ("key", "api_key", "tokenCode")
#: What `surrogateescape` makes of a byte that it cannot decode.
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Parameters:
    values: dict[str, Any]
    #: The query and any form, with their escapes.
    unparsed: tuple[str, ...] = ()

    @classmethod
    def of_address(cls, request: Request) -> Self:
        return cls({})._with_form(request.scope["query_string"], "utf-8")

    @classmethod
    async def of(cls, request: Request) -> Self:
        given, header = cls.of_address(request), Message()
        header["content-type"] = request.headers.get("content-type", "")
        if header.get_content_type() == "application/json":
            return replace(given, values=given.values | await _json_object(request))
        if header.get_content_type() == "application/x-www-form-urlencoded":
            return given._with_form(await request.body(), header.get_content_charset("utf-8"))
        async with request.form(max_files=0) as form:
            return given.updated(form.multi_items())

    def updated(self, fields: Iterable[tuple[str, Any]]) -> Self:
        """Return these parameters and a form's, in which a repeated `q` is a list."""
        pairs = list(fields)
        texts = [value for name, value in pairs if name == "q"]
        values = self.values | dict(pairs) | ({"q": texts} if len(texts) > 1 else {})
        return replace(self, values=values)

    def _with_form(self, form: bytes, charset: str) -> Self:
        """Add a query or form, whose characters may be escaped or not."""
        message = f"The parameters are not in {charset:.20}. Send them as UTF-8."
        try:
            text = form.decode(charset)
            fields = parse_qsl(text, True, encoding=charset, errors="surrogateescape")
        except (LookupError, ValueError):
            raise Refusal(HTTPStatus.BAD_REQUEST, message) from None
        if any(_UNDECODED.search(value) for name, value in fields if name not in _KEYS):
            raise Refusal(HTTPStatus.BAD_REQUEST, message)
        return replace(self.updated(fields), unparsed=(*self.unparsed, text))

    def keys(self, name: str) -> list[str]:
        """Return each reading of an API key, since OmegaT and `curl -d` do not escape it.

        It is read as decoded, as it was sent, and as all that follows its name.
        """
        readings = [str(self.values.get(name) or "")]
        for text in self.unparsed:
            rest = f"&{text}".partition(f"&{name}=")[2]
            readings += [rest.partition("&")[0], rest]
        return readings

    def count(self, name: str, limit: int) -> int:
        """Return a whole number, which is 0 if it is missing or negative."""
        try:
            number = int(self.values.get(name) or 0)
        except (OverflowError, TypeError, ValueError):
            message = f"The parameter {name} must be a whole number."
            raise Refusal(HTTPStatus.BAD_REQUEST, message) from None
        if number > limit:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"The parameter {name} must be at most {limit}.")
        return max(number, 0)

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
