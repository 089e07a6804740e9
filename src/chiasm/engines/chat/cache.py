"""Replies that have been paid for. Each is a file that appears whole, so no lock is needed."""

import hashlib
import json
import logging
import os
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp

from chiasm.engines.chat.prompt import Messages
from chiasm.engines.engine import Reply
from chiasm.kernels.cache_folder import cache_folder


class ReplyCache:
    """Only this user can read it. It holds no prompt, but only its digest."""

    def __init__(self, url: str, model: str) -> None:
        self._server, self._folder = [url, model], cache_folder() / "replies"
        self._unsaved: dict[str, Reply] = {}

    def key_of(self, messages: Messages) -> str:
        return hashlib.sha256(json.dumps([*self._server, messages]).encode()).hexdigest()

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / key[2:]

    def get(self, key: str) -> Reply | None:
        with suppress(OSError, ValueError):
            match json.loads(self._path(key).read_bytes()):
                case [str(text), bool(is_cut)]:
                    return Reply(text, is_cut=is_cut)
        return self._unsaved.get(key)

    def put(self, key: str, reply: Reply) -> None:
        try:
            self._write(self._path(key), json.dumps([reply.text, reply.is_cut]))
        except OSError as error:
            if not self._unsaved:
                logging.getLogger("chiasm").warning(
                    f"{self._folder}: cannot be written: {error.strerror}. "
                    "Another run will have to ask the engine again."
                )
            self._unsaved[key] = reply

    def _write(self, path: Path, text: str) -> None:
        for folder in (self._folder, path.parent):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        descriptor, unfinished = mkstemp(dir=path.parent)  # with the mode 0600
        with os.fdopen(descriptor, "w", encoding="ascii") as file:
            file.write(text)
        Path(unfinished).replace(path)
