"""The HMM of Vogel et al. (1996), with the NULL states of Och and Ney (2003).

The state is the position of the last given word that was linked, or 0 before any was. From there
an emitted word either jumps to a given word, or goes to NULL and leaves the state as it is. After
the last word comes a jump to the end, at position I + 1.

A jump's weight depends on its width, and on the class of the word that it leaves (He 2007). Widths
of `MAX_JUMP` or more in one direction share a bucket, whose weight their targets divide equally.
"""

import numpy as np

from chiasm.alignment.bitext import Bitext, sentence
from chiasm.alignment.em import Distortion
from chiasm.runtime.arrays import Float64s, Int16s, Int32s
from chiasm.runtime.kernel import kernel
from chiasm.runtime.struct import Struct

MAX_JUMP = 8
BUCKETS = 2 * MAX_JUMP + 1
START_CLASS = 0
_BY_NULL = -1
_CLASS_SMOOTHING = 50.0  # how many jumps of the average word are added to each class's own
_UNIFORM_SHARE = 0.02
#: Jumps counted before any text is seen. They start training, and decide in a tiny corpus.
_PRIOR_JUMPS = 1.0 + 30.0 * (np.arange(BUCKETS) == MAX_JUMP + 1)


def frequent_word_classes(words: Int32s, count: int) -> Int32s:
    """A class for each of the `count` most frequent words, and class 1 for all the others."""
    frequencies = np.bincount(words)
    frequent = np.argsort(-frequencies, kind="stable")[:count]
    classes = np.ones(len(frequencies), np.int32)
    classes[frequent] = 2 + np.arange(len(frequent))
    return classes


class Trellis(Struct):
    """A model's parameters, and room for one pair. A row of a matrix has I + 1 entries."""

    classes: Int32s  # by given word
    weights: Float64s  # by class and bucket
    null_probability: float
    beam: float
    counts: Float64s  # like `weights`
    moves: Float64s  # by state: P(end), then P(jump to i) for i = 1 … I
    flows: Float64s  # like `moves`: how often each is expected to be taken
    forward: Float64s  # row j: P(state | the first j emitted words)
    scales: Float64s  # P(emitted word j | those before it)
    backward: Float64s
    arrivals: Float64s


class Hmm(Distortion):
    weights: Float64s

    def __init__(self, classes: Int32s, null_probability: float, beam: float) -> None:
        """`classes` numbers each given word's class from 1. Forward-backward makes no jump from a
        state whose forward probability is at most `beam`."""
        self.classes, self.null_probability, self.beam = classes, null_probability, beam
        self.update(np.zeros((classes.max() + 1) * BUCKETS))

    def infer(self, shard: Bitext, emissions: Float64s) -> tuple[Float64s, Float64s]:
        trellis, posteriors = self._trellis(shard), np.empty_like(emissions)
        _infer(trellis, shard, emissions, posteriors)
        return posteriors, trellis.counts

    def update(self, statistics: Float64s) -> None:
        counts = statistics.reshape(-1, BUCKETS)
        pooled = counts.sum(axis=0) + _PRIOR_JUMPS
        counts = counts + _CLASS_SMOOTHING * pooled / pooled.sum()
        shares = counts / counts.sum(axis=1, keepdims=True)
        self.weights = (1 - _UNIFORM_SHARE) * shares + _UNIFORM_SHARE / BUCKETS

    def viterbi(self, shard: Bitext, emissions: Float64s) -> Int16s:
        trellis, choices = self._trellis(shard), np.empty(len(shard.emitted.words), np.int16)
        _viterbi(trellis, shard, emissions, np.empty(len(trellis.forward), np.int16), choices)
        return choices

    def _trellis(self, shard: Bitext) -> Trellis:
        width, height = shard.given.lengths().max() + 1, shard.emitted.lengths().max() + 1
        return Trellis(
            classes=self.classes,
            weights=self.weights.ravel(),
            null_probability=self.null_probability,
            beam=self.beam,
            counts=np.zeros(self.weights.size),
            moves=np.empty(width * width),
            flows=np.empty(width * width),
            forward=np.empty(width * height),
            scales=np.empty(height),
            backward=np.empty(width),
            arrivals=np.empty(width),
        )


@kernel(inline=True)
def _row(matrix: Float64s, index: int, width: int) -> Float64s:
    return matrix[index * width : (index + 1) * width]


@kernel(inline=True)
def _bucket(jump: int) -> int:
    return min(max(jump, -MAX_JUMP), MAX_JUMP) + MAX_JUMP


@kernel(inline=True)
def _class_of(trellis: Trellis, given: Int32s, state: int) -> int:
    return trellis.classes[given[state - 1]] if state > 0 else START_CLASS


@kernel
def _fill_moves(trellis: Trellis, given: Int32s) -> None:
    width = len(given) + 1
    for state in range(width):
        weights = _row(trellis.weights, _class_of(trellis, given, state), BUCKETS)
        moves = _row(trellis.moves, state, width)
        far_left = weights[0] / max(state - MAX_JUMP, 1)
        far_right = weights[BUCKETS - 1] / max(width + 1 - state - MAX_JUMP, 1)
        total = 0.0
        for i in range(1, width + 1):
            bucket = _bucket(i - state)
            weight = far_left if bucket == 0 else weights[bucket]
            weight = far_right if bucket == BUCKETS - 1 else weight
            moves[i if i < width else 0] = weight
            total += weight
        scale = (1 - trellis.null_probability) / total
        for i in range(width):
            moves[i] *= scale


@kernel
def _forward(trellis: Trellis, width: int, emissions: Float64s, linked: Float64s) -> None:
    """Leaves in `linked` the part of each forward probability that does not come by NULL."""
    for state in range(width):
        trellis.forward[state] = state == 0
    for j in range(len(emissions) // width):
        before, after = _row(trellis.forward, j, width), _row(trellis.forward, j + 1, width)
        emission, arrived = _row(emissions, j, width), _row(linked, j, width)
        for i in range(width):
            arrived[i] = 0.0
        for state in range(width):
            mass = before[state]
            if mass > trellis.beam:
                moves = _row(trellis.moves, state, width)
                for i in range(width):
                    arrived[i] += mass * moves[i]
        arrived[0] = 0.0
        stay, total = trellis.null_probability * emission[0], 0.0
        for i in range(width):
            arrived[i] *= emission[i]
            after[i] = arrived[i] + stay * before[i]
            total += after[i]
        trellis.scales[j] = total
        scale = 1 / total
        for i in range(width):
            arrived[i] *= scale
            after[i] *= scale


@kernel
def _start_backward(trellis: Trellis, width: int, height: int) -> None:
    last, total = _row(trellis.forward, height, width), 0.0
    for move in range(width * width):
        trellis.flows[move] = 0.0
    for state in range(width):
        total += last[state] * trellis.moves[state * width]
    for state in range(width):
        trellis.backward[state] = trellis.moves[state * width] / total
        trellis.flows[state * width] = last[state] * trellis.backward[state]


@kernel
def _backward(trellis: Trellis, width: int, emissions: Float64s, posteriors: Float64s) -> None:
    """Turns what `_forward` left in `posteriors` into posteriors, and sums the flows."""
    backward, arrivals = trellis.backward, trellis.arrivals
    for j in range(len(emissions) // width - 1, -1, -1):
        emission, posterior = _row(emissions, j, width), _row(posteriors, j, width)
        before, scale = _row(trellis.forward, j, width), 1 / trellis.scales[j]
        for i in range(width):
            posterior[i] *= backward[i]
            arrivals[i] = emission[i] * backward[i] * scale
        stay = trellis.null_probability * emission[0] * scale
        for state in range(width):
            mass, onward = before[state], stay * backward[state]
            posterior[0] += mass * onward
            if mass > trellis.beam:
                moves, flows = _row(trellis.moves, state, width), _row(trellis.flows, state, width)
                for i in range(1, width):
                    path = moves[i] * arrivals[i]
                    onward += path
                    flows[i] += mass * path
            backward[state] = onward


@kernel
def _count_jumps(trellis: Trellis, given: Int32s) -> None:
    width = len(given) + 1
    for state in range(width):
        counts = _row(trellis.counts, _class_of(trellis, given, state), BUCKETS)
        flows = _row(trellis.flows, state, width)
        counts[_bucket(width - state)] += flows[0]
        for i in range(1, width):
            counts[_bucket(i - state)] += flows[i]


@kernel
def _infer(trellis: Trellis, shard: Bitext, emissions: Float64s, posteriors: Float64s) -> None:
    for pair in range(len(shard.cell_starts) - 1):
        first, end = shard.cell_starts[pair], shard.cell_starts[pair + 1]
        given = sentence(shard.given, pair)
        width = len(given) + 1
        _fill_moves(trellis, given)
        _forward(trellis, width, emissions[first:end], posteriors[first:end])
        _start_backward(trellis, width, (end - first) // width)
        _backward(trellis, width, emissions[first:end], posteriors[first:end])
        _count_jumps(trellis, given)


@kernel
def _best_paths(trellis: Trellis, width: int, emissions: Float64s, origins: Int16s) -> None:
    """`_forward` with max for sum. `origins` gets the state that each best path came from."""
    for state in range(width):
        trellis.forward[state] = state == 0
    for j in range(len(emissions) // width):
        before, after = _row(trellis.forward, j, width), _row(trellis.forward, j + 1, width)
        emission, origin = _row(emissions, j, width), _row(origins, j, width)
        for i in range(width):
            after[i], origin[i] = before[i] * trellis.null_probability * emission[0], _BY_NULL
        for state in range(width):
            moves = _row(trellis.moves, state, width)
            for i in range(1, width):
                path = before[state] * moves[i] * emission[i]
                if path > after[i]:
                    after[i], origin[i] = path, state
        total = 0.0
        for i in range(width):
            total += after[i]
        for i in range(width):
            after[i] /= total


@kernel
def _viterbi(
    trellis: Trellis, shard: Bitext, emissions: Float64s, origins: Int16s, choices: Int16s
) -> None:
    for pair in range(len(shard.cell_starts) - 1):
        given = sentence(shard.given, pair)
        width, height = len(given) + 1, len(sentence(shard.emitted, pair))
        _fill_moves(trellis, given)
        cells = emissions[shard.cell_starts[pair] : shard.cell_starts[pair + 1]]
        _best_paths(trellis, width, cells, origins)
        last, state = _row(trellis.forward, height, width), 0
        for i in range(1, width):
            if last[i] * trellis.moves[i * width] > last[state] * trellis.moves[state * width]:
                state = i
        for j in range(height - 1, -1, -1):
            origin = origins[j * width + state]
            choices[shard.emitted.starts[pair] + j] = 0 if origin == _BY_NULL else state
            state = state if origin == _BY_NULL else origin
