"""Greedy decoding of IBM Model 4 (Germann et al. 2001).

From a gloss in source order, make the change that gains most, until none gains. Each cept remembers
the gain of its best change, which is worked out again only after a change nearby, before it is
made, and at the end. The runners-up of a k-best list are the summit's best neighbours.

Each source word is a step, and so is each word of fertility zero, over an empty span. Of the steps
of one cept, the first writes the target word.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from chiasm.alignment.bitext import NULL_WORD
from chiasm.alignment.textbook.fertility_tables import FertilityTables, known, null_log_prob
from chiasm.grammar.table import NO_NODE, ROOT, child
from chiasm.kernels.arrays import Array, Float64s, Int32s, Record
from chiasm.kernels.hashing import KeyTable, add_key, clear_keys, mix
from chiasm.kernels.kernel import kernel
from chiasm.search.batch import COPY, Batch, row
from chiasm.search.features import Components
from chiasm.search.forest import NONE
from chiasm.search.greedy.cept_sequence import (
    CEPT,
    COPIED,
    DISTORTION,
    FEATURES,
    FERTILITY,
    LEXICAL,
    LM,
    NULL,
    SOURCE_WORD,
    WORDS,
    CeptSequence,
    in_context,
    make_cept,
    record_contexts,
    replace_cepts,
    rule_for,
)
from chiasm.search.greedy.word_changes import WINDOW, Changes, draft_of, offer_changes
from chiasm.search.hypotheses import Hypotheses, Writer
from chiasm.text.corpus import SENTENCE_END

_LEAST_GAIN = 1e-7  # below it, rounding would decide
_NEARBY = 2  # cepts on either side of a change
_NEIGHBOURS_PER_HYPOTHESIS = 3  # many spell the same words
_FEATURE_COUNT = len(FEATURES)


class WordDecoder:
    """One thread's decoder."""

    def __init__(
        self, components: Components, tables: FertilityTables, weights: Mapping[str, float]
    ) -> None:
        table = components.grammars[0].table
        sides = table.targets.unpacked()
        words = np.append(sides.words, np.int32(NULL_WORD))
        places = np.where(sides.lengths(), sides.starts[:-1], len(words) - 1)
        self._names = components.feature_names
        self._sequence = CeptSequence(
            table=table,
            rule_words=words[places][table.rules["target"]],
            tables=tables,
            lm=components.language_models[0].automaton,
            weights=np.array([weights.get(name, 0.0) for name in FEATURES], np.float64),
            source=np.empty(0, SOURCE_WORD),
            cepts=np.empty(0, CEPT),
            draft=np.zeros(WINDOW, CEPT),
        )

    def search(self, batch: Batch, k: int = 1) -> Hypotheses:
        """Up to `k` distinct translations of each sentence."""
        sequence, longest = self._sequence, batch.sources.lengths().max(initial=0)
        sequence.source = np.zeros(longest, SOURCE_WORD)
        sequence.cepts = np.zeros(2 * longest + 2, CEPT)
        best, seen = Changes.with_capacity(1), KeyTable.with_capacity(k)
        neighbours = Changes.with_capacity(_NEIGHBOURS_PER_HYPOTHESIS * (k - 1))
        # A translation has at most two words for each source word, and at most three steps.
        needed = k * int(np.maximum(3 * batch.sources.lengths(), 8).sum() + 8)
        writer = Writer.create(needed, _FEATURE_COUNT)
        for sentence in range(len(batch.sources)):
            _gloss(sequence, batch, sentence)
            _climb(best, sequence)
            _write_best(writer, seen, neighbours, sequence, batch, sentence)
        return self._in_model_order(writer.collect(len(batch.sources), _FEATURE_COUNT))

    def _in_model_order(self, found: Hypotheses) -> Hypotheses:
        features = np.zeros((len(found.scores), len(self._names)))
        features[:, [self._names.index(name) for name in FEATURES]] = found.features
        return replace(found, features=features)


@kernel
def _gloss(sequence: CeptSequence, batch: Batch, sentence: int) -> None:
    """Each word's commonest translation other than NULL."""
    words, nodes = row(batch.sources, sentence), sequence.table.nodes
    classes = sequence.tables.emitted_classes
    sequence.length, sequence.size, sequence.nulls = len(words), len(words) + 1, 0
    for position in range(len(words)):
        source, node = sequence.source[position], child(sequence.table, ROOT, words[position])
        source.word_class = classes[known(classes, words[position])]
        source.copy = row(batch.copies, batch.sources.starts[sentence] + position)[0]
        source.first_rule, source.end_rule, word = 0, 0, source.copy
        if node != NO_NODE:
            source.first_rule, source.end_rule = nodes[node].first_rule, nodes[node + 1].first_rule
            word = sequence.rule_words[source.first_rule]
            word = sequence.rule_words[source.first_rule + 1] if word == NULL_WORD else word
        make_cept(sequence, sequence.cepts[position], word, position, 1)
    make_cept(sequence, sequence.cepts[len(words)], SENTENCE_END, 0, 0)
    sequence.cepts[len(words)].fertility = 0.0
    record_contexts(sequence, 0)


@kernel
def _forget_gains(sequence: CeptSequence, first: int, end: int) -> None:
    for index in range(max(first, 0), min(end, sequence.size)):
        sequence.cepts[index].gain = math.inf


@kernel
def _most_promising(sequence: CeptSequence) -> int:
    best = 0
    for index in range(1, sequence.size):
        if sequence.cepts[index].gain > sequence.cepts[best].gain:
            best = index
    return best


@kernel
def _climb(best: Changes, sequence: CeptSequence) -> None:
    changed = True
    while changed:
        changed = False
        _forget_gains(sequence, 0, sequence.size)
        at = 0
        while sequence.cepts[at].gain > _LEAST_GAIN:
            best.size = 0
            offer_changes(best, sequence, at)
            change = best.changes[0]
            sequence.cepts[at].gain = change.gain if best.size else -math.inf
            if sequence.cepts[at].gain > _LEAST_GAIN and _most_promising(sequence) == at:
                replace_cepts(sequence, at, change.end, draft_of(best, 0))
                _forget_gains(sequence, at - _NEARBY, at + change.draft_size + _NEARBY)
                changed = True
            at = _most_promising(sequence)


@kernel
def _write_step(writer: Writer, grammar: int, rule: int, start: int, end: int) -> None:
    entry = writer.hypotheses[writer.size + 1]
    step = writer.steps[entry.end_step]
    step.grammar, step.rule, step.start, step.end, step.parent = grammar, rule, start, end, NONE
    entry.end_step += 1


@kernel
def _write_cept(
    writer: Writer, sequence: CeptSequence, cept: Record, origin: int, first_word: int
) -> None:
    previous, entry = writer.hypotheses[writer.size], writer.hypotheses[writer.size + 1]
    if cept.word != NULL_WORD:
        writer.words[entry.end_word] = cept.word
        writer.word_steps[entry.end_word] = entry.end_step - previous.end_step
        entry.end_word += 1
    if cept.members == 0:
        rule = sequence.table.nodes[ROOT].first_rule
        while sequence.rule_words[rule] != cept.word:
            rule += 1
        _write_step(writer, 0, rule, origin + 1, origin + 1)
    members, position = cept.members, cept.first
    while members:
        if members & 1:
            rule = rule_for(sequence, position, cept.word)
            grammar, rule = (COPY, first_word + position) if rule == COPY else (0, rule)
            _write_step(writer, grammar, rule, position, position + 1)
        members, position = members >> 1, position + 1


@kernel
def _spell(
    writer: Writer,
    features: Float64s,
    sequence: CeptSequence,
    change: tuple[int, int],
    draft: Array,
    first_word: int,
) -> None:
    """Write the translation that has `draft` in place of the cepts `change`, and its features."""
    cepts, (first, end), nulls = sequence.cepts, change, 0
    state, origin, origin_class = cepts[0].state, cepts[0].origin, cepts[0].origin_class
    growth = len(draft) - (end - first)
    for index in range(sequence.size + growth):
        if first <= index < first + len(draft):
            cept = draft[index - first]
        else:
            cept = cepts[index if index < first else index - growth]
        if index < sequence.size + growth - 1:
            _write_cept(writer, sequence, cept, origin, first_word)
            features[WORDS] += cept.word != NULL_WORD
        lm, jump, state, origin, origin_class = in_context(
            sequence, cept, state, origin, origin_class
        )
        nulls += cept.word == NULL_WORD
        features[COPIED] += cept.copied
        features[LM] += lm
        features[LEXICAL] += cept.lexical
        features[FERTILITY] += cept.fertility
        features[DISTORTION] += jump + cept.tail_jumps
    features[NULL] = null_log_prob(sequence.tables, sequence.length, nulls)


@kernel
def _is_new(seen: KeyTable, words: Int32s) -> bool:
    key, count = 0, seen.size
    for index in range(len(words)):
        key = mix(key ^ (words[index] + 1))
    return add_key(seen, key) == count


@kernel
def _take_best(neighbours: Changes) -> int:
    best = 0
    for index in range(1, neighbours.size):
        if neighbours.changes[index].gain > neighbours.changes[best].gain:
            best = index
    neighbours.changes[best].gain = -math.inf
    return best


@kernel
def _write_best(
    writer: Writer,
    seen: KeyTable,
    neighbours: Changes,
    sequence: CeptSequence,
    batch: Batch,
    sentence: int,
) -> None:
    """The summit, and then its best neighbours until `seen` is full."""
    clear_keys(seen)
    neighbours.size = 0
    for at in range(sequence.size if len(neighbours.changes) else 0):
        offer_changes(neighbours, sequence, at)
    first, end, draft = 0, 0, sequence.draft[:0]
    for rank in range(neighbours.size + 1):
        if rank > 0:
            index = _take_best(neighbours)
            first, end = neighbours.changes[index].first, neighbours.changes[index].end
            draft = draft_of(neighbours, index)
        previous, entry = writer.hypotheses[writer.size], writer.hypotheses[writer.size + 1]
        entry.end_word, entry.end_step = previous.end_word, previous.end_step
        entry.sentence, entry.score = sentence, 0.0
        features = writer.features[writer.size * _FEATURE_COUNT :]
        for column in range(_FEATURE_COUNT):
            features[column] = 0.0
        _spell(writer, features, sequence, (first, end), draft, batch.sources.starts[sentence])
        for column in range(_FEATURE_COUNT):
            entry.score += sequence.weights[column] * features[column]
        writer.size += _is_new(seen, writer.words[previous.end_word : entry.end_word])
        if seen.size == len(seen.keys):
            return
