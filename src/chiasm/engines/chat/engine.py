"""A language model as an engine. Opening it needs no server, no consent and no HTTP library."""

import os
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from chiasm.engines.chat.address import KEY_VARIABLE, checked_url
from chiasm.engines.chat.consent import ServerSource, named_server
from chiasm.engines.chat.prompt import messages_for
from chiasm.engines.engine import Question, Reply
from chiasm.engines.families import Languages
from chiasm.kernels.cache_folder import cache_folder

if TYPE_CHECKING:
    from chiasm.engines.chat.client import Client
    from chiasm.engines.chat.connection import Limits

_OPENING = threading.Lock()


class ChatEngine:
    reads_markup = True

    def __init__(self, source: ServerSource, languages: Languages) -> None:
        self._source, self._languages = source, languages

    def translate(self, questions: Sequence[Question]) -> list[list[Reply]]:
        if not questions:
            return []
        from chiasm.engines.chat.connection import Limits

        url = self._source.destination()
        setting = os.getpid(), os.environ.get(KEY_VARIABLE), cache_folder()
        with _OPENING:
            client = _client(url, self._source.model, Limits.chosen(), setting)
        chats = [messages_for(question, self._languages) for question in questions]
        return [[reply] for reply in client.replies(chats)]


@lru_cache(16)
def _client(url: str, model: str, limits: "Limits", setting: object) -> "Client":
    """All engines of one server share its limits: tuning opens one model many times."""
    from chiasm.engines.chat.client import Client

    return Client(url, model, limits)


def find_server(url: str, model: str | None) -> ServerSource:
    """Reach the server that the user has just named, and remember that they did."""
    from chiasm.engines.chat.client import served_model
    from chiasm.engines.chat.connection import Limits

    url = checked_url(url)
    return named_server(url, served_model(url, model, Limits.chosen()))
