"""Translated files that wait to be fetched. They are in memory, so none outlives the server."""

import asyncio
import secrets
from http import HTTPStatus
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import quote

from fastapi import Response

from chiasm.server.refusal import Refusal
from chiasm.server.request_queue import RequestLimits


class NamedFile(NamedTuple):
    name: str
    content: bytes


def attachment(name: str, content: bytes) -> Response:
    """Never under its own type: a browser would run an HTML file as one of the server's pages."""
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


class Downloads:
    """Only the event loop calls it, so it needs no lock."""

    def __init__(self, limits: RequestLimits) -> None:
        self._limits = limits
        self._files: dict[str, NamedFile] = {}

    def add(self, file: NamedFile) -> str:
        """Keep a file, and return its ticket, which nobody can guess. The oldest make room."""
        room = self._limits.download_bytes - len(file.content)
        while self._files and sum(len(kept.content) for kept in self._files.values()) > room:
            del self._files[next(iter(self._files))]
        ticket = secrets.token_hex(16) + PurePath(file.name).suffix
        self._files[ticket] = file
        loop = asyncio.get_running_loop()
        loop.call_later(self._limits.download_seconds, self._files.pop, ticket, None)
        return ticket

    def get(self, ticket: str) -> NamedFile:
        if ticket not in self._files:
            message = "There is no such file, or it has expired. Translate it again."
            raise Refusal(HTTPStatus.NOT_FOUND, message)
        return self._files[ticket]
