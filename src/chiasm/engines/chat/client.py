"""Asking a chat server for replies, and for the name of its model."""

import asyncio
from weakref import WeakValueDictionary

from chiasm.engines.chat.cache import ReplyCache
from chiasm.engines.chat.completion import (
    Quirk,
    new_quirk,
    read_completion,
    refuses_the_text,
    request_body,
)
from chiasm.engines.chat.connection import Connection, Limits
from chiasm.engines.chat.prompt import Messages
from chiasm.engines.engine import Reply
from chiasm.execution.progress import Advance, progress

_MODELS_LISTED = 20


class Client:
    """Safe to share between threads: what changes is touched only on the connection's loop."""

    def __init__(self, url: str, model: str, limits: Limits) -> None:
        self._connection, self._model, self._limits = Connection(url, limits), model, limits
        self._cache, self._quirks = ReplyCache(url, model), Quirk.NONE
        #: So that two threads with the same question pay once.
        self._under_way: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def replies(self, chats: list[Messages]) -> list[Reply]:
        keys = list(map(self._cache.key_of, chats))
        found = {key: reply for key in keys if (reply := self._cache.get(key))}
        if new := {key: chat for key, chat in zip(keys, chats, strict=True) if key not in found}:
            with progress("Asking the engine", len(new)) as advance:
                found |= self._connection.run(self._ask_all(new, advance))
        return [found[key] for key in keys]

    async def _ask_all(self, chats: dict[str, Messages], advance: Advance) -> dict[str, Reply]:
        """The first failure stops all the requests."""
        waiting, replies = iter(chats.items()), {}

        async def work() -> None:
            for key, messages in waiting:
                async with self._under_way.setdefault(key, asyncio.Lock()):
                    replies[key] = self._cache.get(key) or await self._ask(key, messages)
                advance(1)

        count = min(self._limits.requests, len(chats))
        workers = [asyncio.create_task(work()) for _ in range(count)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
        return replies

    async def _ask(self, key: str, messages: Messages) -> Reply:
        """Each further request allows for one more quirk, so there are few."""
        quirks = self._quirks
        while True:
            body = request_body(self._model, messages, quirks)
            response = await self._connection.request("chat/completions", body)
            if refuses_the_text(response) or (response.status == 200 and response.body is None):
                return Reply("", is_cut=True)
            if completion := read_completion(response, messages[-1]["content"]):
                had_room = Quirk.THINKS in quirks
                quirks |= Quirk.THINKS if completion.has_thought else Quirk.NONE
                self._quirks |= quirks
                if had_room or not (completion.has_thought and completion.reply.is_cut):
                    self._cache.put(key, completion.reply)
                    return completion.reply
            elif quirk := new_quirk(response, quirks):
                quirks |= quirk
            else:
                raise self._connection.refusal(response)


def served_model(url: str, asked: str | None, limits: Limits) -> str:
    """Check that a server answers, and return the model that was asked for, or else its only one.

    A name need not be in its list: servers have aliases, and some have no list.
    """
    connection = Connection(url, limits)
    try:
        response = connection.run(connection.request("models"))
    finally:
        connection.run(connection.close())
    if asked and response.status in (200, 403, 404, 405, 501):
        return asked
    match response.json() if response.status == 200 else None:
        case {"data": [{"id": str(only)}]}:
            return only
        case {"data": list(models)} if models:
            names = [connection.quoted(str(m.get("id"))) for m in models if isinstance(m, dict)]
            listed = ", ".join(names[:_MODELS_LISTED]) + ", …" * (len(names) > _MODELS_LISTED)
            raise connection.failure(
                f"has {len(models)} models", f"Choose with --base-model: {listed}"
            )
        case {"data": _}:
            raise connection.failure("lists no model", "Load one, or name it with --base-model.")
    raise connection.refusal(response)
