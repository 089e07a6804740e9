"""What the words around a source word say of its translation, and of its place.

Two log-linear models are learned from the word links (after Berger, Della Pietra and Della Pietra
1996, and Xiong, Liu and Lin 2006). Their features are neighbouring words and word classes, hashed
into one table of weights.

- *Choice*: the target word that a source word is linked to, among its commonest. The model starts
  from their frequencies, and its value is the log of the factor by which the context changes one.
- *Inversion*: the log odds that a word is translated before the linked word on its left.
"""

import math

import numpy as np

from chiasm.kernels.arrays import Array, Float32s, Float64s, Int8s, Int32s, Int64s, starts_of
from chiasm.kernels.hashing import mix, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import row
from chiasm.search.link_features import (
    CHOICES,
    INVERSION,
    OTHER_CHOICE,
    UNLINKED,
    VALUES,
    LinkValues,
)
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, Links, Sentences
from chiasm.text.word_classes import induce_classes

_SOURCE_CLASSES = 60
_CHOICE_FEATURES, _INVERSION_FEATURES = 12, 16
_WEIGHT_UNIT = 1 / 40
_WEIGHTS_PER_WORD = 4
#: Source words. More text than this is sampled.
_MOST_WORDS = 3_000_000
_CHOICE_RATE, _INVERSION_RATE = 0.17, 0.1  # of AdaGrad


class ContextModel(Struct):
    source_classes: Int32s
    target_classes: Int32s
    choices: Sentences  # by source word, the commonest first
    log_shares: Float32s  # beside `choices.words`; they sum to 1 for a source word
    weights: Int8s  # in `_WEIGHT_UNIT`s

    def values(self, sentence: Int32s) -> LinkValues:
        found = LinkValues.blank(len(sentence))
        _write_values(self, sentence, _Features.create(), found)
        return found


class _Features(Struct):
    """Room for the places of one word's features among the weights, and for its choices' scores."""

    places: Int64s
    scores: Float64s

    @classmethod
    def create(cls) -> "_Features":
        return cls(places=np.empty(CHOICES * _CHOICE_FEATURES, np.int64), scores=np.empty(CHOICES))


@kernel(inline=True)
def _word_at(sentence: Int32s, place: int) -> int:
    if place < 0:
        return SENTENCE_START
    return sentence[place] + 0 if place < len(sentence) else SENTENCE_END


@kernel(inline=True)
def _hash(model: ContextModel, kind: int, first: int, second: int) -> int:
    return ((mix(first * 0x1000003 + second + (kind << 56)) >> 32) * len(model.weights)) >> 31


@kernel
def _find_choice_features(model: ContextModel, sentence: Int32s, at: int, places: Int64s) -> int:
    """Write the features of each choice in turn, and return the number of choices."""
    choices, classes = row(model.choices, sentence[at]), model.source_classes
    before, after = _word_at(sentence, at - 1), _word_at(sentence, at + 1)
    earlier, later = _word_at(sentence, at - 2), _word_at(sentence, at + 2)
    for index in range(len(choices)):
        word, own = choices[index], places[index * _CHOICE_FEATURES :]
        pair, kind = mix(pair_key(sentence[at], word)), model.target_classes[word]
        own[0], own[1] = _hash(model, 0, pair, before), _hash(model, 1, pair, after)
        own[2], own[3] = _hash(model, 2, word, earlier), _hash(model, 3, word, later)
        own[4], own[5] = _hash(model, 4, kind, before), _hash(model, 5, kind, after)
        own[6], own[7] = (
            _hash(model, 6, kind, classes[before]),
            _hash(model, 7, kind, classes[after]),
        )
        own[8], own[9] = _hash(model, 8, kind, earlier), _hash(model, 9, kind, classes[later])
        own[10] = _hash(model, 10, word, _word_at(sentence, at - 3))
        own[11] = _hash(model, 11, word, _word_at(sentence, at + 3))
    return len(choices)


@kernel
def _find_inversion_features(model: ContextModel, sentence: Int32s, at: int, own: Int64s) -> None:
    classes, kind = model.source_classes, _CHOICE_FEATURES
    for offset in range(4):
        place, word = at + offset - 2, _word_at(sentence, at + offset - 2)
        own[offset] = _hash(model, kind + offset, word, 0)
        own[4 + offset] = _hash(model, kind + 4 + offset, classes[word], 0)
        if offset < 3:
            after = _word_at(sentence, place + 1)
            own[8 + offset] = _hash(model, kind + 8 + offset, word, after)
            own[11 + offset] = _hash(model, kind + 11 + offset, classes[word], classes[after])
    before, after = _word_at(sentence, at - 1), _word_at(sentence, at + 1)
    own[14] = _hash(model, kind + 14, classes[before], classes[after])
    own[15] = _hash(model, kind + 15, pair_key(classes[before], classes[after]), sentence[at])


@kernel(inline=True)
def _total(weights: Array, places: Int64s) -> float:
    total = 0.0
    for index in range(len(places)):
        total += weights[places[index]]
    return total


@kernel
def _score_choices(
    model: ContextModel, weights: Array, unit: float, sentence: Int32s, at: int, own: _Features
) -> float:
    """Write each choice's sum of weights, and return the log of what normalises them."""
    count, mass = _find_choice_features(model, sentence, at, own.places), 0.0
    log_shares = model.log_shares[model.choices.starts[sentence[at]] :]
    for index in range(count):
        places = own.places[index * _CHOICE_FEATURES :][:_CHOICE_FEATURES]
        own.scores[index] = unit * _total(weights, places)
        mass += math.exp(log_shares[index] + own.scores[index])
    return math.log(mass) if count else 0.0


@kernel
def _write_values(model: ContextModel, sentence: Int32s, own: _Features, found: LinkValues) -> None:
    for at in range(len(sentence)):
        choices, values = row(model.choices, sentence[at]), found.values[at * VALUES :]
        norm = _score_choices(model, model.weights, _WEIGHT_UNIT, sentence, at, own)
        for index in range(len(choices)):
            found.choices[at * CHOICES + index] = choices[index]
            values[index] = own.scores[index] - norm
        values[OTHER_CHOICE] = -norm
        _find_inversion_features(model, sentence, at, own.places)
        values[INVERSION] = _WEIGHT_UNIT * _total(model.weights, own.places[:_INVERSION_FEATURES])


class _Learner(Struct):
    model: ContextModel
    text: Sentences
    labels: Int32s  # beside the text's words: the last target word that each is linked to
    inversions: Int8s  # likewise: 1 or 0, and -1 for a word that is no example
    weights: Float32s
    squares: Float32s  # of each weight's gradients so far
    features: _Features


@kernel(inline=True)
def _update(learner: _Learner, places: Int64s, gradient: float, rate: float) -> None:
    for index in range(len(places)):
        place = places[index]
        learner.squares[place] += gradient * gradient
        learner.weights[place] += rate * gradient / math.sqrt(learner.squares[place])


@kernel
def _learn_choice(learner: _Learner, sentence: Int32s, at: int, label: int) -> None:
    model, own = learner.model, learner.features
    choices, is_listed = row(model.choices, sentence[at]), False
    for index in range(len(choices)):
        is_listed |= choices[index] == label
    if not is_listed:
        return
    norm = _score_choices(model, learner.weights, 1.0, sentence, at, own)
    log_shares = model.log_shares[model.choices.starts[sentence[at]] :]
    for index in range(len(choices)):
        gradient = (choices[index] == label) - math.exp(
            log_shares[index] + own.scores[index] - norm
        )
        if abs(gradient) > 0.003:
            places = own.places[index * _CHOICE_FEATURES :][:_CHOICE_FEATURES]
            _update(learner, places, gradient, _CHOICE_RATE)


@kernel
def _learn(learner: _Learner) -> None:
    places = learner.features.places[:_INVERSION_FEATURES]
    for pair in range(len(learner.text.starts) - 1):
        sentence, first = row(learner.text, pair), learner.text.starts[pair]
        for at in range(len(sentence)):
            _learn_choice(learner, sentence, at, learner.labels[first + at])
            if learner.inversions[first + at] >= 0:
                _find_inversion_features(learner.model, sentence, at, places)
                expected = 1 / (1 + math.exp(-_total(learner.weights, places)))
                _update(learner, places, learner.inversions[first + at] - expected, _INVERSION_RATE)


def _outcomes(source: Sentences, target: Sentences, links: Links) -> tuple[Int32s, Int8s]:
    """Return a `_Learner`'s labels and inversions."""
    pairs = np.repeat(np.arange(len(links)), np.diff(links.starts))
    words, places = source.starts[pairs] + links.links["source"], links.links["target"]
    firsts = np.flatnonzero(np.diff(words, prepend=-1))
    lasts = np.flatnonzero(np.diff(words, append=-1))
    labels = np.full(len(source.words), UNLINKED, np.int32)
    labels[words[lasts]] = target.words[target.starts[pairs[lasts]] + places[lasts]]
    inversions = np.full(len(source.words), -1, np.int8)
    left, right = firsts[:-1], lasts[1:]
    inversions[words[right]] = np.where(
        pairs[left] == pairs[right], places[left] > places[right], -1
    )
    return labels, inversions


def _commonest(words: Int32s, labels: Int32s, vocabulary_size: int) -> tuple[Sentences, Float32s]:
    """Return a model's `choices` and `log_shares`. A word with one choice needs none."""
    keys, counts = np.unique(words.astype(np.int64) << 32 | labels, return_counts=True)
    order = np.lexsort((-counts, keys >> 32))
    owners, choices, counts = keys[order] >> 32, keys[order].astype(np.int32), counts[order]
    sizes = np.bincount(owners, minlength=vocabulary_size)
    kept = (np.arange(len(owners)) - starts_of(sizes)[owners] < CHOICES) & (sizes[owners] > 1)
    owners, counts = owners[kept], counts[kept]
    starts = starts_of(np.bincount(owners, minlength=vocabulary_size))
    shares = np.log(counts / np.bincount(owners, counts)[owners]).astype(np.float32)
    return Sentences(words=choices[kept], starts=starts), shares


def learn_context(
    source: Sentences,
    target: Sentences,
    links: Links,
    vocabulary_size: int,
    target_classes: Int32s,
    seed: int,
) -> ContextModel:
    """Learn from linked pairs. `vocabulary_size` is the source's."""
    pairs = np.random.default_rng(seed).permutation(len(source))
    pairs = pairs[: 1 + np.searchsorted(np.cumsum(source.lengths()[pairs]), _MOST_WORDS)]
    source = source.select(pairs)
    labels, inversions = _outcomes(source, target.select(pairs), links.select(pairs))
    choices, log_shares = _commonest(source.words, labels, vocabulary_size)
    size = _WEIGHTS_PER_WORD * len(source.words) + 1
    model = ContextModel(
        source_classes=induce_classes(source, vocabulary_size, _SOURCE_CLASSES),
        target_classes=target_classes,
        choices=choices,
        log_shares=log_shares,
        weights=np.empty(size, np.int8),
    )
    learner = _Learner(
        model=model,
        text=source,
        labels=labels,
        inversions=inversions,
        weights=np.zeros(size, np.float32),
        squares=np.ones(size, np.float32),
        features=_Features.create(),
    )
    _learn(learner)
    return model.replace(
        weights=np.rint(learner.weights / _WEIGHT_UNIT).clip(-127, 127).astype(np.int8)
    )
