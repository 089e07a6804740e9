"""Training the two networks side by side: one reads the target forwards, and one backwards.

The number of steps follows from the corpus alone, and the rates fall to 0 at the last. The steps
are taken in *stages*, after each of which all is saved, so that a stopped run can go on.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from chiasm.execution.progress import Advance, progress
from chiasm.execution.threads import ordered_map
from chiasm.kernels.arrays import Array, Int64s
from chiasm.neural.network import WIDTH, EncoderDecoder, best_device, padded, torch_threads
from chiasm.neural.optimiser import Optimiser
from chiasm.storage.results import Results, announced, digest
from chiasm.text.corpus import Sentences

#: The pieces of both sides that each network reads, unless that is too few passes or too many.
_BUDGET = 6_500_000
_FEWEST_PASSES, _MOST_PASSES = 3, 30
_PIECES_PER_STEP = 2500
_STEPS_PER_STAGE = 200
_WARM_UP_STEPS, _COOLING_SHARE = 30, 0.7
#: It grows with the number of passes, from none at one.
_DROPOUT_PER_DOUBLING = 0.055
_CHECKPOINT = "neural_checkpoint"

Weights = dict[str, Array]


def _batches(source: Sentences, target: Sentences, seed: int) -> Iterator[Int64s]:
    """Yield rows of like length, one pass after another."""
    random, ours, theirs = np.random.default_rng(seed), source.lengths(), target.lengths()
    while True:
        order = np.lexsort((ours + 2 * random.random(len(ours)), theirs // 2))
        sizes = np.cumsum(ours[order] + theirs[order] + 2)
        batches = np.split(order, np.flatnonzero(np.diff(sizes // _PIECES_PER_STEP)) + 1)
        yield from (batches[index] for index in random.permutation(len(batches)))


def _dropped(share: float, random: torch.Generator, values: Tensor) -> Tensor:
    """Drop the same units at each place of a sentence (Gal and Ghahramani 2016), which is cheap."""
    kept = torch.rand(len(values), 1, WIDTH, generator=random) > share
    return values * (kept / (1 - share)).to(values.device)


class _Learner:
    def __init__(
        self, pairs: tuple[Sentences, Sentences], sizes: tuple[int, int], backward: bool, seed: int
    ) -> None:
        self._pairs, self._backward, self._seed = pairs, backward, seed % 2**31 + backward
        pieces = sum(len(side.words) + len(side) for side in pairs)
        passes = min(max(_BUDGET / pieces, _FEWEST_PASSES), _MOST_PASSES)
        self.steps = round(passes * max(pieces / _PIECES_PER_STEP, 1))
        self._dropout, self._device = _DROPOUT_PER_DOUBLING * np.log2(passes), best_device()
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self._seed)
            self.network = EncoderDecoder(*sizes).to(self._device)
        self.optimiser = Optimiser(self.network)

    def take_steps(self, steps: range, advance: Advance) -> None:
        random = torch.Generator().manual_seed(self._seed * self.steps + steps.start)
        drop, (source, target) = partial(_dropped, float(self._dropout), random), self._pairs
        batches = islice(_batches(source, target, self._seed), steps.start, None)
        torch.set_flush_denormal(True)  # for this thread; such numbers are a hundred times slower
        for step, rows in zip(steps, batches, strict=False):
            sides = padded(source.select(rows)), padded(target.select(rows), self._backward)
            tensors = (torch.from_numpy(side).to(self._device) for side in sides)
            (-self.network(*tensors, drop).mean()).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            pace = min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / self.steps) / _COOLING_SHARE)
            self.optimiser.step(step + 1, pace)
            self.network.zero_grad()
            advance(1)
        torch.set_flush_denormal(False)


def _resume(learners: list[_Learner], results: Results, key: str) -> int:
    """Load any checkpoint, and return the number of steps that it has taken."""
    for done in range(_STEPS_PER_STAGE, learners[0].steps, _STEPS_PER_STAGE):
        if results.has(_CHECKPOINT, f"{key}{done}"):
            saved = results.read(_CHECKPOINT, f"{key}{done}")
            for learner, (weights, state) in zip(learners, saved, strict=True):
                learner.network.load(weights)
                learner.optimiser.load(state)
            return done
    return 0


def train_networks(
    pairs: tuple[Sentences, Sentences],
    sizes: tuple[int, int],
    seed: int,
    threads: int,
    results: Results,
) -> list[Weights]:
    """Return the forward network's weights, and the backward one's. `sizes` count pieces."""
    learners = [_Learner(pairs, sizes, backward, seed) for backward in (False, True)]
    key, total = digest(pairs, sizes, seed), learners[0].steps
    done = _resume(learners, results, key)
    with progress("Training networks", 2 * (total - done)) as advance:
        for first in range(done, total, _STEPS_PER_STAGE):
            steps = range(first, min(first + _STEPS_PER_STAGE, total))
            work = partial(_Learner.take_steps, steps=steps, advance=advance)
            with announced(f"neural{first}"), torch_threads(max(threads // 2, 1)):
                list(ordered_map(work, learners, min(threads, 2)))
                if steps.stop < total:
                    saved = [(own.network.arrays(), own.optimiser.arrays()) for own in learners]
                    results.write(_CHECKPOINT, f"{key}{steps.stop}", saved)
    return [
        {name: array.astype(np.float16) for name, array in own.network.arrays().items()}
        for own in learners
    ]
