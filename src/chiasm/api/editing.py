"""The files that are open in the page's editor, for one model."""

import re
import secrets
import threading
import time

from chiasm.api.translator import Translator
from chiasm.api.uploads import Upload
from chiasm.errors import ChiasmError
from chiasm.formats.table import LINES
from chiasm.jobs.count.words import plain_texts, words_of
from chiasm.jobs.edit.open_file import Edit as Edit
from chiasm.jobs.edit.open_file import OpenFile as OpenFile
from chiasm.jobs.edit.row import Row as Row
from chiasm.jobs.edit.row import RowState as RowState
from chiasm.jobs.edit.store import Outdated as Outdated
from chiasm.jobs.edit.store import Store, StoredFile

#: Of the files that are held parsed. A stored one is read again when it is wanted.
_MOST_HELD = 16
#: These bound a stranger's use of a server that keeps nothing.
_IDLE_SECONDS, _MOST_UNKEPT, _MOST_UNKEPT_BYTES = 1800, 200, 100_000_000


class NotOpen(ChiasmError):
    pass


class OpenFiles:
    """Safe to share between threads."""

    def __init__(self, translator: Translator, keeps: bool) -> None:
        """Unless it `keeps` them, files are only in memory, are not listed, and soon expire."""
        self.keeps = keeps
        self._store = Store(translator._drafter.folder if keeps else None)
        #: With the time of its last use, the longest unused first.
        self._held: dict[str, tuple[OpenFile, float]] = {}
        self._lock = threading.Lock()

    def names(self) -> list[tuple[str, str, str]]:
        return self._store.names() if self.keeps else []

    def open(self, translator: Translator, upload: Upload) -> OpenFile:
        """Open a file, or pasted text if it has no name. Lines are read as paragraphs."""
        format = upload.format() if upload.name else LINES
        name = "text" if format is LINES else format.name
        stored = StoredFile(
            secrets.token_urlsafe(16), upload.name, name, upload.encoding, upload.content
        )
        file = OpenFile(self._store, stored, translator._drafter, [], 0)
        with self._lock:
            return self._hold(file)

    def get(self, translator: Translator, id: str) -> OpenFile:
        with self._lock:
            self._make_room()
            file, _ = self._held.pop(id, (None, 0.0))
            if file is None or not _is_current(file, self._store):
                if self._store.revision_of(id) is None:
                    raise NotOpen("This file is no longer open.")
                stored, rows, revision = self._store.load(id)
                file = OpenFile(self._store, stored, translator._drafter, rows, revision)
            self._hold(file)
        file.follow(translator._drafter)
        return file

    def discard(self, id: str) -> None:
        with self._lock:
            self._held.pop(id, None)
            self._store.discard(id)

    def _hold(self, file: OpenFile) -> OpenFile:
        self._held[file.stored.id] = file, time.monotonic()
        self._make_room()
        return file

    def _make_room(self) -> None:
        for id, (_, used) in list(self._held.items()):
            size = sum(len(file.stored.content) for file, _ in self._held.values())
            is_full = len(self._held) > (_MOST_HELD if self.keeps else _MOST_UNKEPT)
            if not (
                is_full or size > _MOST_UNKEPT_BYTES or time.monotonic() - used > _IDLE_SECONDS
            ):
                return
            del self._held[id]
            if not self.keeps:
                self._store.discard(id)


def _is_current(file: OpenFile, store: Store) -> bool:
    """Another server may have changed or discarded it."""
    with file.lock:
        return store.revision_of(file.stored.id) == file.revision


def warm_up_editor(translator: Translator) -> None:
    """Take a text through the steps of an open file, in memory."""
    text = Upload("", b"One, two. Three.", None, "utf-8")
    OpenFiles(translator, keeps=False).open(translator, text).draft(0)


def word_count(segment: str) -> int:
    """Count as `chiasm count` does."""
    return sum(len(words_of(text)) for text in plain_texts(segment))


def without_options(message: str) -> str:
    """Leave out a message's advice to give an option, which a page does not have."""
    message = message.replace(
        "Rename it, or give the parameter format.", "Save it in such a format, or paste its text."
    )
    sentences = re.split(r"(?<=\.) (?=[A-Z`-])", message)
    return " ".join(own for own in sentences if not re.search(r"(?<![\w-])--[a-z]", own)) or message
