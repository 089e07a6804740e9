"""The HMM of Vogel et al. (1996), with the NULL states of Och and Ney (2003).

The state is the position of the last given word that was linked, or 0 before any was. From there
an emitted word either jumps to a given word, or goes to NULL and leaves the state as it is. After
the last word comes a jump to the end, at position I + 1.

A jump's weight depends on its width, and on the class of the word that it leaves (He 2007). Widths
of `MAX_JUMP` or more in one direction share a bucket, whose weight their targets divide equally.
Running sums take care of those far jumps, so a word costs time in proportion to I, not to I².
"""

import numpy as np

from chiasm.alignment.bitext import Bitext, sentence
from chiasm.alignment.textbook.em import Distortion
from chiasm.kernels.arrays import Float64s, Int16s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

MAX_JUMP = 8
BUCKETS = 2 * MAX_JUMP + 1
START_CLASS = 0
_FAR_LEFT, _FAR_RIGHT = 0, BUCKETS - 1
_BY_NULL = -1
_CLASS_SMOOTHING = 50.0  # how many jumps of the average word are added to each class's own
_UNIFORM_SHARE = 0.02
#: Jumps counted before any text is seen. They start training, and decide in a tiny corpus.
_PRIOR_JUMPS = 1.0 + 30.0 * (np.arange(BUCKETS) == MAX_JUMP + 1)


def frequent_word_classes(words: Int32s, count: int) -> Int32s:
    """Return a class for each of the `count` most frequent words, and class 1 for all others."""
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
    moves: Float64s  # by state and bucket: P(jump to any one of the bucket's targets)
    forward: Float64s  # row j: P(state | the first j emitted words)
    scales: Float64s  # P(emitted word j | those before it)
    backward: Float64s
    #: Position i is at i + `MAX_JUMP`, so a bucket's nearest target is at state + bucket.
    arrivals: Float64s
    up_to: Float64s  # like `arrivals`: the sum of those up to here
    onward_from: Float64s  # and of those from here on


class Hmm(Distortion):
    weights: Float64s

    def __init__(self, classes: Int32s, null_probability: float, beam: float) -> None:
        """Set up an untrained HMM.

        `classes` numbers each given word's class from 1. Forward-backward makes no jump from a
        state whose forward probability is at most `beam`.
        """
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
            moves=np.empty(width * BUCKETS),
            forward=np.empty(width * height),
            scales=np.empty(height),
            backward=np.empty(width),
            arrivals=np.empty(width + _FAR_RIGHT),
            up_to=np.empty(width + _FAR_RIGHT),
            onward_from=np.empty(width + _FAR_RIGHT),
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


@kernel(inline=True)
def _move(trellis: Trellis, state: int, position: int) -> float:
    return trellis.moves[state * BUCKETS + _bucket(position - state)]


@kernel
def _fill_moves(trellis: Trellis, given: Int32s) -> None:
    width = len(given) + 1
    for state in range(width):
        weights = _row(trellis.weights, _class_of(trellis, given, state), BUCKETS)
        moves, total = _row(trellis.moves, state, BUCKETS), 0.0
        for bucket in range(_bucket(1 - state), _bucket(width - state) + 1):
            total += weights[bucket]
        scale = (1 - trellis.null_probability) / total
        for bucket in range(BUCKETS):
            moves[bucket] = weights[bucket] * scale
        moves[_FAR_LEFT] /= max(state - MAX_JUMP, 1)
        moves[_FAR_RIGHT] /= max(width + 1 - state - MAX_JUMP, 1)


@kernel(inline=True)
def _jump(trellis: Trellis, before: Float64s) -> None:
    """Fill `arrivals` with the probability of jumping to each position."""
    arrivals, all_moves, beam = trellis.arrivals, trellis.moves, trellis.beam
    for place in range(_FAR_RIGHT):
        arrivals[place] = 0.0
    rightward = leftward = 0.0
    for state in range(len(before)):
        mass = before[state]
        if mass > beam:
            for bucket in range(_FAR_LEFT + 1, _FAR_RIGHT):
                arrivals[state + bucket] += mass * all_moves[state * BUCKETS + bucket]
            rightward += mass * all_moves[state * BUCKETS + _FAR_RIGHT]
        arrivals[state + _FAR_RIGHT] = rightward
    for state in range(len(before) - 1, MAX_JUMP, -1):
        leftward += before[state] * (before[state] > beam) * all_moves[state * BUCKETS + _FAR_LEFT]
        arrivals[state + _FAR_LEFT] += leftward


@kernel
def _forward(trellis: Trellis, width: int, emissions: Float64s, linked: Float64s) -> None:
    """Run the forward pass, and leave in `linked` the part of each forward probability that does
    not come by NULL.
    """
    arrivals = trellis.arrivals[MAX_JUMP:]
    for state in range(width):
        trellis.forward[state] = state == 0
    for j in range(len(emissions) // width):
        before, after = _row(trellis.forward, j, width), _row(trellis.forward, j + 1, width)
        emission, arrived = _row(emissions, j, width), _row(linked, j, width)
        _jump(trellis, before)
        arrivals[0] = 0.0
        stay, total = trellis.null_probability * emission[0], 0.0
        for i in range(width):
            arrived[i] = arrivals[i] * emission[i]
            after[i] = arrived[i] + stay * before[i]
            total += after[i]
        trellis.scales[j] = total
        scale = 1 / total
        for i in range(width):
            arrived[i] *= scale
            after[i] *= scale


@kernel
def _start_backward(trellis: Trellis, given: Int32s, height: int) -> None:
    """Start the backward pass, and count the jumps to the end."""
    width = len(given) + 1
    last, total = _row(trellis.forward, height, width), 0.0
    for place in range(width + _FAR_RIGHT):
        trellis.arrivals[place] = trellis.up_to[place] = trellis.onward_from[place] = 0.0
    for state in range(width):
        total += last[state] * _move(trellis, state, width)
    for state in range(width):
        trellis.backward[state] = _move(trellis, state, width) / total
        counts = _row(trellis.counts, _class_of(trellis, given, state), BUCKETS)
        counts[_bucket(width - state)] += last[state] * trellis.backward[state]


@kernel(inline=True)
def _sum_arrivals(trellis: Trellis, width: int) -> None:
    """Compute the running sums of `arrivals`, only at the places that a far jump reads."""
    arrivals, up_to, onward_from = trellis.arrivals, trellis.up_to, trellis.onward_from
    left = right = 0.0
    for step in range(width - MAX_JUMP):
        low, high = MAX_JUMP + step, MAX_JUMP + width - 1 - step
        left, right = left + arrivals[low], right + arrivals[high]
        up_to[low], onward_from[high] = left, right


@kernel(inline=True)
def _count_jumps(trellis: Trellis, given: Int32s, state: int, mass: float) -> float:
    """Count the jumps of one word from one state, and return their part of the state's backward
    probability.
    """
    moves, arrivals = _row(trellis.moves, state, BUCKETS), trellis.arrivals
    counts = _row(trellis.counts, _class_of(trellis, given, state), BUCKETS)
    left = moves[_FAR_LEFT] * trellis.up_to[state + _FAR_LEFT]
    right = moves[_FAR_RIGHT] * trellis.onward_from[state + _FAR_RIGHT]
    counts[_FAR_LEFT] += mass * left
    counts[_FAR_RIGHT] += mass * right
    total = left + right
    for bucket in range(_FAR_LEFT + 1, _FAR_RIGHT):
        path = moves[bucket] * arrivals[state + bucket]
        counts[bucket] += mass * path
        total += path
    return total


@kernel
def _backward(trellis: Trellis, given: Int32s, emissions: Float64s, posteriors: Float64s) -> None:
    """Turn what `_forward` left in `posteriors` into posteriors, and count the jumps."""
    backward, arrivals, beam = trellis.backward, trellis.arrivals[MAX_JUMP:], trellis.beam
    width = len(given) + 1
    for j in range(len(emissions) // width - 1, -1, -1):
        emission, posterior = _row(emissions, j, width), _row(posteriors, j, width)
        before, scale = _row(trellis.forward, j, width), 1 / trellis.scales[j]
        for i in range(width):
            posterior[i] *= backward[i]
            arrivals[i] = emission[i] * backward[i] * scale
        arrivals[0] = 0.0
        _sum_arrivals(trellis, width)
        stay, by_null = trellis.null_probability * emission[0] * scale, 0.0
        for state in range(width):
            mass, onward = before[state], stay * backward[state]
            by_null += mass * onward
            if mass > beam:
                onward += _count_jumps(trellis, given, state, mass)
            backward[state] = onward
        posterior[0] = by_null


@kernel
def _infer(trellis: Trellis, shard: Bitext, emissions: Float64s, posteriors: Float64s) -> None:
    for pair in range(len(shard.cell_starts) - 1):
        first, end = shard.cell_starts[pair], shard.cell_starts[pair + 1]
        given = sentence(shard.given, pair)
        width = len(given) + 1
        _fill_moves(trellis, given)
        _forward(trellis, width, emissions[first:end], posteriors[first:end])
        _start_backward(trellis, given, (end - first) // width)
        _backward(trellis, given, emissions[first:end], posteriors[first:end])


@kernel
def _best_jumps(
    trellis: Trellis, before: Float64s, emission: Float64s, after: Float64s, origin: Int16s
) -> None:
    """Replace the paths in `after` that a jump beats. In a tie the leftmost state wins."""
    width, moves = len(before), trellis.moves
    far, far_state = 0.0, 0
    for i in range(1, width):
        state = i - MAX_JUMP
        if state >= 0 and before[state] * moves[state * BUCKETS + _FAR_RIGHT] > far:
            far, far_state = before[state] * moves[state * BUCKETS + _FAR_RIGHT], state
        best, best_state = far, far_state
        for state in range(max(i - MAX_JUMP + 1, 0), min(i + MAX_JUMP, width)):
            path = before[state] * moves[state * BUCKETS + i - state + MAX_JUMP]
            if path > best:
                best, best_state = path, state
        if best * emission[i] > after[i]:
            after[i], origin[i] = best * emission[i], best_state
    far = 0.0
    for state in range(width - 1, MAX_JUMP, -1):
        if before[state] * moves[state * BUCKETS + _FAR_LEFT] >= far:
            far, far_state = before[state] * moves[state * BUCKETS + _FAR_LEFT], state
        i = state - MAX_JUMP
        if far * emission[i] > after[i]:
            after[i], origin[i] = far * emission[i], far_state


@kernel
def _best_paths(trellis: Trellis, width: int, emissions: Float64s, origins: Int16s) -> None:
    """Run `_forward` with max for sum. `origins` gets the state that each best path came from."""
    for state in range(width):
        trellis.forward[state] = state == 0
    for j in range(len(emissions) // width):
        before, after = _row(trellis.forward, j, width), _row(trellis.forward, j + 1, width)
        emission, origin = _row(emissions, j, width), _row(origins, j, width)
        for i in range(width):
            after[i], origin[i] = before[i] * trellis.null_probability * emission[0], _BY_NULL
        _best_jumps(trellis, before, emission, after, origin)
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
            if last[i] * _move(trellis, i, width) > last[state] * _move(trellis, state, width):
                state = i
        for j in range(height - 1, -1, -1):
            origin = origins[j * width + state]
            choices[shard.emitted.starts[pair] + j] = 0 if origin == _BY_NULL else state
            state = state if origin == _BY_NULL else origin
