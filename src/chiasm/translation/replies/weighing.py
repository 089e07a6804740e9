"""The second opinion: how far to trust a reply, and when the grammar's own draft is the better.

Both are logistic functions of a few signals, like the confidence in the grammar's drafts.
"""

import math
from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from chiasm.checks.comparison import Comparison
from chiasm.model.model import Model
from chiasm.translation.confidence import fitted, probability
from chiasm.translation.result import Translation
from chiasm.translation.signals import Signal

Signals = Mapping[str, float]

#: Of the confidence in a reply.
_TRUST = {
    "reply_bias": Signal(0.0, 1.6),
    "reply_agreement": Signal(0.7, 2.0),
    "reply_is_same": Signal(0.25, 0.5),
    "reply_own_confidence": Signal(0.7, 0.5),
    "reply_like_match": Signal(0.35, 0.8),
    "reply_length": Signal(1.8, -0.2),
    "reply_support": Signal(0.8, 0.1),
}
#: Of the odds that the grammar's draft needs fewer edits.
_CHOICE = {
    "choice_bias": Signal(0.0, -1.0),
    "choice_own_confidence": Signal(0.7, 1.5),
    "choice_nearer_match": Signal(0.0, 1.0),
    "choice_support": Signal(0.0, 0.2),
}


def _support(comparison: Comparison | None) -> float:
    """Return the evidence of an average word that the pair is a translation."""
    words = len(comparison.source) + len(comparison.target) if comparison else 0
    return 2 * comparison.fit / words if comparison and words else 0.0


def signals_of(
    model: Model, text: str, own: Translation, comparisons: Sequence[Comparison | None]
) -> dict[str, float]:
    """Return the signals, less their typical values. `comparisons` are the reply's and `own`'s."""

    def like(one: str, other: str) -> float:
        bare = model.target.language.without_accelerator
        return Levenshtein.normalized_similarity(bare(one)[0].strip(), bare(other)[0].strip())

    def like_match(draft: str) -> float:
        return own.match.similarity * like(draft, own.match.target) if own.match else 0.0

    agreement = like(text, own.text)
    signals = {
        "reply_bias": 1.0,
        "reply_agreement": agreement,
        "reply_is_same": float(agreement == 1),
        "reply_own_confidence": own.confidence,
        "reply_like_match": like_match(text),
        "reply_length": math.log(1 + len(own.source_words)),
        "reply_support": _support(comparisons[0]),
        "choice_bias": 1.0,
        "choice_own_confidence": own.confidence,
        "choice_nearer_match": like_match(own.text) - like_match(text),
        "choice_support": _support(comparisons[1]) - _support(comparisons[0]),
    }
    return {name: signals[name] - signal.typical for name, signal in (_TRUST | _CHOICE).items()}


def _probability(table: Mapping[str, Signal], weights: Signals, signals: Signals) -> float:
    return probability(sum(weights.get(n, own.weight) * signals[n] for n, own in table.items()))


def confidence_in_reply(weights: Signals, signals: Signals) -> float:
    return _probability(_TRUST, weights, signals)


def prefers_own(weights: Signals, signals: Signals) -> bool:
    """Untuned, a sound reply wins: a strong engine beats even a repaired close match."""
    return "choice_bias" in weights and _probability(_CHOICE, weights, signals) > 0.5


def calibrated_trust(rows: Sequence[Signals], similarities: Sequence[float]) -> dict[str, float]:
    """Return the weights that best predict these replies' similarities to their references."""
    return fitted(_TRUST, rows, similarities) if rows else {}


def calibrated_choice(
    rows: Sequence[Signals], savings: Sequence[int], distances: Sequence[int]
) -> dict[str, float]:
    """Fit the choice to the edits that the grammar's drafts save, of those between the two."""
    differing = [own for own in zip(rows, savings, distances, strict=True) if own[2]]
    if not differing:
        return {}
    rows, savings, distances = zip(*differing, strict=True)
    shares = [(1 + saved / apart) / 2 for saved, apart in zip(savings, distances, strict=True)]
    return fitted(_CHOICE, rows, shares, [math.sqrt(apart) for apart in distances])
