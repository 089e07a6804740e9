"""What each side's sentences say about being grouped, estimated from the last pass's groups.

A group is a row: its first source sentence, the one after its last, and the same for the target.
"""

import math

import numpy as np

from chiasm.alignment.sentences.lexicon import StemPairs
from chiasm.alignment.sentences.scores import MOST_MERGED, Evidence, Side
from chiasm.alignment.sentences.text import ENDINGS, Text
from chiasm.kernels.arrays import Array, Float64s, Int64s, ranges, starts_of

#: How often a stem's partner is in the translation, until the groups say more, and how many
#: groups that belief is worth.
_RELIABILITY, _RELIABILITY_WEIGHT = 0.4, 2.0
_SHORT_RELIABILITY = 0.2  # of a word of a few letters, which may be spelled alike by chance
_LENGTH_SHAPE = 2.0  # of the gamma distribution of a sentence's length
_SPREAD, _SPREAD_WEIGHT = 0.6, 10  # of the difference of the lengths' square roots
_USUAL_LENGTH = 100  # characters, to which both sides are scaled
_ENDING_WEIGHT = 5.0
_MERGE_ODDS, _MERGE_WEIGHT, _LEAST_MERGE_ODDS = 0.135, 30, 0.03
#: The log odds of a group going on past a break, against those after a full stop.
_PAST_PARAGRAPH, _PAST_CLAUSE = -2.5, 1.0
_PARAGRAPH_MISMATCH = -1.5


def weigh(
    source: Text, target: Text, pairs: StemPairs, groups: Array, ratio: float, units: Array
) -> Evidence:
    """`ratio` is a translation's length over its source's. No group crosses a cell of `units`."""
    links = np.array(sorted(pairs), np.int64).reshape(-1, 2)
    scale = _USUAL_LENGTH / math.sqrt(source.lengths.mean() * target.lengths.mean() / ratio)
    ours = _side(source, target, links, groups, scale, units[:, 0])
    theirs = _side(
        target, source, links[:, ::-1], groups[:, [2, 3, 0, 1]], scale / ratio, units[:, 1]
    )
    misfits = np.sqrt(np.diff(ours.offsets[groups[:, :2]])) - np.sqrt(
        np.diff(theirs.offsets[groups[:, 2:]])
    )
    spread = (np.abs(misfits).sum() + _SPREAD * _SPREAD_WEIGHT) / (len(groups) + _SPREAD_WEIGHT)
    endings = _ending_scores(source, target, groups)
    return Evidence(
        source=ours,
        target=theirs,
        spread=spread,
        per_merge=_per_merge(groups),
        endings=endings.ravel(),
    )


def _per_merge(groups: Array) -> float:
    """Return the log odds of two sentences against one on a side, where the other has one."""
    sizes = groups[:, 1] - groups[:, 0] + groups[:, 3] - groups[:, 2]
    merged = (sizes == 3).sum() / 2 + _MERGE_ODDS * _MERGE_WEIGHT
    return math.log(max(merged / ((sizes == 2).sum() + _MERGE_WEIGHT), _LEAST_MERGE_ODDS))


def _side(text: Text, other: Text, links: Array, groups: Array, scale: float, units: Array) -> Side:
    places = _partner_places(other, links)
    place_starts = np.searchsorted(places, np.arange(len(text.stems) + 1) << 32)
    rates = np.diff(place_starts) / max(len(other.words), 1)
    reliability = _reliability(text, other, places, rates, groups)
    has_partner = rates[text.words] > 0
    offsets = starts_of(text.lengths) * scale
    return Side(
        words=text.words[has_partner],
        starts=starts_of(has_partner.astype(np.int64))[text.starts],
        sizes=text.starts,
        places=places & 0xFFFFFFFF,
        place_starts=place_starts,
        rates=rates,
        odds=reliability / (1 - reliability),
        misses=np.log1p(-reliability),
        offsets=offsets,
        length_chances=_length_chances(offsets).ravel(),
        joins=_join_scores(text),
        endings=text.endings,
        units=np.searchsorted(units, np.arange(len(text)), "right"),
    )


def _partner_places(other: Text, links: Array) -> Int64s:
    """Return, sorted, each stem in the upper half with a sentence that has a partner of it."""
    sentences = other.sentence_of_word[np.argsort(other.words, kind="stable")]
    counts = np.bincount(other.words)
    sizes = counts[links[:, 1]]
    found = sentences[ranges(starts_of(counts)[links[:, 1]], sizes)]
    return np.unique(np.repeat(links[:, 0], sizes) << 32 | found)


def _reliability(text: Text, other: Text, places: Int64s, rates: Array, groups: Array) -> Array:
    """Estimate how often each stem's partner is in its translation, other than by chance."""
    rows, words = text.words_of(groups[:, 0], groups[:, 1])
    firsts, ends = groups[rows, 2], groups[rows, 3]
    is_hit = np.searchsorted(places, words << 32 | firsts) < np.searchsorted(
        places, words << 32 | ends
    )
    expected = rates[words] * (other.starts[ends] - other.starts[firsts])
    chance = expected / (1 + expected)
    hits = np.bincount(words, is_hit - chance, len(rates))
    trials = np.bincount(words, 1 - chance, len(rates))
    is_short = np.array([len(word) < 4 and word.isalpha() for word in text.stems], bool)
    belief = np.where(is_short, _SHORT_RELIABILITY, _RELIABILITY)
    estimate = (hits + belief * _RELIABILITY_WEIGHT) / (trials + _RELIABILITY_WEIGHT)
    return np.asarray(np.clip(estimate, 0.01, 0.95))


def _length_chances(offsets: Float64s) -> Array:
    """Return, by end and count, the log density of the root of that many sentences' length."""
    scale = offsets[-1] / (len(offsets) - 1) / _LENGTH_SHAPE
    chances = np.zeros((len(offsets), MOST_MERGED))
    for count in range(1, min(MOST_MERGED + 1, len(offsets))):
        length, shape = offsets[count:] - offsets[:-count], count * _LENGTH_SHAPE
        gamma = shape * np.log(length / scale) - length / scale - math.lgamma(shape)
        chances[count:, count - 1] = np.logaddexp(gamma + np.log(2 / np.sqrt(length)), -6.0)
    return chances


def _join_scores(text: Text) -> Float64s:
    goes_on = np.r_[text.starts_in_lower_case[1:], False]
    # Where each paragraph is one sentence, as in subtitles, its end says little.
    weight = 1 - text.ends_paragraph.mean() ** 4
    return np.asarray(_PAST_CLAUSE * goes_on + weight * _PAST_PARAGRAPH * text.ends_paragraph)


def _ending_scores(source: Text, target: Text, groups: Array) -> Array:
    """Return how much more often than by chance each two endings close a group, as a logarithm."""
    seen = np.zeros((ENDINGS, ENDINGS))
    np.add.at(seen, (source.endings[groups[:, 1] - 1], target.endings[groups[:, 3] - 1]), 1)
    expected = np.outer(seen.sum(1), seen.sum(0)) / max(len(groups), 1)
    is_last = np.arange(ENDINGS) % 2
    belief = np.ones((ENDINGS, ENDINGS))
    if min(source.ends_paragraph.sum(), target.ends_paragraph.sum()) > 1:
        belief = np.exp(_PARAGRAPH_MISMATCH * (is_last[:, None] != is_last))
    return np.asarray(np.log((seen + _ENDING_WEIGHT * belief) / (expected + _ENDING_WEIGHT)))
