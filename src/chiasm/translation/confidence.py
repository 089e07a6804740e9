"""How much of a draft is expected to need no edit.

It is a logistic function of *signals*, such as the share of unknown words. Held-out text moves the
signals' weights from their defaults, and the less of it there is, the less they move.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from chiasm.translation.fuzzy.match import Match
from chiasm.translation.rule_sources.fuzzy_matches import SAME_WORDS

#: Fitted to the development sets of seven memories. `benchmarks/drafts.py` checks them.
DEFAULT_WEIGHTS = {"bias": 0.5}
#: Of a draft whose match differs only in form. Held-out text has none, so it cannot tell.
_WITH_SAME_WORDS = 0.93
#: The defaults count for as much as this many drafts.
_PRIOR_DRAFTS = 100
_NEWTON_STEPS = 8


class Evidence(Protocol):
    """What a translation tells of itself."""

    @property
    def source_words(self) -> list[str]: ...
    @property
    def target_words(self) -> list[str]: ...
    @property
    def unknown_words(self) -> list[str]: ...
    @property
    def features(self) -> dict[str, float]: ...
    @property
    def alignment(self) -> list[tuple[int, int]]: ...
    @property
    def match(self) -> Match | None: ...


def signals_of(draft: Evidence) -> dict[str, float]:
    """Return the signals. One whose feature the model lacks is left out."""
    source, features = draft.source_words, draft.features
    letters, words = sum(map(len, source)) or 1, max(features.get("words", 1), 1)
    linked = {i for i, _ in draft.alignment}
    similarity = draft.match.similarity if draft.match else 0.0
    signals = {
        "bias": 1.0,
        "length": math.log(1 + len(source)),
        "unknown": sum(len(word) for word in draft.unknown_words if word[1:].islower()) / letters,
        "unlinked": sum(len(w) for i, w in enumerate(source) if i not in linked) / letters,
        "similarity": similarity,
        "close_match": max(similarity - 0.7, 0.0),
        "one_rule": float(features.get("rules") == 1),
    }
    signals |= {name: features[name] / words for name in _PER_WORD if name in features}
    signals |= {name: features[name] / letters for name in _PER_LETTER if name in features}
    return signals


_PER_WORD = (
    "lm",
    "rules",
    "glue",
    "seen_once",
    "p_target_given_source",
    "p_source_given_target",
    "lex_target_given_source",
    "lex_source_given_target",
)
_PER_LETTER = ("disagreement", "unlike_matches", "untranslated", "unfounded")


def confidence_of(draft: Evidence, weights: Mapping[str, float]) -> float:
    if draft.features.get(SAME_WORDS):
        return _WITH_SAME_WORDS
    if not draft.source_words:
        return 1.0
    signals, weights = signals_of(draft), weights or DEFAULT_WEIGHTS
    logit = sum(weight * signals.get(name, 0.0) for name, weight in weights.items())
    return (1 + math.tanh(logit / 2)) / 2


def calibrate(drafts: Sequence[Evidence], similarities: Sequence[float]) -> dict[str, float]:
    """Return the weights with which confidence best predicts these similarities to references."""
    rows = list(map(signals_of, drafts))
    names = list(rows[0])
    signals = np.array([[row[name] for name in names] for row in rows])
    weights = prior = np.array([DEFAULT_WEIGHTS.get(name, 0.0) for name in names])
    stiffness = 0.2 * _PRIOR_DRAFTS * (signals.var(axis=0) + 0.01)
    for _ in range(_NEWTON_STEPS):
        expected = (1 + np.tanh(np.einsum("ds,s->d", signals, weights) / 2)) / 2
        slope = np.einsum("ds,d->s", signals, expected - similarities) + stiffness * (
            weights - prior
        )
        curvature = np.einsum("ds,d,dt->st", signals, expected * (1 - expected), signals)
        weights = weights - np.linalg.solve(curvature + np.diag(stiffness), slope)
    return dict(zip(names, weights.round(4).tolist(), strict=True))
