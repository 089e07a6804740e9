"""The hidden record beside a target, which tells our drafts from the work of people.

`.de.json.chiasm` has a line for each unit of `de.json`, in that file's order:

    draft 5d41402abc 7d793037a0 menu/open

That is a mark, digests of the source and of the translation, and the unit's id. A document has one
line, for all of it. Each line stands alone, an id may have several, and other lines are passed
over. So the record merges as its target does, and works even with git's conflict markers in it.
Whatever it does not vouch for is a person's, so losing it loses no translation.
"""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, cast
from unicodedata import normalize

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.file import File
from chiasm.formats.unit import State, Unit
from chiasm.storage.output import check_writable, hidden_beside, is_device, text_output
from chiasm.text.reading import read_bytes

#: `draft` is ours. `kept` is a person's, and so is `stale`, which has been reported as such.
#: `whole` is a file that we wrote all of.
Mark = Literal["draft", "kept", "stale", "whole"]

_HEADER = (
    "# Tells chiasm's drafts from people's translations. Commit it with the file that it names.\n"
    "# To approve a draft or a stale translation as it is, delete its line.\n"
)
_LINE = re.compile(r"(?m)^(draft|kept|stale|whole) (\S+) (\w+) ?(.*?)[ \t\r]*$")
_ORIGIN = re.compile(r"(?m)^from (.+?)\r?$")
_LONGEST_KEY = 60


class Line(NamedTuple):
    mark: Mark
    source: str
    target: str
    key: str = ""


@dataclass(frozen=True)
class Record:
    lines: tuple[Line, ...] = ()
    #: The file that the target was translated from.
    origin: Path | None = None

    @classmethod
    def of(cls, target: Path) -> Self:
        """Read a file's record, which is empty if there is none."""
        target = target.resolve()
        path = hidden_beside(target, ".chiasm")
        text = read_bytes(path).decode("utf-8-sig", "replace") if path.is_file() else ""
        origin = _ORIGIN.search(text.replace("\0", ""))
        lines = tuple(Line(cast(Mark, mark), *rest) for mark, *rest in _LINE.findall(text))
        source = Path(os.path.normpath(target.parent / origin[1])) if origin else None
        return cls(lines, source)

    def save(self, target: Path) -> None:
        """Write it beside a file, with that file's permissions, unless it is there already."""
        if is_device(target) or self == Record.of(target):
            return
        target = target.resolve()
        with text_output(hidden_beside(target, ".chiasm"), like=target) as out:
            out.write(_HEADER)
            if self.origin and self.origin.anchor == target.anchor:
                relative = Path(os.path.relpath(self.origin, target.parent))
                out.write(f"from {_printable(relative.as_posix())}\n")
            out.writelines(" ".join(line).rstrip() + "\n" for line in self.lines)

    def vouches_for(self, content: bytes) -> bool:
        """Tell whether we wrote just these bytes as the target."""
        return whole_line(content) in self.lines

    def drafts_in(self, file: File) -> set[str]:
        """Return the ids of our drafts that nobody has changed or approved."""
        ours = {(line.key, line.target) for line in self.lines if line.mark == "draft"}
        found = file.translations.items() if ours else ()
        ids = {id for id, text in found if (_key(id), _digest(text)) in ours}
        if file.marks_drafts and ids:
            ids &= {unit.id for unit in file.units if unit.state is State.UNREVIEWED}
        return ids

    def judged(self, file: File) -> list[Unit]:
        """Return the units of a file with both languages, with our drafts and stale ones marked."""
        drafts, by_key = self.drafts_in(file), self._by_key()

        def state(unit: Unit) -> State:
            if unit.state in (State.EMPTY, State.LOCKED):
                return unit.state
            if unit.id in drafts:
                return State.OUR_DRAFT
            if not file.has_source_apart or not (lines := by_key.get(_key(unit.id))):
                return unit.state
            digests = _digest(unit.source), _digest(file.translations[unit.id])
            if _stale_since(lines, *digests):
                return State.STALE
            return State.REVIEWED if unit.state is State.STALE else unit.state

        return [replace(unit, state=state(unit)) for unit in file.units] if by_key else file.units

    def outdated(self, units: Iterable[Unit]) -> set[str]:
        """Return the ids of those of our drafts that were made from another source."""
        made = {(line.key, line.source) for line in self.lines if line.mark == "draft"}
        ours = (unit for unit in units if unit.state is State.OUR_DRAFT)
        return {unit.id for unit in ours if (_key(unit.id), _digest(unit.source)) not in made}

    def moved(self, file: File) -> Iterator[Unit]:
        """Yield each unit whose source a person has translated under a key that is now gone."""
        live = {unit.id for unit in file.units}
        left = {(_key(i), _digest(t)): t for i, t in file.translations.items() if i not in live}
        kept = (line for line in self.lines if line.mark == "kept")
        texts = {line.source: left.get((line.key, line.target)) for line in kept}
        for unit in file.units if left else ():
            if unit.state is State.EMPTY and (text := texts.get(_digest(unit.source))):
                yield replace(unit, target=text, state=State.REVIEWED)

    def lines_for(
        self, file: File, drafts: Collection[str], stale: Collection[str]
    ) -> tuple[Line, ...]:
        """Return the new lines for a file with both languages, given the ids of these two kinds.

        A draft that could not follow its source is of both.
        People's translations are listed only where a source can change apart from them.
        If the file holds other languages too, their lines stay.
        """
        lines, by_key = [], self._by_key()
        for unit in file.units:
            key, text = _key(unit.id), file.translations.get(unit.id)
            if not text or not (unit.id in drafts or file.has_source_apart):
                continue
            source, target = _digest(unit.source), _digest(text)
            if unit.id in drafts:
                lines.append(Line("draft", "unknown" if unit.id in stale else source, target, key))
            elif unit.id in stale:
                earlier = _stale_since(by_key.get(key, []), source, target)
                lines.append(Line("stale", earlier or "unknown", target, key))
            elif unit.state is not State.LOCKED:
                lines.append(Line("kept", source, target, key))
        if file.id_prefix:
            lines += (line for line in self.lines if not line.key.startswith(file.id_prefix))
            lines.sort(key=lambda line: line.key.partition("/")[0])
        return tuple(lines)

    def _by_key(self) -> dict[str, list[Line]]:
        by_key = defaultdict(list)
        for line in self.lines:
            by_key[line.key].append(line)
        return by_key


def _stale_since(lines: list[Line], source: str, target: str) -> str | None:
    """Return the digest of the source that a person translated, if it is no longer the source.

    If both texts have changed, a translator has followed the source. But an edit to our draft was
    made to the source of that draft, as the source changes only after its review.
    """
    if any(line.source == source for line in lines):
        return None
    return next((own.source for own in lines if own.target == target or own.mark == "draft"), None)


def whole_line(content: bytes) -> Line:
    """Return the line for a file that we wrote all of. Git may change its line ends."""
    return Line("whole", "-", hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16])


def merged_line(content: bytes) -> Line:
    """Return the line for a file that we wrote all of, but from a person's translations."""
    return whole_line(content)._replace(mark="kept")


def check_replaceable(path: Path, source: bytes | None = None) -> None:
    """Refuse to replace a file that may hold a person's work. A copy of `source` holds none."""
    if not path.is_file() or not path.stat().st_size:
        return
    record, content = Record.of(path), read_bytes(path)
    if content != source and not record.vouches_for(content):
        cause = "was edited after chiasm wrote it" if record.lines else "was not written by chiasm"
        cause = "holds a reviewer's work" if merged_line(content) in record.lines else cause
        raise ChiasmError(
            f"{path} {cause}, and so is not replaced. Choose another name, or give --overwrite."
        )


@contextmanager
def guarding(path: Path | None, overwrite: bool) -> Iterator[None]:
    """Refuse to replace a person's file, and record as ours what the block writes in its place."""
    check_writable(path)
    if path and not overwrite:
        check_replaceable(path)
    yield
    if path and path.is_file():
        Record((whole_line(read_bytes(path)),)).save(path)


def _digest(text: str) -> str:
    """Editors and git change line ends and compose accents, and neither is an edit."""
    plain = normalize("NFC", text).replace("\r\n", "\n")
    return hashlib.sha256(plain.encode("utf-8", "surrogatepass")).hexdigest()[:10]


def _key(id: str) -> str:
    """Spell an id for one line. A long or odd one ends in its digest, and so stays unique."""
    shown = _printable(id[:_LONGEST_KEY]).strip()
    return id if shown == id else f"{shown}… {_digest(id)}"


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
