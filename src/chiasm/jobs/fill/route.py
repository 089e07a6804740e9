"""A source, and where its translation goes. It needs no model."""

import os
import sys
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from chiasm.formats.file import ReadOptions


@dataclass(frozen=True)
class Route:
    """`None` is standard input or output. The two paths may be equal."""

    file: Path | None
    output: Path | None
    #: The codes of the source and of the target, where they are known.
    languages: tuple[str | None, str | None]
    _: KW_ONLY
    encoding: str = "utf-8"
    #: Whether stale translations are replaced, and those that nobody has reviewed.
    redraft: bool = False
    #: Whether an output that cannot be updated is replaced, though it may be a person's.
    overwrite: bool = False
    #: The user's `--format`.
    format_name: str | None = None
    #: Whether the file is one of a folder's, so that the user has named neither it nor its output.
    is_in_folder: bool = False
    #: What follows `#` in the links of that folder's Markdown.
    linked_fragments: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return str(self.file or "standard input")

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.encoding, *self.languages, self.linked_fragments)

    @property
    def is_in_place(self) -> bool:
        """Whether the output is the input, and was named as such, not reached through a link."""
        with suppress(OSError, ValueError):  # there is no output yet, or no standard input
            if self.output and self.file:
                names = {Path(os.path.abspath(p)) for p in (self.file, self.output)}  # noqa: PTH100
                return len(names) == 1 and self.file.samefile(self.output)
            if self.output:
                return os.path.samestat(os.fstat(sys.stdin.fileno()), self.output.stat())
        return False
