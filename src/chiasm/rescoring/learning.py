"""Training a neural joint model on one core.

The hidden layer and the embeddings learn by Adam (Kingma and Ba 2015), in batches; an embedding's
moments change only when its word occurs. The outputs learn by plain gradient steps, an event at a
time. Dropout on the inputs and the hidden units keeps a small corpus from being learned by heart,
and all rates fall linearly to 0. Matrix products go to BLAS, which the caller keeps to one thread.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chiasm.execution.progress import Advance
from chiasm.kernels.arrays import Array, Float32s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.rescoring.contexts import SLOTS, WIDTH, AlignedPairs, Reader, all_events
from chiasm.rescoring.network import (
    Network,
    NetworkScorer,
    add_scaled,
    choice_of,
    output_row,
    softmax,
)
from chiasm.text.corpus import FIRST_WORD, SENTENCE_END, SENTENCE_START, UNKNOWN_WORD, Sentences

_BATCH = 256
#: Target words whose events are in memory at once, and shuffled together.
_STRETCH = 1_500_000
_MASK_POOL = 1 << 21  # each batch takes its dropout masks from a random place in a pool


@dataclass(frozen=True)
class NetworkOptions:
    embedding_size: int = 64
    hidden_units: int = 256
    classes: int = 80
    max_words: int = 20_000  # on each side; a word must also occur twice
    input_dropout: float = 0.2
    hidden_dropout: float = 0.2
    rate: float = 0.008
    output_rate: float = 0.02
    #: Training sees about this many events, in at least 1 and at most `max_epochs` passes.
    events: int = 2_000_000
    max_epochs: int = 8


def _ids_by_frequency(text: Sentences, max_words: int) -> tuple[Int32s, Array]:
    """Each word's id, the most frequent first, and each id's count."""
    counts = np.bincount(text.words, minlength=FIRST_WORD)
    is_rare = counts < max(2, np.sort(counts)[::-1][:max_words][-1])
    is_rare[:FIRST_WORD] = False
    counts[UNKNOWN_WORD] += counts[is_rare].sum()
    counts[[SENTENCE_START, SENTENCE_END]] = len(text)
    kept = np.flatnonzero(~is_rare)
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    ids = np.empty(len(counts), np.int32)
    ids[kept] = np.arange(len(kept))
    ids[is_rare] = ids[UNKNOWN_WORD]
    return ids, counts[kept] + 1


def _untrained(
    pairs: AlignedPairs, backward: bool, options: NetworkOptions, random: np.random.Generator
) -> Network:
    target, counts = _ids_by_frequency(pairs.targets, options.max_words)
    source, source_counts = _ids_by_frequency(pairs.sources, options.max_words)
    mass = np.cumsum(np.sqrt(counts))
    _, classes = np.unique(np.ceil(options.classes * mass / mass[-1]), return_inverse=True)
    class_counts = np.bincount(classes, counts)
    inputs, units = SLOTS * options.embedding_size, options.hidden_units

    def noise(size: int, deviation: float) -> Float32s:
        return random.standard_normal(size, np.float32) * np.float32(deviation)

    return Network(
        reader=Reader(
            backward=backward,
            target_ids=target,
            source_ids=source + np.int32(len(counts)),
        ),
        embeddings=noise((len(counts) + len(source_counts)) * options.embedding_size, 0.1),
        weights=noise(inputs * units, inputs**-0.5),
        biases=np.zeros(units, np.float32),
        outputs=noise((len(class_counts) + len(counts)) * units, 0.02),
        output_biases=np.log(np.concatenate([class_counts, counts])).astype(np.float32),
        classes=classes.astype(np.int32),
        class_starts=np.searchsorted(classes, np.arange(len(class_counts) + 1)).astype(np.int32),
    )


class _Adam(Struct):
    values: Float32s
    gradient: Float32s  # zero after each update
    mean: Float32s
    square: Float32s

    @classmethod
    def of(cls, values: Float32s) -> "_Adam":
        gradient, mean, square = np.zeros((3, len(values)), np.float32)
        return cls(values=values, gradient=gradient, mean=mean, square=square)


@kernel(any_order=True)
def _update(adam: _Adam, first: int, end: int, rate: float) -> None:
    """The moments are not corrected for their start at 0; the rate warms up instead."""
    values, gradient = adam.values[first:end], adam.gradient[first:end]
    mean, square, step = adam.mean[first:end], adam.square[first:end], np.float32(rate)
    for i in range(len(values)):
        # The tiny terms keep the moments of a dead unit from becoming denormal, which is slow.
        mean[i] += np.float32(0.1) * (gradient[i] - mean[i]) + np.float32(1e-20)
        square[i] += np.float32(0.01) * (gradient[i] * gradient[i] - square[i]) + np.float32(1e-12)
        values[i] += step * mean[i] / math.sqrt(square[i])
        gradient[i] = 0


@kernel
def _learn_outputs(
    network: Network,
    events: Int32s,
    hidden: Float32s,
    gradient: Float32s,
    probs: Float32s,
    rate: float,
) -> None:
    """Step the outputs, and write the log-likelihood's gradient for each event's hidden units."""
    units = len(network.biases)
    for event in range(len(events) // WIDTH):
        own, own_gradient = hidden[event * units :][:units], gradient[event * units :][:units]
        for unit in range(units):
            own_gradient[unit] = 0
        for stage in range(2):
            first, end, right = choice_of(network, events[event * WIDTH + SLOTS], stage)
            softmax(network, own, first, probs[: end - first])
            for output in range(first, end):
                error = (output == right) - probs[output - first]
                if abs(error) > 1e-3:
                    add_scaled(own_gradient, error, output_row(network, output))
                    add_scaled(output_row(network, output), rate * error, own)
                    network.output_biases[output] += rate * error


@kernel
def _learn_embeddings(
    adam: _Adam, words: Int32s, gradient: Float32s, due: Array, rate: float
) -> None:
    size = len(gradient) // len(words)
    for index in range(len(words)):
        add_scaled(adam.gradient[words[index] * size :][:size], 1.0, gradient[index * size :])
        due[words[index]] = True
    for index in range(len(words)):
        if due[words[index]]:
            due[words[index]] = False
            _update(adam, words[index] * size, (words[index] + 1) * size, rate)


class _Learner:
    def __init__(
        self, network: Network, options: NetworkOptions, random: np.random.Generator
    ) -> None:
        self.network, self.options, self.random = network, options, random
        self.embeddings, self.weights, self.biases = map(
            _Adam.of, (network.embeddings, network.weights, network.biases)
        )
        self.masks = [
            (random.random(_MASK_POOL, np.float32) >= share) / np.float32(1 - share)
            for share in (options.input_dropout, options.hidden_dropout)
        ]
        self.probs = np.empty_like(network.output_biases)
        self.due = np.zeros(len(network.embeddings) // options.embedding_size, np.bool_)

    def _mask(self, layer: int, like: Array) -> Array:
        first = self.random.integers(_MASK_POOL - like.size)
        return self.masks[layer][first : first + like.size].reshape(like.shape)

    def step(self, events: Int32s, pace: float) -> None:
        network, options, rate = self.network, self.options, pace * self.options.rate
        words, weights = (
            events[:, :SLOTS].ravel(),
            network.weights.reshape(-1, options.hidden_units),
        )
        inputs = (
            network.embeddings.reshape(len(self.due), -1).take(words, 0).reshape(len(events), -1)
        )
        input_mask = self._mask(0, inputs)
        inputs *= input_mask
        hidden = inputs @ weights + network.biases
        passing = self._mask(1, hidden) * (hidden > 0)
        hidden *= passing
        gradient = np.empty_like(hidden)
        flat = events.ravel(), hidden.ravel(), gradient.ravel()
        _learn_outputs(network, *flat, self.probs, pace * options.output_rate)
        gradient *= passing
        input_gradient = gradient @ weights.T
        input_gradient *= input_mask
        _learn_embeddings(self.embeddings, words, input_gradient.ravel(), self.due, 2 * rate)
        np.matmul(inputs.T, gradient, out=self.weights.gradient.reshape(weights.shape))
        gradient.sum(axis=0, out=self.biases.gradient)
        for adam in (self.weights, self.biases):
            _update(adam, 0, len(adam.values), rate / 2)


def _stretches(pairs: AlignedPairs) -> list[AlignedPairs]:
    count = 1 + len(pairs.targets.words) // _STRETCH
    return [
        pairs.replace(
            source_rows=pairs.source_rows[first:end],
            targets=pairs.targets.between(first, end),
            links=pairs.links.replace(starts=pairs.links.starts[first : end + 1]),
        )
        for first, end in pairwise(len(pairs.targets) * part // count for part in range(count + 1))
    ]


def _batches(
    reader: Reader, stretches: list[AlignedPairs], random: np.random.Generator
) -> Iterator[Int32s]:
    for stretch in stretches:
        events = all_events(reader, stretch)
        order = random.permutation(len(events))
        for first in range(0, len(events), _BATCH):
            yield events[order[first : first + _BATCH]]


def train_network(
    pairs: AlignedPairs,
    unseen: AlignedPairs,
    backward: bool,
    options: NetworkOptions,
    seed: int,
    advance: Advance,
) -> Network:
    """Train a network on `pairs`, which come in random order. `unseen` set its usual score.

    `advance` adds up to 1.
    """
    random = np.random.default_rng(2 * seed + backward)
    network = _untrained(pairs, backward, options, random)
    learner, stretches = _Learner(network, options, random), _stretches(pairs)
    events = [len(part.targets.words) + len(part.targets) for part in stretches]
    epochs = min(max(round(options.events / sum(events)), 1), options.max_epochs)
    steps = epochs * sum(math.ceil(count / _BATCH) for count in events)
    for done, batch in enumerate(_batches(network.reader, epochs * stretches, random)):
        learner.step(batch, min((done + 1) / min(100, steps / 2), 1.0) * (1 - done / steps))
        advance(1 / steps)
    total = NetworkScorer.create(network).score(unseen).sum()
    network.usual_log_prob = total / len(all_events(network.reader, unseen))
    return network
