"""Which server a model's text may go to: only one that this user has named.

A model folder may come from anyone, so what it names is only a claim. That holds for this machine
too, where a port may be a tunnel, and a server may pass some of its models' text on to a cloud.
"""

import hashlib
import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from chiasm.engines.chat.address import checked_url
from chiasm.errors import ServerError

URL_VARIABLE = "CHIASM_BASE_URL"


@dataclass(frozen=True)
class ServerSource:
    """Which language model a model was tuned with."""

    url: str
    model: str
    #: Where this user lets the text go. It travels to a cluster's workers, and is never saved.
    named_url: str | None = None

    def __str__(self) -> str:
        name = "".join(filter(str.isprintable, self.model[:200]))
        return f"{name} at {self.url}"

    @property
    def objection(self) -> str:
        return (
            f"This model's engine is {self}, which you have not named here, so no text is sent. "
            f"To allow that server, or to use another, set {URL_VARIABLE} or give --base URL."
        )

    def destination(self) -> str:
        if self.named_url is None:
            raise ServerError(self.objection)
        return self.named_url


def _record_of(url: str, model: str) -> Path:
    name = hashlib.sha256(json.dumps([url, model]).encode()).hexdigest()[:32]
    return platformdirs.user_state_path("chiasm", appauthor=False) / "servers" / name


def named_server(url: str, model: str) -> ServerSource:
    """Remember that this user has named a server and its model, and return them."""
    record = _record_of(url, model)
    try:
        record.parent.mkdir(0o700, parents=True, exist_ok=True)
        record.write_text(json.dumps({"url": url, "model": model}) + "\n", encoding="utf-8")
    except OSError as error:
        logging.getLogger("chiasm").warning(
            f"{record.parent}: cannot be written: {error.strerror}. To use this model, name its "
            f"server each time, with --base or {URL_VARIABLE}."
        )
    return ServerSource(url, model, url)


def stored_server(url: str, model: str) -> ServerSource:
    """Return a server that a model folder names, with where this user lets its text go."""
    url = checked_url(url)
    if moved := os.environ.get(URL_VARIABLE):
        return ServerSource(url, model, checked_url(moved))
    is_named = os.access(_record_of(url, model), os.R_OK)
    return ServerSource(url, model, url if is_named else None)
