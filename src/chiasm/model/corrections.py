"""The corrections that a model was taught: an append-only log in its folder.

Each line is a JSON object: a pair with its tokens and links, or `{"undo": id}`. It holds text and
no word ids, so it outlives tuning and retraining. Writers hold a file lock; readers need none,
because a line counts only once its newline is there. The next writer cuts off a torn last line.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chiasm.errors import ChiasmError
from chiasm.storage.durability import flush_names

LOG = "corrections.jsonl"
LOG_LOCK = "corrections.lock"


class Correction(NamedTuple):
    """A pair that was learned. Ids count from 1, and none is given twice."""

    id: int
    source: str
    target: str


class LinkedPair(NamedTuple):
    """Model tokens, and links between their places."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    links: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class LinkedCorrection:
    correction: Correction
    pair: LinkedPair


@dataclass(frozen=True)
class Undo:
    id: int


def _encoded(entry: LinkedCorrection | Undo) -> bytes:
    fields: dict[str, object]
    if isinstance(entry, Undo):
        fields = {"undo": entry.id}
    else:
        source, target, links = entry.pair
        fields = entry.correction._asdict() | {"tokens": [source, target], "links": links}
    return f"{json.dumps(fields, ensure_ascii=False)}\n".encode()


def _decoded(line: bytes) -> LinkedCorrection | Undo:
    fields = json.loads(line)
    if "undo" in fields:
        return Undo(int(fields["undo"]))
    source, target = (tuple(map(str, side)) for side in fields["tokens"])
    links = tuple((int(i), int(j)) for i, j in fields["links"])
    if not all(0 <= i < len(source) and 0 <= j < len(target) for i, j in links):
        raise ValueError("a link has no word")
    correction = Correction(int(fields["id"]), str(fields["source"]), str(fields["target"]))
    # JSON can spell half of a surrogate pair, which this refuses.
    "".join([correction.source, correction.target, *source, *target]).encode()
    return LinkedCorrection(correction, LinkedPair(source, target, links))


class CorrectionLog:
    """One reader's view of the log. It is not safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._path = folder.absolute() / LOG
        self._start_over()

    def _start_over(self) -> None:
        #: Those not undone, by id, the oldest first.
        self.in_force: dict[int, LinkedCorrection] = {}
        self.last_id = 0
        self._offset = self._line_count = 0
        self._last_line = b""
        self._stamp: tuple[int, ...] = ()

    def catch_up(self) -> tuple[list[LinkedCorrection], list[LinkedCorrection]]:
        """Return the corrections gone and come since the last call. No news costs one stat."""
        try:
            stat = self._path.stat()
            stamp = stat.st_ino, stat.st_size, stat.st_mtime_ns
            if stamp == self._stamp:
                return [], []
            continues, lines = self._new_lines()
        except FileNotFoundError:
            stamp, continues, lines = (0, 0, 0), False, []
        except OSError as error:
            raise self._unreadable(error) from None
        numbered = enumerate(lines, self._line_count + 1 if continues else 1)
        entries = [self._entry(line, number) for number, line in numbered if line.strip()]
        gone = [] if continues else list(self.in_force.values())
        if not continues:
            self._start_over()
        come: dict[int, LinkedCorrection] = {}
        for entry in entries:
            if (
                isinstance(entry, LinkedCorrection)
                and (id := entry.correction.id) not in self.in_force
            ):
                self.in_force[id] = come[id] = entry
                self.last_id = max(self.last_id, id)
            elif isinstance(entry, Undo) and entry.id in self.in_force:
                undone = self.in_force.pop(entry.id)
                if come.pop(entry.id, None) is None:
                    gone.append(undone)
        self._offset += sum(map(len, lines))
        self._line_count += len(lines)
        self._last_line, self._stamp = lines[-1] if lines else self._last_line, stamp
        return gone, list(come.values())

    def _new_lines(self) -> tuple[bool, list[bytes]]:
        """Return whether the file goes on from what was read, and its new lines or else all."""
        with self._path.open("rb") as file:
            file.seek(self._offset - len(self._last_line))
            continues = file.read(len(self._last_line)) == self._last_line
            if not continues:
                file.seek(0)
            lines = file.read().split(b"\n")[:-1]
        return continues, [line + b"\n" for line in lines]

    def _entry(self, line: bytes, number: int) -> LinkedCorrection | Undo:
        try:
            return _decoded(line)
        except (KeyError, OverflowError, RecursionError, TypeError, ValueError):
            raise ChiasmError(
                f"{self._path}, line {number}: this correction is damaged. Delete the line."
            ) from None

    def verify(self) -> None:
        """Read the whole log afresh. The error names every damaged line, one to a line."""
        faults = []
        try:
            lines = self._path.read_bytes().split(b"\n")[:-1]
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise self._unreadable(error) from None
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    self._entry(line, number)
            except ChiasmError as fault:
                faults.append(str(fault))
        if faults:
            raise ChiasmError("\n".join(faults))

    def _unreadable(self, error: OSError) -> ChiasmError:
        return ChiasmError(f"{self._path}: cannot be read: {error.strerror}.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for the sole right to append, and hold it."""
        from filelock import FileLock

        try:
            with FileLock(self._path.with_name(LOG_LOCK)):
                yield
        except OSError as error:
            raise ChiasmError(
                f"{self._path}: cannot be written: {error.strerror}. Free some space and repeat "
                "the correction, or copy the model to a folder that you may write to. Earlier "
                "corrections are intact."
            ) from None

    def entry_for(self, source: str, target: str, pair: LinkedPair) -> LinkedCorrection:
        """Return a new entry, or the newest if it says the same, as after a killed command."""
        newest = next(reversed(self.in_force.values()), None)
        if (
            newest is not None
            and (newest.correction.source, newest.correction.target) == (source, target)
            and (newest.pair.source, newest.pair.target) == (pair.source, pair.target)
        ):
            return newest
        return LinkedCorrection(Correction(self.last_id + 1, source, target), pair)

    def append(self, entry: LinkedCorrection | Undo) -> None:
        """Write an entry durably. The caller holds the lock, and has caught up since taking it.

        A correction that the log has already is only flushed: its writer may not have got that far.
        """
        is_new = isinstance(entry, Undo) or entry.correction.id not in self.in_force
        with self._path.open("ab") as file:
            file.truncate(self._offset)
            if is_new:
                file.write(_encoded(entry))
                file.flush()
            os.fsync(file.fileno())
        if self._line_count <= 1:
            flush_names(self._path.parent)
