"""What to translate and where to put it, and the account that the user gets of the work."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from chiasm.execution.progress import Advance, progress
from chiasm.formats.unit import Unit
from chiasm.jobs.drafting import Threshold
from chiasm.jobs.fill.route import Route
from chiasm.translation.decoding.source import LONGEST_SENTENCE
from chiasm.translation.drafts import Drafter
from chiasm.translation.result import Translation

_LOGGER = logging.getLogger("chiasm")


@dataclass
class Tally:
    origins: Counter[str] = field(default_factory=Counter)
    #: The engine's replies that were not used, by cause.
    refusals: Counter[str] = field(default_factory=Counter)
    left_out: int = 0
    #: The next three count the units of keyed and bilingual files, with a plural's forms as one.
    filled: int = 0
    left_alone: int = 0
    stale: int = 0

    def add(self, result: Translation) -> None:
        self.origins[result.origin] += 1
        self.refusals.update([result.refusal] if result.refusal else [])
        self.left_out += result.left_out_count

    def add_units(self, units: Sequence[Unit], filled: Collection[str]) -> None:
        """Count a file's units, given the ids of those that were filled."""
        done = {u.message_id for u in units if u.id in filled and not u.is_verbatim}
        self.filled += len(done)
        self.left_alone += len({unit.message_id for unit in units} - done)

    def __str__(self) -> str:
        stale = f", of which {self.stale:,} stale" * (self.stale > 0)
        units = f"Units: {self.filled:,} filled, {self.left_alone:,} left alone{stale}. "
        engine = f"{self.origins['engine']:,} from the engine, " * (self.origins["engine"] > 0)
        return (
            f"{units * (self.filled + self.left_alone > 0)}"
            f"Segments: {engine}{self.origins['decoder']:,} translated, "
            f"{self.origins['memory']:,} from the memory, "
            f"{self.origins['learned']:,} from corrections."
        )

    def warn_of_refusals(self, place: str = "") -> None:
        if self.refusals:
            causes = ", ".join(f"{n:,} {cause}" for cause, n in self.refusals.most_common())
            _LOGGER.warning(
                f"{place}Replies of the engine that were not used: {self.refusals.total():,} "
                f"({causes}). Those drafts are the decoder's."
            )

    def warn(self) -> None:
        self.warn_of_refusals()
        if self.left_out:
            _LOGGER.warning(
                f"Unknown words in the source's script were left out ({self.left_out:,}). "
                "--keep-unknown copies them."
            )


@dataclass(frozen=True, kw_only=True)
class Job(Route):
    """A file or folder to translate, and what translates it."""

    drafter: Drafter
    threads: int = 1
    # The next two are for the format `lines` alone.
    nbest: int | None = None
    trees: str | None = None
    threshold: Threshold = field(default_factory=Threshold)
    tally: Tally = field(default_factory=Tally)

    def check_length(self, line: str, number: int) -> None:
        """Refuse a sentence of too many words now, and not after all those before it."""
        if len(line) > LONGEST_SENTENCE and not self.drafter.has_match(line):
            self.drafter.line_decoder().read([line], number)


def progress_bar(total: int) -> AbstractContextManager[Advance]:
    return progress("Translating", total) if total else nullcontext(lambda _: None)
