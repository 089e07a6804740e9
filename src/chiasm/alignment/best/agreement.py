"""The `best` aligner: two HMMs trained by agreement (Liang et al. 2006).

Both directions learn from the same soft links, whose weight is the product of the two posteriors.
A link that only one direction believes in therefore fades, and the links stay sparse. From them
`link_counts` derives the translation probabilities of each round. The first links come from Model 1
on stems, and nothing ties them to the diagonal. At the end each word takes the link with the best
mean posterior.

A round is one job for each block, which reads the block's old links and sets new ones aside.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chiasm.alignment.best.counting import LinkCounter
from chiasm.alignment.best.link_counts import LinkCounts, StemLevel, Words
from chiasm.alignment.best.seed import InitialLinks
from chiasm.alignment.best.soft_links import agreed_links, no_links
from chiasm.alignment.best.spelling import stem_ids
from chiasm.alignment.best.tables import AlignerTables, JumpTable
from chiasm.alignment.bitext import Bitext, Choices
from chiasm.alignment.blocks import ShardBlock, blocks_of
from chiasm.alignment.textbook.em import Distortion
from chiasm.alignment.textbook.hmm import BUCKETS, Hmm, frequent_word_classes
from chiasm.alignment.textbook.ibm import Ibm1
from chiasm.execution.progress import Advance, progress
from chiasm.execution.scratch import Piece
from chiasm.execution.shuffle import DealtRows
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Array, Float64s, starts_of
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.vocabulary import Vocabulary

#: From coarse to fine: the letters in a stem (None for the whole word), and its smoothing in links.
_LEVELS = ((3, 30.0), (5, 60.0), (None, 100.0))
#: A corpus of fewer words is smoothed less in proportion, down to this share: its few links would
#: otherwise lose to the HMM's taste for the diagonal.
_FULLY_SMOOTHED, _LEAST_SMOOTHING = 300_000, 0.03
_SEED_LEVEL = 1
_HMM_ITERATIONS = 5
_NULL_PROBABILITY = 0.2
_BEAM = 1e-3
_JUMP_CLASSES = 300
_RARE_CLASS = 1  # of `frequent_word_classes`; the frequent words' classes follow it
_MIN_POSTERIOR = 0.4


class _Linked(NamedTuple):
    """A block and its present soft links, if it has any."""

    block: ShardBlock
    links: Piece | None = None
    starts: Sequence[int] = ()  # of each shard's links

    def emissions(
        self, corpus: Bitext, counts: LinkCounts
    ) -> Iterator[tuple[Bitext, tuple[Float64s, Float64s]]]:
        """Yield each shard, and its cells in both directions."""
        shards = self.block.shards(corpus)
        if self.links is None:
            links = [no_links()] * len(shards)
        else:
            links = [self.links.read(start, stop) for start, stop in pairwise(self.starts)]
        return zip(shards, counts.emissions(self.block.pairs(corpus), shards, links), strict=True)

    def discard(self) -> None:
        if self.links is not None:
            self.links.discard()


class _Outcome(NamedTuple):
    """What one round yields for one block."""

    linked: _Linked
    dealt: DealtRows


@dataclass(frozen=True)
class _Training:
    """What stays the same from round to round."""

    corpus: Bitext
    counter: LinkCounter
    workers: Workers

    def set_aside(self, block: ShardBlock, links: Sequence[Array]) -> _Outcome:
        """Store a block's new links in scratch space. `links` has those of each shard."""
        scratch, starts = self.workers.scratch, starts_of([len(found) for found in links])
        dealt = self.counter.deal(block.shards(self.corpus), links, scratch)
        return _Outcome(_Linked(block, scratch.put(*links), starts.tolist()), dealt)

    def count(self, outcomes: Sequence[_Outcome]) -> LinkCounts:
        return self.counter.count([outcome.dealt for outcome in outcomes], self.workers)


def align_by_agreement(
    bitext: Bitext, words: Words, workers: Workers
) -> tuple[Choices, Choices, AlignerTables]:
    share = min(max(len(bitext.given.words) / _FULLY_SMOOTHED, _LEAST_SMOOTHING), 1.0)
    levels = [StemLevel(*stem_ids(*words, letters), share * links) for letters, links in _LEVELS]
    training, blocks = _Training(bitext, LinkCounter.of(bitext, levels), workers), blocks_of(bitext)
    hmms = _hmm(bitext.given.words), _hmm(bitext.emitted.words)
    rounds = [(Ibm1(), Ibm1()), *[hmms] * _HMM_ITERATIONS]
    with progress("Aligning words", (len(rounds) + 1) * len(blocks)) as advance:
        outcomes = _seed(training, blocks, levels[_SEED_LEVEL])
        for distortions in rounds:
            outcomes = _iterate(training, outcomes, distortions, advance)
        counts, linked = training.count(outcomes), [outcome.linked for outcome in outcomes]
        forward, reverse = _decode_all(bitext, linked, counts, hmms, workers, advance)
    stems = counts.saved(words, [letters for letters, _ in _LEVELS])
    return forward, reverse, AlignerTables(stems, *map(_saved_jumps, hmms, words))


def align_by_tables(
    bitext: Bitext, words: Words, tables: AlignerTables, workers: Workers
) -> tuple[Choices, Choices]:
    """Align in both directions with saved tables.

    Nothing is learned, so a pair's links do not depend on the other pairs.
    """
    blocks, counts = list(map(_Linked, blocks_of(bitext))), LinkCounts.recall(tables.levels, words)
    hmms = _recalled_hmm(tables.forward, words[0]), _recalled_hmm(tables.reverse, words[1])
    with progress("Aligning words", len(blocks)) as advance:
        return _decode_all(bitext, blocks, counts, hmms, workers, advance)


def pair_posteriors(pair: Bitext, words: Words, tables: AlignerTables, hints: Float64s) -> Float64s:
    """Return each link's mean posterior for one pair, by source and target place.

    `hints` has that shape too, and adds to how much likelier than chance the tables find a link.
    """
    swapped, counts = pair.swapped(), LinkCounts.recall(tables.levels, words)
    ((forward, reverse),) = counts.emissions(pair, [pair], [no_links()])

    def infer(bitext: Bitext, hmm: Hmm, ratios: Float64s, added: Float64s) -> Float64s:
        ratios.reshape(len(added), -1)[:, 1:] += added
        return hmm.infer(bitext, ratios)[0].reshape(len(added), -1)[:, 1:]

    by_target = infer(pair, _recalled_hmm(tables.forward, words[0]), forward, hints.T)
    by_source = infer(swapped, _recalled_hmm(tables.reverse, words[1]), reverse, hints)
    return (by_source + by_target.T) / 2


def _hmm(given_words: Array) -> Hmm:
    return Hmm(frequent_word_classes(given_words, _JUMP_CLASSES), _NULL_PROBABILITY, _BEAM)


def _saved_jumps(hmm: Hmm, given_words: Sequence[str]) -> JumpTable:
    frequent = np.flatnonzero(hmm.classes > _RARE_CLASS)
    in_order = frequent[np.argsort(hmm.classes[frequent])]
    return JumpTable(Vocabulary.from_words(given_words[w] for w in in_order), hmm.weights.ravel())


def _recalled_hmm(saved: JumpTable, given_words: Sequence[str]) -> Hmm:
    ids = saved.frequent_words.ids(given_words)
    classes = np.where(ids == UNKNOWN_WORD, _RARE_CLASS, ids - FIRST_WORD + _RARE_CLASS + 1)
    hmm = Hmm(classes, _NULL_PROBABILITY, _BEAM)
    hmm.weights = saved.weights.reshape(-1, BUCKETS)
    return hmm


def _seed(training: _Training, blocks: Sequence[ShardBlock], level: StemLevel) -> list[_Outcome]:
    seed = InitialLinks.train(training.corpus, level, training.workers)

    def link(block: ShardBlock) -> _Outcome:
        shards = enumerate(block.shards(training.corpus), block.first_shard)
        return training.set_aside(block, [seed.links(number, shard) for number, shard in shards])

    outcomes = list(training.workers.map(link, blocks))
    seed.discard()
    return outcomes


def _iterate(
    training: _Training,
    last: Sequence[_Outcome],
    distortions: tuple[Distortion, Distortion],
    advance: Advance,
) -> list[_Outcome]:
    """Run one round: replace the last round's links, and update both models of word order."""
    counts, blocks = training.count(last), [outcome.linked for outcome in last]

    def relink(old: _Linked) -> tuple[_Outcome, Float64s, Float64s]:
        links, forward_totals, reverse_totals = [], np.zeros(1), np.zeros(1)
        for shard, (forward, reverse) in old.emissions(training.corpus, counts):
            forward, forward_statistics = distortions[0].infer(shard, forward)
            reverse, reverse_statistics = distortions[1].infer(shard.swapped(), reverse)
            links.append(agreed_links(shard, forward, reverse))
            forward_totals = forward_totals + forward_statistics
            reverse_totals = reverse_totals + reverse_statistics
        return training.set_aside(old.block, links), forward_totals, reverse_totals

    results = []
    for old, result in zip(blocks, training.workers.map(relink, blocks), strict=True):
        results.append(result)
        old.discard()
        advance(1)
    outcomes, *statistics = zip(*results, strict=True)
    for distortion, by_block in zip(distortions, statistics, strict=True):
        distortion.update(np.sum(by_block, axis=0))
    return list(outcomes)


def _decode_all(
    corpus: Bitext,
    blocks: Sequence[_Linked],
    counts: LinkCounts,
    hmms: tuple[Hmm, Hmm],
    workers: Workers,
    advance: Advance,
) -> tuple[Choices, Choices]:
    """Return the best alignments in both directions, and discard the blocks' links."""

    def decode(block: _Linked) -> list[tuple[Choices, Choices]]:
        return [_decode(hmms, shard, *ratios) for shard, ratios in block.emissions(corpus, counts)]

    choices = []
    for block, by_shard in zip(blocks, workers.map(decode, blocks), strict=True):
        choices += by_shard
        block.discard()
        advance(1)
    forward, reverse = (Choices.concatenate(list(way)) for way in zip(*choices, strict=True))
    return forward, reverse


def _decode(
    hmms: tuple[Hmm, Hmm], shard: Bitext, forward_ratios: Float64s, reverse_ratios: Float64s
) -> tuple[Choices, Choices]:
    swapped = shard.swapped()
    forward, _ = hmms[0].infer(shard, forward_ratios)
    reverse, _ = hmms[1].infer(swapped, reverse_ratios)

    def choose(bitext: Bitext, own: Float64s, other: Float64s, ratios: Float64s) -> Choices:
        means = (own + bitext.transposed(other)) / 2
        means[bitext.row_starts()[:-1]] = _MIN_POSTERIOR
        return Choices(bitext.best_cells(means), bitext.match_scores(ratios))

    return (
        choose(shard, forward, reverse, forward_ratios),
        choose(swapped, reverse, forward, reverse_ratios),
    )
