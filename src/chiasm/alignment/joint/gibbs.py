"""The joint model under a Dirichlet-process prior (DeNero, Bouchard-Côté and Klein 2008).

θ is integrated out: after n pairs, of which c are ⟨s, t⟩, the next is ⟨s, t⟩ with probability
(c + alpha P0(s, t)) / (n + alpha). P0 is the geometric mean of P(s) P(t | s) and P(t) P(s | t),
from word frequencies, IBM Model 1 and geometric lengths.

There is one chain on one thread, so the sampler is exact. It starts from the confident word links,
and θ is estimated by the mean counts of all its samples.
"""

import math

import numpy as np

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.joint.model import (
    Cover,
    PairCounts,
    at,
    fixed_log_factor,
    is_null,
    open_pair,
    phrases_of,
    place,
)
from chiasm.alignment.joint.operators import (
    MAX_PAIRS,
    SiteOutcomes,
    adopt,
    best_outcome,
    next_choice,
)
from chiasm.alignment.textbook.em import DirectionalModel
from chiasm.alignment.textbook.ibm import Ibm1
from chiasm.alignment.textbook.lexicon import Lexicon
from chiasm.execution.progress import progress
from chiasm.kernels.arrays import Float32s, Int32s, Int64s, Record
from chiasm.kernels.hashing import ABSENT, KeyTable, add_key, find_key, mix, pair_key
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct

CONCENTRATION = 10_000.0
#: The chance that a phrase of the base measure ends after any one of its words.
PHRASE_STOP = 0.8
_SWEEPS = 6
_MODEL_1_ITERATIONS = 4
_PAIRS_PER_CALL = 1024


class Model1(Struct):
    """t(emitted word | given word) for each cell of a `Bitext`."""

    cells: Float32s
    cell_starts: Int64s

    @classmethod
    def train(cls, bitext: Bitext, threads: int) -> "Model1":
        shards = bitext.shards()
        lexicon = Lexicon(shards)
        for _ in range(_MODEL_1_ITERATIONS):
            DirectionalModel(lexicon, Ibm1()).iterate(shards, threads)
        probabilities = lexicon.probabilities.astype(np.float32)
        cells = np.concatenate([probabilities[lexicon.entries(shard)] for shard in shards])
        return cls(cells=cells, cell_starts=bitext.cell_starts)


class Sampler(Struct):
    """The state of the Gibbs sampler.

    Every phrase pair that has ever been in place has an entry in `index`.
    """

    choice: SiteOutcomes
    forward: Model1
    reverse: Model1
    index: KeyTable
    counts: Int32s
    examples: Int32s
    entries: Int64s  # beside `choice.pairs`
    keys: Int64s
    concentration: float
    random_state: int
    total: int = 0

    @classmethod
    def create(
        cls, cover: Cover, forward: Model1, reverse: Model1, concentration: float, seed: int
    ) -> "Sampler":
        return cls(
            choice=SiteOutcomes.over(cover),
            forward=forward,
            reverse=reverse,
            index=KeyTable.with_capacity(0),
            counts=np.zeros(0, np.int32),
            examples=np.zeros(0, np.int32),
            entries=np.zeros(MAX_PAIRS, np.int64),
            keys=np.zeros(MAX_PAIRS, np.int64),
            concentration=concentration,
            random_state=int(np.random.default_rng(seed).integers(1 << 62)),
        )

    def make_room(self, pairs: range) -> None:
        """Make room for all that a sweep over these sentence pairs can add: two entries at each
        site.
        """
        lengths = np.diff(self.choice.cover.text.starts[pairs.start : pairs.stop + 1])
        needed = self.index.size + 2 * int(np.sum(lengths**2))
        if needed > len(self.counts):
            keys, added = self.index.keys[: self.index.size], (0, needed + self.index.size)
            self.counts = np.pad(self.counts[: len(keys)], added)
            self.examples = np.pad(self.examples[: len(keys)], added)
            self.index = KeyTable.with_capacity(len(self.counts))
            _add_keys(self.index, keys)


@kernel
def _add_keys(index: KeyTable, keys: Int64s) -> None:
    for entry in range(len(keys)):
        add_key(index, keys[entry])


@kernel
def _emission(
    cells: Float32s, width: int, given: int, given_end: int, emitted: int, emitted_end: int
) -> float:
    """Return Model 1's probability of one span given another, and NULL."""
    product = 1.0
    for word in range(emitted, emitted_end):
        total = float(cells[word * width])
        for cell in range(word * width + given + 1, word * width + given_end + 1):
            total += cells[cell]
        product *= total / (given_end - given + 1)
    return product


@kernel
def _base_measure(sampler: Sampler, pair: Record) -> float:
    cover, forward, reverse = sampler.choice.cover, sampler.forward, sampler.reverse
    n, m = cover.source_length, cover.length - cover.source_length
    start, end = pair.other_start - n, pair.other_end - n
    cells = forward.cells[forward.cell_starts[cover.pair] :]
    product = _emission(cells, n + 1, pair.start, pair.end, start, end)
    cells = reverse.cells[reverse.cell_starts[cover.pair] :]
    product *= _emission(cells, m + 1, start, end, pair.start, pair.end)
    frequencies, go_on = cover.text.frequencies[cover.first_word :], 1 - PHRASE_STOP
    for word in range(pair.start, pair.end):
        product *= frequencies[word] * go_on**2
    for word in range(pair.other_start, pair.other_end):
        product *= frequencies[word] * go_on**2
    return math.sqrt(product) * (PHRASE_STOP / go_on) ** 2


@kernel
def _seat(sampler: Sampler, key: int) -> None:
    size = sampler.index.size
    entry = add_key(sampler.index, key)
    if entry == size:
        sampler.examples[entry] = sampler.choice.cover.pair
    sampler.counts[entry] += 1
    sampler.total += 1


@kernel
def _log_predictive(sampler: Sampler, outcome: int) -> float:
    """Return the log probability of an outcome's pairs, taken one after another so that each sees
    those before it.
    """
    choice, score, product, total = sampler.choice, 0.0, 1.0, sampler.total
    for index in range(choice.starts[outcome], choice.starts[outcome + 1]):
        pair, entry = choice.pairs[index], sampler.entries[index]
        score += fixed_log_factor(choice.cover, pair)
        if not is_null(pair):
            count = 0 if entry == ABSENT else sampler.counts[entry]
            for earlier in range(choice.starts[outcome], index):
                count += sampler.keys[earlier] == sampler.keys[index]
            prior = sampler.concentration * _base_measure(sampler, pair)
            product *= (count + prior) / (total + sampler.concentration)
            total += 1
    return score + math.log(product)


@kernel
def lift_and_score(sampler: Sampler) -> None:
    """Take the outcome in place out of the counts, and score each outcome given the rest."""
    choice = sampler.choice
    for index in range(choice.size):
        sampler.keys[index] = sampler.entries[index] = ABSENT
        if not is_null(choice.pairs[index]):
            source, target = phrases_of(choice.cover, choice.pairs[index])
            sampler.keys[index] = pair_key(source, target)
            sampler.entries[index] = find_key(sampler.index, sampler.keys[index])
            if choice.starts[choice.in_place] <= index < choice.starts[choice.in_place + 1]:
                sampler.counts[sampler.entries[index]] -= 1
                sampler.total -= 1
    for outcome in range(choice.count):
        choice.scores[outcome] = _log_predictive(sampler, outcome)


@kernel
def _draw(sampler: Sampler) -> int:
    choice = sampler.choice
    top, total = choice.scores[best_outcome(choice)], 0.0
    for outcome in range(choice.count):
        total += math.exp(choice.scores[outcome] - top)
        choice.scores[outcome] = total
    sampler.random_state += 1
    point, outcome = total * mix(mix(sampler.random_state)) / 2.0**63, 0
    while outcome < choice.count - 1 and choice.scores[outcome] <= point:
        outcome += 1
    return outcome


@kernel
def sweep(sampler: Sampler, first: int, end: int, is_greedy: bool) -> None:
    """Visit every site of these sentence pairs. A greedy sweep takes the likeliest outcomes."""
    choice = sampler.choice
    for pair in range(first, end):
        open_pair(choice.cover, pair)
        while next_choice(choice):
            lift_and_score(sampler)
            outcome = best_outcome(choice) if is_greedy else _draw(sampler)
            adopt(choice, outcome)
            for index in range(choice.starts[outcome], choice.starts[outcome + 1]):
                if sampler.keys[index] != ABSENT:
                    _seat(sampler, sampler.keys[index])


@kernel
def start_from_links(sampler: Sampler, first: int, end: int) -> None:
    cover = sampler.choice.cover
    for pair in range(first, end):
        open_pair(cover, pair)
        for word in range(cover.source_length):
            partner = cover.text.partners[cover.first_word + word]
            if partner >= 0:
                place(cover, word, word + 1, partner, partner + 1)
                source, target = phrases_of(cover, at(cover, word))
                _seat(sampler, pair_key(source, target))


def train_by_sampling(bitext: Bitext, cover: Cover, seed: int, threads: int) -> PairCounts:
    """Train by Gibbs sampling.

    The last sweep is greedy, so that the cover is left with a likely alignment.
    """
    pairs = range(len(bitext))
    runs = [pairs[first : first + _PAIRS_PER_CALL] for first in pairs[::_PAIRS_PER_CALL]]
    sums = np.zeros(0)
    with progress("Sampling phrase pairs", (_SWEEPS + 1) * len(runs)) as advance:
        models = Model1.train(bitext, threads), Model1.train(bitext.swapped(), threads)
        sampler = Sampler.create(cover, *models, CONCENTRATION, seed)
        for sample in range(_SWEEPS + 1):
            for run in runs:
                sampler.make_room(run)
                if sample == 0:
                    start_from_links(sampler, run.start, run.stop)
                else:
                    sweep(sampler, run.start, run.stop, sample == _SWEEPS)
                advance(1)
            size = sampler.index.size
            sums = np.pad(sums, (0, size - len(sums))) + sampler.counts[:size]
    seen = np.flatnonzero(sums)
    sources, targets = np.divmod(sampler.index.keys[seen], 1 << 32)
    counts = sums[seen] / (_SWEEPS + 1)
    return PairCounts(
        sources.astype(np.int32), targets.astype(np.int32), counts, sampler.examples[seen]
    )
