"""The columns of the rerankers of wording and coverage, for one sentence's hypotheses as words."""

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from chiasm.model.parts.match_index import stem_of
from chiasm.text.tokenizer import as_letters

FLOOR = 0.02


def expected_edits(texts, others, scores):
    shares = np.exp(scores - scores.max())
    return cdist(texts, others, scorer=Levenshtein.distance) @ (shares / shares.sum())


def wording(sentence, hypotheses, scores):
    texts, columns = list(map(as_letters, hypotheses)), np.zeros((len(hypotheses), 3))
    if len(sentence.body) > 150:
        return columns
    columns[:, 0] = expected_edits(texts, texts[:30], 5 * scores[:30])
    if matches := sentence.matches():
        targets = [as_letters(match.pair.target) for match in matches]
        similarities = np.array([match.similarity for match in matches])
        columns[:, 1] = similarities.max() ** 2 * expected_edits(texts, targets, 10 * similarities)
    columns[:, 2] = list(map(len, texts))
    return columns


def coverage(lexicon, source, hypothesis):
    stems, ours, theirs = lexicon.stems, list(map(stem_of, source)), list(map(stem_of, hypothesis))
    our_ids, their_ids = lexicon.source_stems.ids(ours), lexicon.target_stems.ids(theirs)
    is_copy = np.equal.outer(np.array(ours, object), np.array(theirs, object))
    support = np.maximum(np.maximum(*stems.probabilities(our_ids, their_ids)), is_copy * 0.5)
    costs = -np.log(FLOOR + (1 - FLOOR) * support)
    missing, invented = (costs.min(axis=axis, initial=-np.log(FLOOR)) for axis in (1, 0))
    return (
        missing @ stems.linked_sources[our_ids] ** 2,
        invented @ stems.linked_targets[their_ids] ** 2,
    )
