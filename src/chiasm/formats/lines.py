"""A sentence on each line, as units. Translating streams such a file; a review needs it whole."""

import re
from collections.abc import Collection, Iterator

from typing_extensions import Self

from chiasm.formats.decoding import decode
from chiasm.formats.file import File, ReadOptions, Targets
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.unit import Unit

#: A match in the memory may hold one, and so may the draft of a line with a lone CR.
LINE_BREAK = re.compile(r"\r\n?|\n")


class LinesFile(File):
    """Unlike other formats, it leaves a line empty that has no target."""

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        text = decode(content, name, options.encoding).text.removeprefix("\ufeff")
        check_line_ends(text, name)
        self._lines = text.removesuffix("\n").split("\n") if text else []

    def _read_units(self) -> Iterator[Unit]:
        for number, line in enumerate(self._lines, 1):
            if line.strip():
                yield Unit(line.strip(" \t\r\ufeff"), id=str(number), file=self.name, line=number)

    def with_targets(self, targets: Targets) -> Self:
        return type(self)(self._rewritten(targets), self.name, ReadOptions())

    def _rewritten(self, targets: Targets) -> bytes:
        texts = (str(targets.get(str(number + 1), "")) for number in range(len(self._lines)))
        return "".join(LINE_BREAK.sub(" ", text) + "\n" for text in texts).encode()

    def _outline(self, written: Collection[str]) -> object:
        return len(self._lines)
