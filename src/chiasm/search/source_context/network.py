"""A neural joint model (Devlin et al. 2014): a word's probability from its aligned context.

The context's embeddings feed one hidden layer of rectified units. The output is factored (Goodman
2001): first a class, which is a run of words of like frequency, and then a word within it.

Embeddings are shared between slots, so a word's share of the hidden layer depends on its slot
alone. Scoring keeps those shares, and each event's probability, because a k-best list repeats both.
"""

import math
from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Float32s, Float64s, Int32s, Int64s, record
from chiasm.kernels.hashing import mix
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.source_context.contexts import SLOTS, WIDTH, AlignedPairs, Reader, write_events

_KEPT_SHARES = 1 << 12
_KEPT_EVENTS = 1 << 14
_EVENT = record(key=np.int64, log_prob=np.float64)


class Network(Struct):
    reader: Reader
    embeddings: Float32s  # a row per id of the reader
    weights: Float32s  # a row of hidden units per slot and embedding dimension
    biases: Float32s
    outputs: Float32s  # a row of hidden units per class, and then per target id
    output_biases: Float32s
    classes: Int32s  # of each target id
    class_starts: Int32s  # class c is the ids class_starts[c]:class_starts[c + 1]
    #: What an unseen word scores on average. It is taken off, so that length is neither paid for
    #: nor rewarded.
    usual_log_prob: float = 0.0


@kernel(any_order=True)
def dot(first: Float32s, second: Float32s) -> float:
    total = np.float32(0)
    for index in range(len(first)):
        total += first[index] * second[index]
    return float(total)


@kernel(any_order=True)
def add_scaled(total: Float32s, scale: float, values: Float32s) -> None:
    factor = np.float32(scale)
    for index in range(len(total)):
        total[index] += factor * values[index]


@kernel(inline=True)
def output_row(network: Network, output: int) -> Float32s:
    units = len(network.biases)
    return network.outputs[output * units : (output + 1) * units]


@kernel(inline=True)
def choice_of(network: Network, word: int, stage: int) -> tuple[int, int, int]:
    """The outputs that compete for a word's class (stage 0) or for the word, and the right one."""
    class_count, own = len(network.class_starts) - 1, network.classes[word]
    if stage == 0:
        return 0, class_count, own + 0
    first, end = network.class_starts[own], network.class_starts[own + 1]
    return class_count + first, class_count + end, class_count + word


@kernel
def softmax(network: Network, hidden: Float32s, first: int, probs: Float32s) -> None:
    """Over the outputs from `first` on."""
    best, total = -np.inf, 0.0
    for index in range(len(probs)):
        probs[index] = dot(output_row(network, first + index), hidden)
        probs[index] += network.output_biases[first + index]
        best = max(best, probs[index])
    for index in range(len(probs)):
        probs[index] = math.exp(np.float32(max(probs[index] - best, -60.0)))
        total += probs[index]
    for index in range(len(probs)):
        probs[index] /= total


class NetworkScorer(Struct):
    """One thread's view of a network."""

    network: Network
    share_keys: Int64s
    shares: Float32s
    known: Annotated[Array, _EVENT]
    hidden: Float32s
    probs: Float32s

    @classmethod
    def create(cls, network: Network) -> "NetworkScorer":
        units = len(network.biases)
        return cls(
            network=network,
            share_keys=np.full(_KEPT_SHARES, -1, np.int64),
            shares=np.empty(_KEPT_SHARES * units, np.float32),
            known=np.zeros(_KEPT_EVENTS, _EVENT),
            hidden=np.empty(units, np.float32),
            probs=np.empty(len(network.output_biases), np.float32),
        )

    def score(self, pairs: AlignedPairs) -> Float64s:
        """Each pair's log-probability, less the usual for its length."""
        longest = pairs.targets.lengths().max()
        scores = np.empty(len(pairs.source_rows))
        _score_pairs(self, pairs, np.empty((longest + 1) * WIDTH, np.int32), scores)
        return scores


@kernel
def _share(scorer: NetworkScorer, slot: int, word: int) -> Float32s:
    network, units, key = scorer.network, len(scorer.hidden), word * SLOTS + slot
    place = mix(key) & (len(scorer.share_keys) - 1)
    share = scorer.shares[place * units : (place + 1) * units]
    if scorer.share_keys[place] != key:
        scorer.share_keys[place] = key
        size = len(network.weights) // (units * SLOTS)
        for unit in range(units):
            share[unit] = 0
        for index in range(size):
            weights = network.weights[(slot * size + index) * units :]
            add_scaled(share, network.embeddings[word * size + index], weights)
    return share


@kernel
def _log_prob(scorer: NetworkScorer, event: Int32s) -> float:
    network, hidden, log_prob = scorer.network, scorer.hidden, 0.0
    for unit in range(len(hidden)):
        hidden[unit] = network.biases[unit]
    for slot in range(SLOTS):
        add_scaled(hidden, 1.0, _share(scorer, slot, event[slot]))
    for unit in range(len(hidden)):
        hidden[unit] = max(hidden[unit], np.float32(0))
    for stage in range(2):
        first, end, right = choice_of(network, event[SLOTS], stage)
        softmax(network, hidden, first, scorer.probs[: end - first])
        log_prob += math.log(scorer.probs[right - first])
    return log_prob


@kernel
def _score_pairs(
    scorer: NetworkScorer, pairs: AlignedPairs, events: Int32s, scores: Float64s
) -> None:
    for pair in range(len(scores)):
        scores[pair] = 0.0
        for first in range(0, write_events(scorer.network.reader, pairs, pair, events), WIDTH):
            key = 1
            for column in range(WIDTH):
                key = mix(key + events[first + column])
            known = scorer.known[key & (len(scorer.known) - 1)]
            if known.key != key:
                known.key, known.log_prob = key, _log_prob(scorer, events[first:])
            scores[pair] += known.log_prob - scorer.network.usual_log_prob
