"""The rules of a whole batch of sentences, as flat arrays."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Array, Int64s
from chiasm.model.rules import WrittenRule
from chiasm.text.corpus import Links, Sentences


@dataclass(frozen=True)
class RuleArrays:
    """A row for each rule. A symbol is a place in `words`, or `-k` for the k-th gap."""

    owners: Int64s  # the sentence that each is offered for
    words: Sequence[str]
    sources: Sentences
    targets: Sentences
    links: Links
    feature_names: Sequence[str]
    features: Array  # by rule and feature
    #: Spells out a row. It is called only for the rules that somebody reads.
    written: Callable[[int], WrittenRule]
    #: The rows of the rules that are `is_copy`.
    copies: Sequence[int] = ()

    @classmethod
    def of(cls, rules: Sequence[WrittenRule], owners: Sequence[int]) -> Self:
        ids: dict[str, int] = defaultdict(count().__next__)
        sources, targets = (
            Sentences.from_lists(
                [ids[s] if isinstance(s, str) else -s for s in side] for side in sides
            )
            for sides in ([rule.source for rule in rules], [rule.target for rule in rules])
        )
        names = list({name: None for rule in rules for name in rule.features})
        features = np.array([[rule.features.get(name, 0.0) for name in names] for rule in rules])
        links = Links.from_lists(rule.links for rule in rules)
        rows = np.array(owners, np.int64)
        copies = [row for row, rule in enumerate(rules) if rule.is_copy]
        return cls(
            rows, list(ids), sources, targets, links, names, features, rules.__getitem__, copies
        )

    def __len__(self) -> int:
        return len(self.owners)


def spelt_side(symbols: Array, words: Sequence[str]) -> tuple[str | int, ...]:
    """Return a side as a `WrittenRule` has it."""
    return tuple([words[symbol] if symbol >= 0 else -symbol for symbol in symbols.tolist()])
