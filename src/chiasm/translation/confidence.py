"""How much of a draft is expected to need no edit.

It is a logistic function of *signals*, such as the share of unknown words. Held-out text moves the
signals' weights from their defaults, and the less of it there is, the less they move.
"""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from rapidfuzz.distance import Levenshtein

from chiasm.model.model import Model
from chiasm.text.form.accelerators import MARKS
from chiasm.translation.fuzzy.match import Match
from chiasm.translation.rule_sources.fuzzy_matches import SAME_WORDS

#: Each signal's typical value, and its default weight. Fitted to dev sets of seven memories.
_DEFAULTS = {
    "bias": (0.0, 1.05),
    "length": (1.73, -0.44),
    "unknown": (0.07, -2.35),
    "shortness": (0.09, -1.1),
    "unlinked": (0.05, -0.7),
    "like_match": (0.33, 2.3),
    "like_source": (0.3, 0.38),
    "one_rule": (0.18, 0.43),
    "lm": (-6.0, 0.1),
    "p_source_given_target": (-0.44, 0.08),
    "lex_target_given_source": (-0.38, 0.16),
    "log_support": (0.79, 0.08),
    "guesses": (0.06, -1.5),
    "disagreement": (0.25, -1.4),
    "unlike_matches": (0.21, -0.6),
    "untranslated": (0.07, -1.0),
    "unfounded": (0.08, -1.2),
    "unlike_engine": (0.25, -0.8),
}
_PER_WORD = ("lm", "p_source_given_target", "lex_target_given_source", "log_support", "guesses")
_PER_LETTER = ("disagreement", "unlike_matches", "untranslated", "unfounded", "unlike_engine")
#: Of a draft whose match differs only in form. Held-out text has none, so it cannot tell. One word
#: in another case is often another word.
_WITH_SAME_WORDS, _WITH_SAME_WORD = 0.93, 0.85
#: The defaults count for as much as this many drafts.
_PRIOR_DRAFTS = 100
#: A draft with less of its expected length than this has dropped words, whatever else is known.
_LEAST_FULLNESS = 0.85
_SLACK = 4  # characters, added to each length
_NEWTON_STEPS = 8


class Evidence(Protocol):
    """What a translation tells of itself."""

    text: str

    @property
    def source_words(self) -> list[str]: ...
    @property
    def unknown_words(self) -> list[str]: ...
    @property
    def features(self) -> dict[str, float]: ...
    @property
    def alignment(self) -> list[tuple[int, int]]: ...
    @property
    def match(self) -> Match | None: ...


def _fullness(draft: Evidence, model: Model) -> float:
    """Return the draft's length, over that which its source leads one to expect."""
    ours, theirs = model.source.language.conventions, model.target.language.conventions
    ratio = theirs.mean_length / ours.mean_length if ours and theirs else 1.0
    expected = sum(map(len, draft.source_words)) + _SLACK
    return (len(draft.text.replace(" ", "")) / ratio + _SLACK) / expected


def signals_of(draft: Evidence, model: Model) -> dict[str, float]:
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
    signals |= {name: features[name] / words for name in _PER_WORD if name in features}
    signals |= {name: features[name] / letters for name in _PER_LETTER if name in features}
    return {name: value - _DEFAULTS[name][0] for name, value in signals.items()}


def confidence_of(draft: Evidence, model: Model) -> float:
    if draft.features.get(SAME_WORDS):
        first, *others = (word for word in draft.source_words if word[0].isalnum())
        typed = draft.match.source.translate(dict.fromkeys(map(ord, MARKS))) if draft.match else ""
        return _WITH_SAME_WORDS if others or first in typed else _WITH_SAME_WORD
    if not draft.source_words:
        return 1.0
    signals, weights = (
        signals_of(draft, model),
        model.confidence_weights or {name: weight for name, (_, weight) in _DEFAULTS.items()},
    )
    logit = sum(weight * signals.get(name, 0.0) for name, weight in weights.items())
    ceiling = _fullness(draft, model) / _LEAST_FULLNESS if model.source.language.conventions else 1
    return min((1 + math.tanh(logit / 2)) / 2, ceiling)


def calibrate(
    model: Model, drafts: Sequence[Evidence], similarities: Sequence[float]
) -> dict[str, float]:
    """Return the weights with which confidence best predicts these similarities to references."""
    rows = [signals_of(draft, model) for draft in drafts]
    names = list(rows[0])
    signals = np.array([[row[name] for name in names] for row in rows])
    weights = prior = np.array([_DEFAULTS[name][1] for name in names])
    stiffness = 0.2 * _PRIOR_DRAFTS * (signals.var(axis=0) + 0.01)
    for _ in range(_NEWTON_STEPS):
        expected = (1 + np.tanh(np.einsum("ds,s->d", signals, weights) / 2)) / 2
        slope = np.einsum("ds,d->s", signals, expected - similarities) + stiffness * (
            weights - prior
        )
        curvature = np.einsum("ds,d,dt->st", signals, expected * (1 - expected), signals)
        weights = weights - np.linalg.solve(curvature + np.diag(stiffness), slope)
    return dict(zip(names, weights.round(4).tolist(), strict=True))
