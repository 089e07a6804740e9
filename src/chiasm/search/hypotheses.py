"""A decoder's output: for each sentence of a batch, its best derivations spelled out.

A hypothesis is its words, its features and its *steps*, the rules that it applies. Steps are in
target order, each before the steps that fill its gaps.
"""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from chiasm.grammar.table import feature_of
from chiasm.kernels.arrays import (
    Array,
    Float64s,
    Int32s,
    Int64s,
    Record,
    order_within,
    ranges,
    record,
    starts_of,
)
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.lm.automaton import sentence_log_prob
from chiasm.lm.fragments import word_unigram
from chiasm.search.batch import COPY, NO_GRAMMAR, Batch, span_values, target_side
from chiasm.search.features import COPIED, COUNT_FEATURES, GLUE, LM_UNKNOWN, RULES, WORDS, Scorer
from chiasm.search.forest import NONE, SearchForest
from chiasm.search.kbest import KBest, best_derivation, is_full, next_derivation, tails_come_first
from chiasm.search.link_features import READING, Placement, link_features, read_rule
from chiasm.search.ranked_rules import is_lm_unknown
from chiasm.text.corpus import Sentences, select_runs

_FIRST_LM = len(COUNT_FEATURES)

STEP = record(
    grammar=np.int32,
    rule=np.int32,
    start=np.int32,
    end=np.int32,
    parent=np.int32,  # the step, within the hypothesis, whose gap this one fills; or NONE
)
_HYPOTHESIS = record(score=np.float64, sentence=np.int64, end_word=np.int64, end_step=np.int64)
#: Something still to be written: a derivation, or else a word.
_TASK = record(derivation=np.int32, word=np.int32, step=np.int32)
#: As the `word` of a derivation: only its own rule is left to write.
_TAILS_WRITTEN = -2


@dataclass(frozen=True)
class Hypotheses:
    """Sentence `i` has the hypotheses `starts[i]:starts[i + 1]`, best first and at least one."""

    starts: Int64s
    scores: Float64s
    features: Float64s  # a row per hypothesis
    words: Sentences
    word_steps: Int32s  # beside `words.words`: the step, within its hypothesis, that wrote each
    steps: Array
    step_starts: Int64s

    def select(self, rows: Int64s, sizes: Int64s) -> "Hypotheses":
        """Return these hypotheses, of which each sentence has so many."""
        words, _ = select_runs(self.words.starts, rows)
        steps, step_starts = select_runs(self.step_starts, rows)
        return Hypotheses(
            starts=starts_of(sizes),
            scores=self.scores[rows],
            features=self.features[rows],
            words=self.words.select(rows),
            word_steps=self.word_steps[words],
            steps=self.steps[steps],
            step_starts=step_starts,
        )

    def followed_by(self, other: "Hypotheses") -> "Hypotheses":
        """Join two lists of one and the same sentence. The result is not in order of score."""
        step_counts = np.concatenate([np.diff(self.step_starts), np.diff(other.step_starts)])
        return Hypotheses(
            starts=starts_of([len(step_counts)]),
            scores=np.concatenate([self.scores, other.scores]),
            features=np.concatenate([self.features, other.features]),
            words=Sentences.concatenate([self.words, other.words]),
            word_steps=np.concatenate([self.word_steps, other.word_steps]),
            steps=np.concatenate([self.steps, other.steps]),
            step_starts=starts_of(step_counts),
        )

    def sentence_of_each(self) -> Int64s:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def reranked(self, features: Float64s, weights: Float64s, k: int) -> "Hypotheses":
        """Return the `k` best of each list, with these features and under these weights."""
        scores = (features * weights).sum(axis=1)
        order, kept = order_within(self.starts, scores), np.minimum(np.diff(self.starts), k)
        rescored = replace(self, features=features, scores=scores)
        return rescored.select(order[ranges(self.starts[:-1], kept)], kept)

    def steps_of(self, hypothesis: int) -> Array:
        return self.steps[self.step_starts[hypothesis] : self.step_starts[hypothesis + 1]]

    def word_steps_of(self, hypothesis: int) -> Int32s:
        return self.word_steps[self.words.starts[hypothesis] : self.words.starts[hypothesis + 1]]


class Writer(Struct):
    """The buffers in which kernels collect `Hypotheses`."""

    hypotheses: Annotated[Array, _HYPOTHESIS]  # entry 0 is a sentinel, at which all starts
    features: Float64s
    words: Int32s
    word_steps: Int32s
    steps: Annotated[Array, STEP]
    tasks: Annotated[Array, _TASK]
    lm_words: Int32s
    reading: Int32s
    size: int = 0
    task_count: int = 0

    @classmethod
    def create(cls, capacity: int, feature_count: int) -> "Writer":
        return cls(
            hypotheses=np.zeros(capacity // 8 + 2, _HYPOTHESIS),
            features=np.empty((capacity // 8 + 2) * feature_count, np.float64),
            words=np.empty(capacity, np.int32),
            word_steps=np.empty(capacity, np.int32),
            steps=np.empty(capacity, STEP),
            tasks=np.empty(capacity, _TASK),
            lm_words=np.empty(capacity, np.int32),
            reading=np.empty(READING, np.int32),
        )

    def used(self) -> int:
        """Return the capacity that would just hold what it holds, and a hypothesis half written."""
        last = self.hypotheses[self.size : self.size + 2]
        written = max(last["end_word"].max(), last["end_step"].max())
        return max(8 * self.size, int(written) + self.task_count)

    def collect(self, sentence_count: int, feature_count: int) -> Hypotheses:
        """Copy out what has been written."""
        entries = self.hypotheses[: self.size + 1]
        word_count, step_count = entries[-1]["end_word"], entries[-1]["end_step"]
        return Hypotheses(
            starts=np.searchsorted(entries["sentence"][1:], np.arange(sentence_count + 1)),
            scores=entries["score"][1:].copy(),
            features=self.features[: self.size * feature_count].reshape(-1, feature_count).copy(),
            words=Sentences(
                words=self.words[:word_count].copy(), starts=entries["end_word"].copy()
            ),
            word_steps=self.word_steps[:word_count].copy(),
            steps=self.steps[:step_count].copy(),
            step_starts=entries["end_step"].copy(),
        )


@kernel
def _plan(writer: Writer, derivation: int, word: int, step: int) -> None:
    if derivation != NONE or word != NONE:
        task = writer.tasks[writer.task_count]
        task.derivation, task.word, task.step = derivation, word, step
        writer.task_count += 1


@kernel
def _plan_parts(writer: Writer, derivation: Record, target: Int32s, step: int) -> None:
    """Tasks are a stack, so the last part goes first."""
    for position in range(len(target) - 1, -1, -1):
        symbol = target[position]
        if symbol >= 0:
            _plan(writer, NONE, symbol, step)
        else:
            _plan(writer, derivation.first if symbol == -1 else derivation.second, NONE, step)


@kernel(inline=True)
def _plan_tails_then_rule(writer: Writer, derivation: Record, index: int) -> None:
    _plan(writer, index, _TAILS_WRITTEN, NONE)
    _plan(writer, derivation.second, NONE, NONE)
    _plan(writer, derivation.first, NONE, NONE)


@kernel
def _spell(
    writer: Writer, kbest: KBest, forest: SearchForest, scorer: Scorer, batch: Batch, root: int
) -> bool:
    """Write a derivation's words and steps as the next hypothesis. False if there is no room."""
    previous, entry = writer.hypotheses[writer.size], writer.hypotheses[writer.size + 1]
    entry.end_word, entry.end_step = previous.end_word, previous.end_step
    writer.task_count = 0
    _plan(writer, root, NONE, NONE)
    while writer.task_count > 0:
        writer.task_count -= 1
        task = writer.tasks[writer.task_count]
        if task.derivation == NONE:
            writer.words[entry.end_word], writer.word_steps[entry.end_word] = task.word, task.step
            entry.end_word += 1
            continue
        derivation = kbest.derivations[task.derivation]
        edge = forest.edges[derivation.edge]
        target = target_side(scorer, batch, edge.grammar, edge.rule)
        planned = writer.task_count + len(target) + 3
        if max(entry.end_word, entry.end_step) + planned > len(writer.words):
            return False
        if derivation.first != NONE and task.word != _TAILS_WRITTEN and tails_come_first(target):
            _plan_tails_then_rule(writer, derivation, task.derivation)
            continue
        index = entry.end_step - previous.end_step
        if edge.grammar != NO_GRAMMAR:
            step = writer.steps[entry.end_step]
            step.grammar, step.rule, step.parent = edge.grammar, edge.rule, task.step
            step.start, step.end = edge.start, edge.end
            entry.end_step += 1
        _plan_parts(writer, derivation, target, index)
    return True


@kernel
def _add_step_features(
    features: Float64s, scorer: Scorer, batch: Batch, first_word: int, step: Record
) -> None:
    features[RULES] += 1
    if step.grammar == COPY:
        features[COPIED] += 1
    else:
        columns, table = scorer.grammars[step.grammar].columns, scorer.grammars[step.grammar].table
        for column in range(len(columns)):
            features[columns[column]] += feature_of(table, step.rule, column)
    if step.start < step.end:  # words that were given cover nothing
        values = span_values(scorer, batch, first_word + step.start, step.end - step.start)
        for column in range(len(values)):
            features[scorer.span_columns[column]] += values[column]


@kernel(inline=True)
def placement_of(steps: Array, index: int, first_word: int) -> Placement:
    """Find a step's gaps among the steps that follow it."""
    end = first_word + steps[index].end
    first = second = end, end
    for later in range(index + 1, len(steps)):
        if steps[later].parent < index:
            break
        if steps[later].parent == index:
            gap = first_word + steps[later].start, first_word + steps[later].end
            first, second = (gap, first) if gap[0] < first[0] else (first, gap)
    return Placement(first_word + steps[index].start, first[0], first[1], second[0], second[1], end)


@kernel
def _add_link_features(
    features: Float64s, scorer: Scorer, batch: Batch, first_word: int, steps: Array, reading: Int32s
) -> None:
    for index in range(len(steps)):
        if steps[index].grammar == 0:
            rule, place = steps[index].rule, placement_of(steps, index, first_word)
            target = target_side(scorer, batch, 0, rule)
            read_rule(scorer.grammars[0].table, rule, target, place, reading)
            choice, odds, inversions = link_features(batch.link_values, reading, place)
            features[scorer.link_columns[0]] += choice
            features[scorer.link_columns[1]] += odds
            features[scorer.link_columns[2]] += inversions


@kernel
def _add_word_features(features: Float64s, scorer: Scorer, words: Int32s, mapped: Int32s) -> None:
    features[WORDS] = len(words)
    for position in range(len(words)):
        features[LM_UNKNOWN] += is_lm_unknown(scorer, words[position])
    for lm in range(len(scorer.lms)):
        for position in range(len(words)):
            mapped[position] = word_unigram(scorer.lms[lm], words[position]) - 1
        features[_FIRST_LM + lm] = sentence_log_prob(scorer.lms[lm].automaton, mapped[: len(words)])


@kernel
def write_features(writer: Writer, scorer: Scorer, batch: Batch) -> None:
    previous, entry = writer.hypotheses[writer.size], writer.hypotheses[writer.size + 1]
    width = len(scorer.weights)
    features = writer.features[writer.size * width : (writer.size + 1) * width]
    for column in range(width):
        features[column] = 0.0
    steps = writer.steps[previous.end_step : entry.end_step]
    first_word = batch.sources.starts[entry.sentence]
    for index in range(len(steps)):
        _add_step_features(features, scorer, batch, first_word, steps[index])
        features[GLUE] += steps[index].parent == NONE and index > 0
    if len(scorer.link_columns):
        _add_link_features(features, scorer, batch, first_word, steps, writer.reading)
    words = writer.words[previous.end_word : entry.end_word]
    _add_word_features(features, scorer, words, writer.lm_words)


@kernel
def write_best(
    writer: Writer,
    kbest: KBest,
    forest: SearchForest,
    scorer: Scorer,
    batch: Batch,
    sentence: int,
    k: int,
) -> bool:
    """Write the sentence's `k` best hypotheses from its forest. False if there is no room."""
    derivation = best_derivation(kbest, forest, scorer, batch)
    for rank in range(k):
        if rank > 0:
            derivation = next_derivation(kbest, forest, scorer, batch)
        if derivation == NONE:
            return not is_full(kbest)
        if writer.size + 1 == len(writer.hypotheses):
            return False
        if not _spell(writer, kbest, forest, scorer, batch, derivation):
            return False
        entry = writer.hypotheses[writer.size + 1]
        entry.score, entry.sentence = kbest.derivations[derivation].score, sentence
        write_features(writer, scorer, batch)
        writer.size += 1
    return True
