import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiasm.alignment.sentences import pairing, scores
from chiasm.alignment.sentences.band import Band, anchors
from chiasm.alignment.sentences.evidence import weigh
from chiasm.alignment.sentences.lexicon import cognates, learned_pairs
from chiasm.alignment.sentences.pairing import pair_sentences, pair_within_units
from chiasm.alignment.sentences.search import best_groups
from chiasm.alignment.sentences.text import Text
from reference.sentence_groups import ways, word_score

SEEDS = st.integers(0, 10**6)
CIPHER = str.maketrans("abdeghilmnorstuv", "бвгджзлмнпрстфцш")


def invented(count, seed=0, numbers=0.3):
    """Sentences of invented words, and the same in another alphabet. Some hold a number."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("abdeghilmnorstuv", k=rng.randint(3, 9))) for _ in range(400)]
    source, target = [], []
    for _ in range(count):
        own = rng.choices(words, k=rng.randint(4, 20))
        own += [str(rng.randrange(10**6))] * (rng.random() < numbers)
        source.append(" ".join(own).capitalize() + ".")
        target.append(" ".join(own).translate(CIPHER).capitalize() + ".")
    return source, target


def whole_band(rows, columns):
    return Band(firsts=np.zeros(rows + 1, np.int64), starts=np.arange(rows + 2) * (columns + 1))


def links(source, target, words=()):
    return list(map(str, pair_sentences([source], [target], words)))


@given(st.integers(1, 4), st.integers(1, 4), SEEDS)
def test_the_search_agrees_with_listing_every_way(rows, columns, seed):
    table = np.random.default_rng(seed).normal(-3, 4, (rows + 1, columns + 1, len(scores.SHAPES)))
    table = table.astype(np.float32)
    groups, probabilities, total = best_groups(whole_band(rows, columns), table.ravel())
    every = list(ways(lambda *place: float(table[place]), rows, columns))
    assert groups.tolist() == max(every)[1]
    assert total == pytest.approx(np.logaddexp.reduce([weight for weight, _ in every]))
    for group, probability in zip(groups.tolist(), probabilities, strict=True):
        assert probability == pytest.approx(
            sum(np.exp(w - total) for w, own in every if group in own)
        )


@given(SEEDS)
def test_words_score_as_their_definition_says(seed):
    rng = random.Random(seed)
    source, target = (
        Text.from_paragraphs([[" ".join(rng.choices("123456789", k=3)) for _ in range(6)]])
        for _ in range(2)
    )
    pairs, band = cognates(source, target), whole_band(6, 6)
    none, corners = np.zeros((0, 4), np.int64), np.array([(0, 0), (6, 6)])
    evidence, wordless = (weigh(source, target, own, none, 1, corners) for own in (pairs, set()))
    table, rest = (scores.score_groups(e, band).reshape(7, 7, -1) for e in (evidence, wordless))
    for shape, (a, b) in enumerate(scores.SHAPES):
        i, j = rng.randint(a, 6), rng.randint(b, 6)
        ours, theirs = range(i - a, i), range(j - b, j)
        naive = word_score(evidence.source, source, target, pairs, ours, theirs) + word_score(
            evidence.target, target, source, {pair[::-1] for pair in pairs}, theirs, ours
        )
        found = table[i, j, shape] - rest[i, j, shape]
        assert found == pytest.approx(scores._WORD_WEIGHT * naive, abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_band_finds_what_the_whole_table_does(seed, monkeypatch):
    source, target = invented(120, seed)
    rng = random.Random(seed)
    for side in (source, target) * 3:
        place = rng.randrange(len(side) - 12)
        side[place : place + 2] = [" ".join(side[place : place + 2])]
        place = rng.randrange(len(side) - 12)
        del side[place : place + rng.randrange(12)]
    fast = links(source, target)
    monkeypatch.setattr(Band, "through", lambda points, *_: whole_band(*points[-1]))
    assert fast == links(source, target)


@pytest.mark.parametrize("numbers", [0.3, 0])
@pytest.mark.parametrize("gap", [range(400), range(300, 700), range(600, 1000)])
def test_a_missing_chapter_is_left_out_on_either_side(gap, numbers):
    source, target = invented(1000, numbers=numbers)
    kept = [i for i in range(1000) if i not in gap]
    target = [target[i] for i in kept]
    assert len({f"[{i}]:[{j}]" for j, i in enumerate(kept)} - set(links(source, target))) <= 2
    assert len({f"[{j}]:[{i}]" for j, i in enumerate(kept)} - set(links(target, source))) <= 2


@pytest.mark.parametrize("numbers", [0.3, 0])
def test_the_band_grows_linearly(numbers):
    def cells(count):
        source, target = (Text.from_paragraphs([own]) for own in invented(count, numbers=numbers))
        return Band.through(anchors(source, target, cognates(source, target)), 4, 4).starts[-1]

    assert cells(10_000) < 12 * cells(1000)


@given(*[st.lists(st.lists(st.text(max_size=12), max_size=4), max_size=4)] * 2)
def test_every_sentence_is_in_one_group(source, target):
    groups = pair_sentences(source, target)
    assert [i for group in groups for i in group.source] == list(range(sum(map(len, source))))
    assert [j for group in groups for j in group.target] == list(range(sum(map(len, target))))
    assert all(0 <= group.probability <= 1 for group in groups)


def test_words_are_learned_from_groups():
    source, target = (Text.from_paragraphs([own]) for own in invented(200, numbers=0))
    groups = np.array([(i, i + 1, i, i + 1) for i in range(200)])
    found = [(source.stems[a], target.stems[b]) for a, b in learned_pairs(source, target, groups)]
    assert len(found) > 300
    assert sum(one.translate(CIPHER) == other for one, other in found) > 0.98 * len(found)


def test_known_words_tell_which_sentence_is_missing():
    source = [sentence[:30] for sentence in invented(12, numbers=0)[0]]
    words = [(word, word.translate(CIPHER)) for word in " ".join(source).lower().split()]
    for missing in (3, 8):
        target = [own.lower().translate(CIPHER).capitalize() for own in source]
        del target[missing]
        assert f"[{missing}]:[]" in links(source, target, words)


def test_paragraphs_tell_which_sentences_merge():
    one, other = "Aaaa aaaa aaaa.", "Бббб бббб бббб."
    start = [[sentence] * 2 for sentence in (one, other)]
    for sizes, merge in (((2, 1), "[8, 9]:[8]"), ((1, 2), "[9, 10]:[9]")):
        source = [start[0]] * 4 + [[one] * size for size in sizes]
        target = [start[1]] * 4 + [["Бббб бббб бббб бббб."]] * 2
        assert merge in map(str, pair_sentences(source, target))


def test_no_group_crosses_the_end_of_a_unit():
    source, target = invented(40)
    ours, theirs = [source[:21], source[21:]], [target[:20], target[20:]]
    first, second = pair_within_units(ours, theirs)
    assert first[-1].target.stop == 20
    assert second[-1][:2] == (range(18, 19), range(19, 20))


def test_a_guess_between_equals_is_doubtful():
    source, target = invented(30)
    source[10:11] = [source[10]] * 2
    groups = pairing.pair_sentences([source], [target])
    assert {i for group in groups if group.is_doubtful for i in group.source} == {10, 11}
