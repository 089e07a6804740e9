"""How much of a draft is expected to need no edit.

It is a logistic function of *signals*, such as the share of unknown words. Held-out text moves the
signals' weights from their defaults, and the less of it there is, the less they move.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from chiasm.model.model import Model
from chiasm.translation.fuzzy.match import Match
from chiasm.translation.rerankers import RERANKERS
from chiasm.translation.rule_sources import RULE_SOURCES
from chiasm.translation.rule_sources.fuzzy_matches import same_words_confidence
from chiasm.translation.signals import SEARCH_SIGNALS, Signal
from chiasm.translation.trace import TracedText

#: The signals that are measured here, on the draft itself.
_MEASURED = {
    "bias": Signal(0.0, 1.05),
    "length": Signal(1.73, -0.44),
    "unknown": Signal(0.07, -2.35),
    "shortness": Signal(0.09, -1.1),
    "unlinked": Signal(0.05, -0.7),
    "like_match": Signal(0.33, 2.3),
    "like_source": Signal(0.3, 0.38),
    "one_rule": Signal(0.18, 0.43),
}
#: The signals that are features, as those who have the features declare them.
_DECLARED = {
    name: signal
    for signals in (
        SEARCH_SIGNALS,
        *(kind.signals for kind in RULE_SOURCES),
        *(kind.signals for kind in RERANKERS),
    )
    for name, signal in signals.items()
}
_SIGNALS = _MEASURED | _DECLARED
#: The defaults count for as much as this many drafts.
_PRIOR_DRAFTS = 100
#: A draft with less of its expected length than this has dropped words, whatever else is known.
_LEAST_FULLNESS = 0.85
_SLACK = 4  # characters, added to each length
_NEWTON_STEPS = 8


def _fullness(draft: TracedText, model: Model) -> float:
    """Return the draft's length, over that which its source leads one to expect."""
    ours, theirs = model.source.language.conventions, model.target.language.conventions
    ratio = theirs.mean_length / ours.mean_length if ours and theirs else 1.0
    expected = sum(map(len, draft.source_words)) + _SLACK
    return (len(draft.text.replace(" ", "")) / ratio + _SLACK) / expected


def signals_of(draft: TracedText, model: Model) -> dict[str, float]:
    """Return the signals, less their typical values, of the features that the model has."""
    source, features = draft.source_words, draft.features
    letters, words = sum(map(len, source)) or 1, max(features.get("words", 1), 1)
    linked = {i for i, _ in draft.alignment}
    match = draft.match or Match("", "", 0.0)

    def like(text: str) -> float:
        return Levenshtein.normalized_similarity(draft.text.lower(), text.lower())

    signals = {
        "bias": 1.0,
        "length": math.log(1 + len(source)),
        "unknown": sum(len(word) for word in draft.unknown_words if word[1:].islower()) / letters,
        "shortness": max(-math.log(_fullness(draft, model)), 0.0),
        "unlinked": sum(len(w) for i, w in enumerate(source) if i not in linked) / letters,
        "like_match": match.similarity * like(match.target),
        "like_source": like(" ".join(source)),
        "one_rule": float(features.get("rules") == 1),
    }
    sizes = {"word": words, "letter": letters}
    for name, signal in _DECLARED.items():
        if name in features:
            signals[name] = features[name] / sizes[signal.per]
    return {name: value - _SIGNALS[name].typical for name, value in signals.items()}


def confidence_of(draft: TracedText, model: Model) -> float:
    if (settled := same_words_confidence(draft)) is not None:
        return settled
    if not draft.source_words:
        return 1.0
    signals, weights = (
        signals_of(draft, model),
        model.confidence_weights or {name: own.weight for name, own in _SIGNALS.items()},
    )
    logit = sum(weight * signals.get(name, 0.0) for name, weight in weights.items())
    ceiling = _fullness(draft, model) / _LEAST_FULLNESS if model.source.language.conventions else 1
    return min(probability(logit), ceiling)


def probability(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def calibrate(
    model: Model, drafts: Sequence[TracedText], similarities: Sequence[float]
) -> dict[str, float]:
    """Return the weights with which confidence best predicts these similarities to references."""
    rows = [signals_of(draft, model) for draft in drafts]
    return fitted({name: _SIGNALS[name] for name in rows[0]}, rows, similarities)


def fitted(
    defaults: Mapping[str, Signal],
    rows: Sequence[Mapping[str, float]],
    outcomes: Sequence[float],
    importance: Sequence[float] | None = None,
) -> dict[str, float]:
    """Fit a logistic function of the signals to outcomes from 0 to 1, by Newton's method."""
    names = list(defaults)
    counts = (
        np.ones(len(rows)) if importance is None else np.array(importance) / np.mean(importance)
    )
    signals = np.array([[row[name] for name in names] for row in rows])
    weights = prior = np.array([defaults[name].weight for name in names])
    stiffness = 0.2 * _PRIOR_DRAFTS * (signals.var(axis=0) + 0.01)
    for _ in range(_NEWTON_STEPS):
        expected = (1 + np.tanh(np.einsum("ds,s->d", signals, weights) / 2)) / 2
        slope = np.einsum("ds,d->s", signals, counts * (expected - outcomes))
        slope += stiffness * (weights - prior)
        curvature = np.einsum("ds,d,dt->st", signals, counts * expected * (1 - expected), signals)
        weights = weights - np.linalg.solve(curvature + np.diag(stiffness), slope)
    return dict(zip(names, weights.round(4).tolist(), strict=True))
