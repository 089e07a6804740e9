"""What to translate and where to put it, and the account that the user gets of the work."""

import logging
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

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

    def add(self, result: Translation) -> None:
        self.origins[result.origin] += 1
        self.left_out += result.left_out_count

    def __str__(self) -> str:
        return (
            f"Segments: {self.origins['decoder']:,} translated, {self.origins['memory']:,} from "
            f"the memory, {self.origins['learned']:,} from corrections."
        )

    def warn(self) -> None:
        if self.left_out:
            _LOGGER.warning(
                f"Unknown words in the source's script were left out ({self.left_out:,}). "
                "--keep-unknown copies them."
            )


@dataclass(frozen=True)
class Job:
    """One file to translate. `None` is standard input or output; `output` may be `file` itself."""

    drafter: Drafter
    file: Path | None
    output: Path | None
    encoding: str
    threads: int
    # The next two are for the format `lines` alone.
    nbest: int | None = None
    trees: str | None = None
    threshold: Threshold = field(default_factory=Threshold)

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
