"""Forced decoding: the best derivation of a given target."""

from functools import partial
from unicodedata import normalize

import numpy as np
from rapidfuzz.distance import Levenshtein

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import starts_of
from chiasm.search.constrained.search import TooAmbiguous
from chiasm.search.hypotheses import Hypotheses
from chiasm.text.corpus import Links
from chiasm.text.tokenizer import as_letters
from chiasm.translation.constrained.request import Request, written
from chiasm.translation.decoding.batch import SentenceBatch, letters_of
from chiasm.translation.decoding.searching import Searched
from chiasm.translation.decoding.segment import Constraints
from chiasm.translation.decoding.source import check_length
from chiasm.translation.result import Translation

#: Of a list's hypotheses, only so many with the nearest letters are written out and compared.
_NEAREST = 12
_ROUNDING = 1e-6


def is_same_text(one: str, other: str) -> bool:
    return normalize("NFC", one).split() == normalize("NFC", other).split()


def force(request: Request, constraints: Constraints) -> Translation | None:
    """Return the best derivation that is written as the typed text, if there is any."""
    searchers, batch = request.line_decoder.searchers, request.batch(constraints)
    dictation = request.dictation(batch, request.typed, constraints)
    check_length(dictation.typed, "The target")
    find = partial(_best_with_text, request, batch, as_letters(dictation.typed.tokens))
    # A reranker may judge a translation by its rivals, and writing out may mend a derivation.
    free = searchers(batch.numbered, request.line_decoder.list_size(1))
    results = [find(free)]
    try:
        for lattice in dictation.whole():
            if (forced := searchers.within(batch.numbered, lattice, 1)) is None:
                break
            if find(forced):
                results.append(find(_with_hypothesis(*free, *forced)))
                break
    except TooAmbiguous:
        if not any(results):
            raise ChiasmError(
                "The source and the target repeat themselves so much that they fit each other in "
                "too many ways to search. Force a shorter pair, such as one sentence at a time."
            ) from None
    return max(filter(None, results), key=lambda result: result.score, default=None)


def _best_with_text(
    request: Request, batch: SentenceBatch, letters: str, searched: Searched
) -> Translation | None:
    """Rerank a list, and return its best that is written as the typed text."""
    ranked = request.line_decoder.rerank(batch, *searched, len(searched[0].scores))
    spelt = (letters_of(batch.targets, words.tolist()) for words in ranked.words)
    distances = [Levenshtein.distance(letters, own) for own in spelt]
    rows = np.sort(np.argsort(distances, kind="stable")[:_NEAREST])
    results = written(request.line_decoder, batch, ranked.select(rows, np.array([len(rows)])))
    return next((result for result in results if is_same_text(result.text, request.typed)), None)


def _with_hypothesis(
    found: Hypotheses, links: Links | None, new: Hypotheses, new_links: Links | None
) -> Searched:
    """Put one more into a list, in place of any worse derivation of the same words."""
    is_same = np.array([np.array_equal(words, new.words[0]) for words in found.words])
    if (found.scores[is_same] >= new.scores[0] - _ROUNDING).any():
        return found, links
    joined, rows = found.followed_by(new), np.flatnonzero([*~is_same, True])
    rows = rows[np.argsort(-joined.scores[rows], kind="stable")]
    if links is not None and new_links is not None:
        sizes = np.concatenate([np.diff(links.starts), np.diff(new_links.starts)])
        both = np.concatenate([links.links, new_links.links])
        links = Links(links=both, starts=starts_of(sizes)).select(rows)
    return joined.select(rows, np.array([len(rows)])), links
