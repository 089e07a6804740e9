"""The joint model's decoder. Its runners-up are the best translations one change away."""

from collections.abc import Mapping

import numpy as np

from chiasm.kernels.hashing import KeyTable, add_key, clear_keys, mix
from chiasm.kernels.heap import Heap, pop, push
from chiasm.kernels.kernel import kernel
from chiasm.search.batch import Batch, target_side
from chiasm.search.estimates import with_estimates
from chiasm.search.features import GLUE, Components, Scorer
from chiasm.search.forest import NONE
from chiasm.search.greedy.phrase_changes import Climb, climb_from_gloss, fill_window, search_place
from chiasm.search.greedy.phrase_options import PhraseOptions, match_options
from chiasm.search.hypotheses import Hypotheses, Writer, write_features

_FIRST_CAPACITY = 1 << 16  # target words in one batch's hypotheses


class GreedyPhraseDecoder:
    """One thread's decoder."""

    def __init__(self, components: Components, weights: Mapping[str, float]) -> None:
        self._scorer = Scorer.create(with_estimates(components), weights)
        self._writer = Writer.create(_FIRST_CAPACITY, len(self._scorer.weights))
        rule_counts = np.diff(components.grammars[0].table.nodes["first_rule"])
        self._most_rules = int(rule_counts.max(initial=1))

    def search(self, batch: Batch, k: int = 1) -> Hypotheses:
        """Up to `k` distinct translations of each sentence."""
        climb = Climb.create(PhraseOptions.create(self._scorer, batch, self._most_rules), k > 1)
        ranking, width = Heap.with_capacity(len(climb.neighbours)), len(self._scorer.weights)
        while not _search(climb, self._writer, ranking, KeyTable.with_capacity(k)):
            self._writer = Writer.create(2 * len(self._writer.words), width)
        return self._writer.collect(len(batch.sources), width)


@kernel
def _spell(climb: Climb, writer: Writer, first: int, end: int, count: int) -> bool:
    """Write the translation, with `count` of the window for `first:end`. False without room."""
    previous, entry = writer.hypotheses[writer.size], writer.hypotheses[writer.size + 1]
    entry.end_word, entry.end_step = previous.end_word, previous.end_step
    for index in range(climb.size + count - (end - first)):
        if first <= index < first + count:
            segment = climb.window[index - first]
        else:
            segment = climb.segments[index if index < first else index + end - first - count]
        option = climb.found.options[segment]
        words = target_side(climb.found.scorer, climb.found.batch, option.grammar, option.rule)
        if entry.end_word + len(words) > len(writer.words):
            return False
        for position in range(len(words)):
            writer.words[entry.end_word], writer.word_steps[entry.end_word] = words[position], index
            entry.end_word += 1
        step = writer.steps[entry.end_step]
        step.grammar, step.rule, step.parent = option.grammar, option.rule, NONE
        step.start, step.end = option.start, option.end
        entry.end_step += 1
    return True


@kernel
def _keep_if_new(climb: Climb, writer: Writer, written: KeyTable) -> None:
    previous, entry = writer.hypotheses[writer.size], writer.hypotheses[writer.size + 1]
    key, known = 0, written.size
    for position in range(previous.end_word, entry.end_word):
        key = mix(key + writer.words[position] + 1)
    if add_key(written, key) < known:
        return
    scorer, source_end = climb.found.scorer, 0
    write_features(writer, scorer, climb.found.batch)
    features = writer.features[writer.size * len(scorer.weights) :]
    features[GLUE] = 0  # phrases stand side by side without it
    for index in range(previous.end_step, entry.end_step):
        features[scorer.reordering_columns[0]] -= abs(writer.steps[index].start - source_end)
        source_end = writer.steps[index].end
    writer.size += 1


@kernel
def _rank_neighbours(climb: Climb, ranking: Heap) -> None:
    climb.neighbour_count = ranking.size = 0
    if len(climb.neighbours) > 0:
        for place in range(climb.size):
            search_place(climb, place)
    for index in range(climb.neighbour_count):
        push(ranking, climb.neighbours[index].gain, index)


@kernel
def _search(climb: Climb, writer: Writer, ranking: Heap, written: KeyTable) -> bool:
    """Each sentence gets as many hypotheses as `written` holds. False if the writer is full."""
    writer.size = 0
    for sentence in range(len(climb.found.batch.sources.starts) - 1):
        match_options(climb.found, sentence)
        climb_from_gloss(climb)
        _rank_neighbours(climb, ranking)
        clear_keys(written)
        first, end, count, gain = 0, 0, 0, 0.0
        while True:
            is_full = writer.size + 1 == len(writer.hypotheses)
            if is_full or not _spell(climb, writer, first, end, count):
                return False
            entry = writer.hypotheses[writer.size + 1]
            entry.score, entry.sentence = climb.score + gain, sentence
            _keep_if_new(climb, writer, written)
            if written.size == len(written.keys) or ranking.size == 0:
                break
            change = climb.neighbours[pop(ranking)]
            first, end, count = change.first, change.end, fill_window(climb, change)
            gain = min(change.gain, 0.0)
    return True
