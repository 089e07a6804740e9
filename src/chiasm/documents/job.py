"""What to translate and where to put it, and the account that the user gets of the work."""

import logging
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from operator import add
from pathlib import Path

from chiasm.documents.document import UnitCounts
from chiasm.documents.draft import Threshold
from chiasm.execution.progress import Advance, progress
from chiasm.translation.drafts import Drafter
from chiasm.translation.result import Translation
from chiasm.translation.source import LONGEST_SENTENCE

_LOGGER = logging.getLogger("chiasm")


@dataclass
class Tally:
    origins: Counter[str] = field(default_factory=Counter)
    left_out: int = 0
    units: UnitCounts | None = None  # of files that hold both sources and targets

    def add(self, result: Translation) -> None:
        self.origins[result.origin] += 1
        self.left_out += result.left_out_count

    def add_units(self, units: UnitCounts | None) -> None:
        if units:
            self.units = UnitCounts(*map(add, units, self.units or (0, 0)))

    def __str__(self) -> str:
        units = "Units: {:,} filled, {:,} left alone. ".format(*self.units) if self.units else ""
        return (
            f"{units}Segments: {self.origins['decoder']:,} translated, "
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
    #: Whether translations that nobody has reviewed are replaced.
    redraft: bool = False
    tally: Tally = field(default_factory=Tally)

    @property
    def name(self) -> str:
        return str(self.file or "standard input")

    @property
    def languages(self) -> tuple[str | None, str | None]:
        return self.drafter.model.source.language.code, self.drafter.model.target.language.code

    def check_length(self, line: str, number: int) -> None:
        """Refuse a sentence of too many words now, and not after all those before it."""
        if len(line) > LONGEST_SENTENCE and not self.drafter.has_match(line):
            self.drafter.engine().read([line], number)


def progress_bar(total: int) -> AbstractContextManager[Advance]:
    return progress("Translating", total) if total else nullcontext(lambda _: None)
