"""What the formats of prose share: their units are passages, known only by their numbers."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Generic, TypeVar

from typing_extensions import Self

from chiasm.formats.decoding import decode
from chiasm.formats.file import File, ReadOptions, Targets
from chiasm.formats.passages import Passages
from chiasm.formats.segments import collapsed
from chiasm.formats.unit import Unit

Template = TypeVar("Template")


class Document(File, Generic[Template]):
    """A unit stays as it was typed if its target is empty, or is its source but for blanks."""

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        #: By id, the latest target that was accepted and its spelling, which `write` will need.
        self._accepted: dict[str, tuple[str, str]] = {}

    @abstractmethod
    def _read_template(self, passages: Passages) -> Template:
        """Add the file's passages, and return its text with their marks."""

    @abstractmethod
    def _encoded(self, template: Template, fill: Callable[[str], str]) -> bytes:
        """Return the file's content, with `fill` to replace the marks."""

    @cached_property
    def _reading(self) -> tuple[Passages, Template]:
        passages = Passages()
        return passages, self._read_template(passages)

    def _read_units(self) -> Iterator[Unit]:
        for number, passage in enumerate(self._reading[0], 1):
            yield Unit(passage.source, id=str(number), file=self.name, line=passage.line)

    def accepts(self, id: str, target: str) -> bool:
        return self._spelling(id, target) is not None

    def _spelling(self, id: str, target: str) -> str | None:
        """Return the target's template: empty if nothing changes, and None if it does not fit."""
        if (accepted := self._accepted.get(id)) and accepted[0] == target:
            return accepted[1]
        passage, text = self._reading[0][int(id) - 1], target.replace("\0", "")
        stays = collapsed(text) in ("", collapsed(passage.source))
        if (spelling := "" if stays else passage.spell(text)) is not None:
            self._accepted[id] = target, spelling
        return spelling

    def _rewritten(self, targets: Targets) -> bytes:
        spellings = {}
        for id, target in targets.items():
            if (spelling := self._spelling(id, str(target))) is None:
                raise self._misfit(id)
            if spelling:
                spellings[int(id) - 1] = spelling
        if not spellings:
            return self.content
        passages, template = self._reading
        return self._encoded(template, lambda text: passages.filled(text, spellings))


class Utf8Document(Document[str]):
    """One that is read in any encoding, and is UTF-8 once it has changed."""

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        text, encoding, _ = decode(content, name, options.encoding)
        #: UTF-8 needs no byte order mark, so it gets none that it did not have.
        self._text = text if encoding == "utf-8" else text.removeprefix("\ufeff")

    def _encoded(self, template: str, fill: Callable[[str], str]) -> bytes:
        return fill(template).encode()

    def _reread(self, content: bytes) -> Self:
        return type(self)(content, self.name, replace(self.options, encoding="utf-8"))
