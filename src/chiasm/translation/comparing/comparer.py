"""The `Comparer` of the checks, made from a model's linked pairs.

It counts them itself, and so needs no part that an older model, or one of another system, lacks.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from typing_extensions import Self

from chiasm.checks.comparison import Comparison
from chiasm.formats.unit import Unit
from chiasm.model.model import Examples, Model, Sides
from chiasm.text.markup.masking import mode_of
from chiasm.translation.comparing.lengths import Lengths
from chiasm.translation.comparing.stem_links import StemLinks, Stems
from chiasm.translation.comparing.terms import UsualTerms
from chiasm.translation.comparing.words import tokens_of

Patterns = tuple[re.Pattern[str], ...]

#: A larger memory is sampled evenly, which bounds the time to start.
_MOST_PAIRS = 200_000
_CACHED_PAIRS = 1 << 12


class LinkComparer:
    """Make one for a model, and use it for many pairs. It is safe to share between threads."""

    def __init__(self, sides: Sides, examples: Examples, patterns: Patterns) -> None:
        self._sides, self._patterns = sides, patterns
        source, target = Stems(sides.source, examples.source), Stems(sides.target, examples.target)
        rows = np.repeat(np.arange(len(examples.links)), np.diff(examples.links.starts))
        here = examples.source.starts[rows] + examples.links.links["source"]
        there = examples.target.starts[rows] + examples.links.links["target"]
        self._forward = StemLinks(source, target, here, there)
        self._backward = StemLinks(target, source, there, here)
        self._terms = UsualTerms(sides, examples, target, here, there)
        self._lengths = Lengths(source, target)
        self._compared = lru_cache(_CACHED_PAIRS)(self._compare)

    @classmethod
    def of(cls, model: Model, patterns: Sequence[re.Pattern[str]] = ()) -> Self | None:
        """Return None for a model without links, or whose links join characters."""
        sides = Sides(model.source, model.target)
        if model.examples is None or any(mode_of(side.language) == "char" for side in sides):
            return None
        kept = model.examples
        rows = np.arange(0, len(kept.source), 1 + len(kept.source) // _MOST_PAIRS)
        examples = Examples(
            source=kept.source.select(rows),
            target=kept.target.select(rows),
            links=kept.links.unpacked().select(rows),
            lines=kept.lines[rows],
        )
        return cls(sides, examples, tuple(patterns)) if len(examples.links.links) else None

    def compare(self, unit: Unit) -> Comparison:
        return self._compared(unit.source, unit.target, self._patterns + unit.patterns)

    def _compare(self, source: str, target: str, patterns: Patterns) -> Comparison:
        ours = tokens_of(self._sides.source.language, source, patterns)
        theirs = tokens_of(self._sides.target.language, target, patterns)
        if [token.letters for token in ours] == [token.letters for token in theirs]:
            return Comparison((), (), (), 0.0, 1.0)  # a copy is another check's matter
        forward, backward = self._forward.weigh(ours, theirs), self._backward.weigh(theirs, ours)
        departures = self._terms.departures(
            list(zip(ours, forward, strict=True)), list(zip(theirs, backward, strict=True))
        )
        return Comparison(forward, backward, list(departures), *self._lengths.compare(ours, theirs))
