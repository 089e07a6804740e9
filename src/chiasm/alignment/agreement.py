"""The `best` aligner: two HMMs trained by agreement (Liang et al. 2006).

Both directions learn from the same soft links, whose weight is the product of the two posteriors.
A link that only one direction believes in therefore fades, and the links stay sparse. From them
`link_counts` derives the translation probabilities of each round. The first links come from Model 1
on stems, and nothing ties them to the diagonal. At the end each word takes the link with the best
mean posterior.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from chiasm.alignment.bitext import Bitext, Choices
from chiasm.alignment.em import DirectionalModel, Distortion
from chiasm.alignment.hmm import BUCKETS, Hmm, frequent_word_classes
from chiasm.alignment.ibm import Ibm1
from chiasm.alignment.lexicon import Lexicon
from chiasm.alignment.link_counts import SOFT_LINK, Level, LinkCounts, Words
from chiasm.alignment.spelling import stem_ids
from chiasm.alignment.tables import AlignerTables, JumpTable
from chiasm.runtime.arrays import Array, Float64s
from chiasm.runtime.executor import ordered_map
from chiasm.runtime.progress import Advance, progress
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.vocabulary import Vocabulary

#: From coarse to fine: the letters in a stem (None for the whole word), and its smoothing in links.
_LEVELS = ((3, 30.0), (5, 60.0), (None, 100.0))
_SEED_LEVEL = 1
_SEED_SHARDS = 64  # bounds the memory of Model 1, whose table is dense
_SEED_ITERATIONS = 3
_HMM_ITERATIONS = 5
_NULL_PROBABILITY = 0.2
_BEAM = 1e-3
_JUMP_CLASSES = 300
_RARE_CLASS = 1  # of `frequent_word_classes`; the frequent words' classes follow it
#: The product is raised to this power. At 1 it starves links from one word to several.
_AGREEMENT_POWER = 0.6
_MIN_PRODUCT = 0.0015
_MIN_POSTERIOR = 0.4


@dataclass
class _Shard:
    """Some pairs as each direction sees them, and their present soft links."""

    forward: Bitext
    reverse: Bitext
    links: Array


def align_by_agreement(
    bitext: Bitext, words: Words, threads: int
) -> tuple[Choices, Choices, AlignerTables]:
    levels = [Level(*stem_ids(*words, letters), smoothing) for letters, smoothing in _LEVELS]
    shards = _unlinked_shards(bitext)
    sample = shards[:: -(-len(shards) // _SEED_SHARDS)]
    hmms = _hmm(bitext.given.words), _hmm(bitext.emitted.words)
    rounds = [(Ibm1(), Ibm1()), *[hmms] * _HMM_ITERATIONS]
    work = _SEED_ITERATIONS * len(sample) + (len(rounds) + 1) * len(shards)
    with progress("Aligning words", work) as advance:
        _seed(sample, levels[_SEED_LEVEL], threads, advance)
        for distortions in rounds:
            _iterate(shards, _count(levels, shards), distortions, threads, advance)
        counts = _count(levels, shards)
        forward, reverse = _decode_all(shards, counts, hmms, threads, advance)
    stems = counts.saved(words, [letters for letters, _ in _LEVELS])
    return forward, reverse, AlignerTables(stems, *map(_saved_jumps, hmms, words))


def align_by_tables(
    bitext: Bitext, words: Words, tables: AlignerTables, threads: int
) -> tuple[Choices, Choices]:
    """Nothing is learned, so a pair's links do not depend on the other pairs."""
    shards, counts = _unlinked_shards(bitext), LinkCounts.recall(tables.levels, words)
    hmms = _recalled_hmm(tables.forward, words[0]), _recalled_hmm(tables.reverse, words[1])
    with progress("Aligning words", len(shards)) as advance:
        return _decode_all(shards, counts, hmms, threads, advance)


def pair_posteriors(pair: Bitext, words: Words, tables: AlignerTables, hints: Float64s) -> Float64s:
    """For one pair, each link's mean posterior, by source and target place.

    `hints` has that shape too, and adds to how much likelier than chance the tables find a link.
    """
    swapped, counts = pair.swapped(), LinkCounts.recall(tables.levels, words)
    forward, reverse = counts.emissions(pair, swapped, np.empty(0, SOFT_LINK))

    def infer(bitext: Bitext, hmm: Hmm, ratios: Float64s, added: Float64s) -> Float64s:
        ratios.reshape(len(added), -1)[:, 1:] += added
        return hmm.infer(bitext, ratios)[0].reshape(len(added), -1)[:, 1:]

    by_target = infer(pair, _recalled_hmm(tables.forward, words[0]), forward, hints.T)
    by_source = infer(swapped, _recalled_hmm(tables.reverse, words[1]), reverse, hints)
    return (by_source + by_target.T) / 2


def _unlinked_shards(bitext: Bitext) -> list[_Shard]:
    return [_Shard(part, part.swapped(), np.empty(0, SOFT_LINK)) for part in bitext.shards()]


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


def _count(levels: Sequence[Level], shards: Sequence[_Shard]) -> LinkCounts:
    return LinkCounts.count(levels, [s.forward for s in shards], [s.links for s in shards])


def _seed(shards: Sequence[_Shard], level: Level, threads: int, advance: Advance) -> None:
    """Gives the shards the links on which the two directions of Model 1 agree."""
    forward = [shard.forward.mapped(level.source_ids, level.target_ids) for shard in shards]
    reverse = [stems.swapped() for stems in forward]

    def train(stems: Sequence[Bitext]) -> DirectionalModel:
        model = DirectionalModel(Lexicon(stems), Ibm1())
        for _ in range(_SEED_ITERATIONS):
            model.iterate(stems, threads=1)
            advance(len(stems) / 2)
        return model

    forward_model, reverse_model = ordered_map(train, [forward, reverse], threads)

    def link(index: int) -> Array:
        _, forward_posteriors, _ = forward_model.expect(forward[index])
        _, reverse_posteriors, _ = reverse_model.expect(reverse[index])
        return _agreed_links(shards[index], forward_posteriors, reverse_posteriors)

    for shard, links in zip(shards, ordered_map(link, range(len(shards)), threads), strict=True):
        shard.links = links


def _iterate(
    shards: Sequence[_Shard],
    counts: LinkCounts,
    distortions: tuple[Distortion, Distortion],
    threads: int,
    advance: Advance,
) -> None:
    """Replaces each shard's links, and updates both models of word order."""

    def relink(shard: _Shard) -> tuple[Float64s, Float64s]:
        forward, reverse = counts.emissions(shard.forward, shard.reverse, shard.links)
        forward, forward_statistics = distortions[0].infer(shard.forward, forward)
        reverse, reverse_statistics = distortions[1].infer(shard.reverse, reverse)
        shard.links = _agreed_links(shard, forward, reverse)
        return forward_statistics, reverse_statistics

    forward_totals = reverse_totals = np.zeros(1)
    for forward, reverse in ordered_map(relink, shards, threads):
        forward_totals, reverse_totals = forward_totals + forward, reverse_totals + reverse
        advance(1)
    distortions[0].update(forward_totals)
    distortions[1].update(reverse_totals)


def _decode_all(
    shards: Sequence[_Shard],
    counts: LinkCounts,
    hmms: tuple[Hmm, Hmm],
    threads: int,
    advance: Advance,
) -> tuple[Choices, Choices]:
    forward, reverse = [], []
    for choices in ordered_map(partial(_decode, counts, hmms), shards, threads):
        forward.append(choices[0])
        reverse.append(choices[1])
        advance(1)
    return Choices.concatenate(forward), Choices.concatenate(reverse)


def _decode(counts: LinkCounts, hmms: tuple[Hmm, Hmm], shard: _Shard) -> tuple[Choices, Choices]:
    forward_ratios, reverse_ratios = counts.emissions(shard.forward, shard.reverse, shard.links)
    forward, _ = hmms[0].infer(shard.forward, forward_ratios)
    reverse, _ = hmms[1].infer(shard.reverse, reverse_ratios)

    def choose(bitext: Bitext, own: Float64s, other: Float64s, ratios: Float64s) -> Choices:
        means = (own + bitext.transposed(other)) / 2
        means[bitext.row_starts()[:-1]] = _MIN_POSTERIOR
        return Choices(bitext.best_cells(means), bitext.match_scores(ratios))

    return (
        choose(shard.forward, forward, reverse, forward_ratios),
        choose(shard.reverse, reverse, forward, reverse_ratios),
    )


def _agreed_links(shard: _Shard, forward: Float64s, reverse: Float64s) -> Array:
    products = shard.forward.transposed(reverse)
    products *= forward
    cells = np.flatnonzero(products >= _MIN_PRODUCT)
    links = np.empty(len(cells), SOFT_LINK)
    links["source"], links["target"] = shard.forward.words_of(cells)
    links["weight"] = products[cells] ** _AGREEMENT_POWER
    return links
