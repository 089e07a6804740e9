"""What to translate and where to put it, and the account that the user gets of the work."""

import logging
import os
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from chiasm.execution.progress import Advance, progress
from chiasm.formats.file import ReadOptions
from chiasm.formats.unit import Unit
from chiasm.jobs.drafting import Threshold
from chiasm.translation.decoding.source import LONGEST_SENTENCE
from chiasm.translation.drafts import Drafter
from chiasm.translation.result import Translation

_LOGGER = logging.getLogger("chiasm")


@dataclass
class Tally:
    origins: Counter[str] = field(default_factory=Counter)
    left_out: int = 0
    #: The next three count the units of keyed and bilingual files, with a plural's forms as one.
    filled: int = 0
    left_alone: int = 0
    stale: int = 0

    def add(self, result: Translation) -> None:
        self.origins[result.origin] += 1
        self.left_out += result.left_out_count

    def add_units(self, units: Sequence[Unit], filled: Collection[str]) -> None:
        """Count a file's units, given the ids of those that were filled."""
        done = {u.group or u.id for u in units if u.id in filled and not u.is_verbatim}
        self.filled += len(done)
        self.left_alone += len({unit.group or unit.id for unit in units} - done)

    def __str__(self) -> str:
        stale = f", of which {self.stale:,} stale" * (self.stale > 0)
        units = f"Units: {self.filled:,} filled, {self.left_alone:,} left alone{stale}. "
        return (
            f"{units * (self.filled + self.left_alone > 0)}"
            f"Segments: {self.origins['decoder']:,} translated, "
            f"{self.origins['memory']:,} from the memory, "
            f"{self.origins['learned']:,} from corrections."
        )

    def warn(self) -> None:
        if self.left_out:
            _LOGGER.warning(
                f"Unknown words in the source's script were left out ({self.left_out:,}). "
                "--keep-unknown copies them."
            )


@dataclass(frozen=True)
class Job:
    """A file or folder to translate. `None` is standard input or output; the two may be equal."""

    drafter: Drafter
    file: Path | None
    output: Path | None
    encoding: str
    threads: int
    # The next two are for the format `lines` alone.
    nbest: int | None = None
    trees: str | None = None
    threshold: Threshold = field(default_factory=Threshold)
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
    tally: Tally = field(default_factory=Tally)

    @property
    def name(self) -> str:
        return str(self.file or "standard input")

    @property
    def languages(self) -> tuple[str | None, str | None]:
        return self.drafter.model.source.language.code, self.drafter.model.target.language.code

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.encoding, *self.languages, self.linked_fragments)

    @property
    def is_in_place(self) -> bool:
        """Whether the output is the input, and was named as such, not reached through a link."""
        with suppress(OSError, ValueError):  # there is no output yet, or no standard input
            if self.output and self.file:
                names = {os.path.abspath(p) for p in (self.file, self.output)}  # noqa: PTH100
                return len(names) == 1 and self.file.samefile(self.output)
            if self.output:
                return os.path.samestat(os.fstat(sys.stdin.fileno()), self.output.stat())
        return False

    def check_length(self, line: str, number: int) -> None:
        """Refuse a sentence of too many words now, and not after all those before it."""
        if len(line) > LONGEST_SENTENCE and not self.drafter.has_match(line):
            self.drafter.line_decoder().read([line], number)


def progress_bar(total: int) -> AbstractContextManager[Advance]:
    return progress("Translating", total) if total else nullcontext(lambda _: None)
