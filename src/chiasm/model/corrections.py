"""The corrections that a model was taught: an append-only log in its folder.

Each line is a JSON object: a pair with its languages, tokens and links, or `{"undo": id}`. It holds
text and no word ids, so it outlives tuning and retraining. Writers hold a file lock; readers need
none, because a line counts only once its object is whole. The next writer cuts off a torn one.

Logs may be joined end to end. So a correction is known by its *key*, a digest of its written id and
its text: one that comes again is the same, and one whose id is taken gets the next that is free.
"""

import json
import os
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from chiasm.errors import ChiasmError
from chiasm.storage.durability import flush_names
from chiasm.text.language_codes import codes_agree, standard_code

LOG = "corrections.jsonl"
LOG_LOCK = "corrections.lock"

#: The codes of a source and a target language, where they are known.
Languages = tuple[str | None, str | None]


def pairs_conflict(one: Languages, other: Languages) -> bool:
    """Say whether a side has a code in both pairs, and the two disagree."""
    sides = zip(map(standard_code, one), map(standard_code, other), strict=True)
    return any(ours and theirs and not codes_agree(ours, theirs) for ours, theirs in sides)


def name_of_pair(languages: Languages) -> str:
    return " → ".join(code or "?" for code in languages)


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
    languages: Languages = (None, None)
    #: Tells the model that made the tokens from others. Earlier releases wrote none.
    model: str = ""


@dataclass(frozen=True)
class Undo:
    id: int
    key: str | None = None  # earlier releases wrote none


def _key(correction: Correction) -> str:
    return blake2b(json.dumps(correction).encode(), digest_size=8).hexdigest()


def _encoded(entry: LinkedCorrection | Undo) -> bytes:
    fields: dict[str, object]
    if isinstance(entry, Undo):
        fields = {"undo": entry.id, "key": entry.key}
    else:
        source, target, links = entry.pair
        fields = entry.correction._asdict() | {"languages": entry.languages, "model": entry.model}
        fields |= {"tokens": [source, target], "links": links}
    return f"{json.dumps(fields, ensure_ascii=False)}\n".encode()


def _objects(line: bytes, errors: str = "strict") -> Iterator[Any]:
    """Yield a line's JSON values. It has two where a log without its last newline was joined."""
    rest = line.decode(errors=errors)
    while rest := rest.lstrip("\ufeff \t\r\n"):
        fields, end = json.JSONDecoder().raw_decode(rest)
        yield fields
        rest = rest[end:]


def _is_torn(last_line: bytes) -> bool:
    """Say whether a line without a newline was cut short, and not saved so by an editor."""
    try:
        return next(_objects(last_line, "replace"), None) is None
    except (RecursionError, ValueError):
        return not last_line.rstrip().endswith((b"]]}", b"[]}"))


def _lines(content: bytes) -> list[bytes]:
    *whole, last = content.split(b"\n")
    return [line + b"\n" for line in whole] + ([] if _is_torn(last) else [last])


def _decoded(fields: Any) -> LinkedCorrection | Undo:
    if "undo" in fields:
        return Undo(int(fields["undo"]), str(fields["key"]) if fields.get("key") else None)
    source, target = (tuple(map(str, side)) for side in fields["tokens"])
    links = tuple((int(i), int(j)) for i, j in fields["links"])
    if not all(0 <= i < len(source) and 0 <= j < len(target) for i, j in links):
        raise ValueError("a link has no word")
    correction = Correction(int(fields["id"]), str(fields["source"]), str(fields["target"]))
    # JSON can spell half of a surrogate pair, which this refuses.
    "".join([correction.source, correction.target, *source, *target]).encode()
    ours, theirs = (str(code) if code else None for code in fields.get("languages", (None, None)))
    pair = LinkedPair(source, target, links)
    return LinkedCorrection(correction, pair, (ours, theirs), str(fields.get("model", "")))


class CorrectionLog:
    """One reader's view of the log. It is not safe to share between threads.

    It passes over corrections of other `languages`, and those whose keys are `set_aside`.
    """

    def __init__(
        self, folder: Path, languages: Languages = (None, None), set_aside: Container[str] = ()
    ) -> None:
        self._path = folder.absolute() / LOG
        self._languages, self._set_aside = languages, set_aside
        self._start_over()

    def _start_over(self) -> None:
        #: Those not undone, by id, the oldest first.
        self.in_force: dict[int, LinkedCorrection] = {}
        #: Those not undone that training has set aside, by id.
        self.overruled: dict[int, Correction] = {}
        self.last_id = 0
        self._keys: dict[int, str] = {}  # by id, of every correction read
        self._ids: dict[str, int] = {}  # by key
        self._latest: dict[int, int] = {}  # by written id: the id of the last line to have it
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
        entries = [entry for number, line in numbered for entry in self._entries(line, number)]
        gone = [] if continues else list(self.in_force.values())
        if not continues:
            self._start_over()
        come: dict[int, LinkedCorrection] = {}
        for entry in entries:
            if isinstance(entry, Undo):
                id = self._ids.get(entry.key) if entry.key else self._latest.get(entry.id)
                if id is not None and id in self.in_force:
                    undone = self.in_force.pop(id)
                    if come.pop(id, None) is None:
                        gone.append(undone)
                elif id is not None:
                    self.overruled.pop(id, None)
            elif new := self._admitted(entry):
                self.in_force[new.correction.id] = come[new.correction.id] = new
        self._offset += sum(map(len, lines))
        self._line_count += sum(line.endswith(b"\n") for line in lines)
        for line in lines:  # a newline alone is too little to know the file by
            self._last_line = line if line.strip() else self._last_line + line
        self._stamp = stamp
        return gone, list(come.values())

    def _admitted(self, entry: LinkedCorrection) -> LinkedCorrection | None:
        """Give a correction an id of its own. Return it if it is new, and answers."""
        key, written = _key(entry.correction), entry.correction.id
        if key in self._ids:
            self._latest[written] = self._ids[key]
            return None
        id = self.last_id + 1 if written in self._keys else written
        self._keys[id], self._ids[key], self._latest[written] = key, id, id
        self.last_id = max(self.last_id, id)
        if pairs_conflict(entry.languages, self._languages):
            return None
        correction = entry.correction._replace(id=id)
        if key in self._set_aside:
            self.overruled[id] = correction
            return None
        return replace(entry, correction=correction)

    def key_of(self, id: int) -> str:
        return self._keys[id]

    def _new_lines(self) -> tuple[bool, list[bytes]]:
        """Return whether the file goes on from what was read, and its new lines or else all."""
        with self._path.open("rb") as file:
            file.seek(self._offset - len(self._last_line))
            continues = file.read(len(self._last_line)) == self._last_line
            if not continues:
                file.seek(0)
            return continues, _lines(file.read())

    def _entries(self, line: bytes, number: int) -> list[LinkedCorrection | Undo]:
        try:
            return list(map(_decoded, _objects(line)))
        except (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError):
            raise ChiasmError(
                f"{self._path}, line {number}: this correction is damaged. Delete the line."
            ) from None

    def verify(self) -> None:
        """Read the whole log afresh. The error names every damaged line, one to a line."""
        faults = []
        try:
            lines = _lines(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise self._unreadable(error) from None
        for number, line in enumerate(lines, 1):
            try:
                self._entries(line, number)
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

    def entry_for(
        self, source: str, target: str, pair: LinkedPair, model: str = ""
    ) -> LinkedCorrection:
        """Return a new entry, or the newest if it says the same, as after a killed command."""
        newest = next(reversed(self.in_force.values()), None)
        if (
            newest is not None
            and (newest.correction.source, newest.correction.target) == (source, target)
            and (newest.pair.source, newest.pair.target) == (pair.source, pair.target)
        ):
            return newest
        return LinkedCorrection(
            Correction(self.last_id + 1, source, target), pair, self._languages, model
        )

    def append(self, entry: LinkedCorrection | Undo) -> None:
        """Write an entry durably. The caller holds the lock, and has caught up since taking it.

        A correction that the log has already is only flushed: its writer may not have got that far.
        """
        is_new = isinstance(entry, Undo) or entry.correction.id not in self.in_force
        if isinstance(entry, Undo):
            entry = replace(entry, key=self._keys.get(entry.id))
        with self._path.open("ab") as file:
            file.truncate(self._offset)
            if self._last_line and not self._last_line.endswith(b"\n"):
                file.write(b"\n")
            if is_new:
                file.write(_encoded(entry))
            file.flush()
            os.fsync(file.fileno())
        if self._line_count <= 1:
            flush_names(self._path.parent)
