"""What an aligner has learned of which word translates which, as plain records."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chiasm.alignment.best.tables import AlignerTables
from chiasm.alignment.bitext import NULL_WORD
from chiasm.alignment.textbook.lexicon import LikelyPairs


class WordPair(NamedTuple):
    """`None` stands for the empty word, NULL, which explains the words that have no link."""

    source: str | None
    target: str | None
    p_target_given_source: float
    p_source_given_target: float


def _ranked(pairs: Iterator[WordPair]) -> list[WordPair]:
    return sorted(pairs, key=lambda p: (p.source or "", -p.p_target_given_source, p.target or ""))


def pairs_of_lexicons(
    forward: LikelyPairs, reverse: LikelyPairs, sources: Sequence[str], targets: Sequence[str]
) -> list[WordPair]:
    """Join the translation tables of a textbook model's two directions."""
    onward = {(source, target): p for source, target, p in forward.rows()}
    back = {(source, target): p for target, source, p in reverse.rows()}
    return _ranked(
        WordPair(
            None if source == NULL_WORD else sources[source],
            None if target == NULL_WORD else targets[target],
            onward.get((source, target), 0.0),
            back.get((source, target), 0.0),
        )
        for source, target in onward | back
    )


def pairs_of_tables(tables: AlignerTables) -> list[WordPair]:
    """Divide the expected links of `best` between two whole words by all of either word's."""
    whole = tables.levels[-1]
    counts, words = whole.counts, whole.stems.words()
    sources = np.repeat(np.arange(len(words)), np.diff(counts.starts))
    targets, links = counts.links["target"], counts.links["links"].astype(np.float64)
    return _ranked(
        map(
            WordPair,
            map(words.__getitem__, sources.tolist()),
            map(words.__getitem__, targets.tolist()),
            (links / np.bincount(sources, links)[sources]).tolist(),
            (links / np.bincount(targets, links)[targets]).tolist(),
        )
    )
